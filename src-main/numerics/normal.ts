export const LOG_SQRT_2PI = 0.5 * Math.log(2 * Math.PI);
export const Z_95 = 1.959963984540054;

const SERIES_LIMIT = 2;
const FRACTION_TERMS = 120;

/** ln Φ(z), far into both tails. The libraries that have it take longer to load than a small analysis takes to run. */
export function normalLogCdf(z: number): number {
  const logDensity = -0.5 * z * z - LOG_SQRT_2PI;
  const distance = Math.abs(z);
  if (distance < SERIES_LIMIT) {
    // Φ(z) = ½ + φ(z) · (z + z³/3 + z⁵/(3·5) + …)
    let series = 0;
    for (let term = z, odd = 3; series + term !== series; term *= (z * z) / odd, odd += 2) series += term;
    return Math.log(0.5 + Math.exp(logDensity) * series);
  }
  // Laplace's continued fraction for φ(z) / (1 − Φ(|z|)).
  let hazard = distance;
  for (let term = FRACTION_TERMS; term > 0; term--) hazard = distance + term / hazard;
  const logTail = logDensity - Math.log(hazard);
  return z < 0 ? logTail : Math.log1p(-Math.exp(logTail));
}

/** A standard normal below `bound`: the log of its mass there, and its first two moments. */
export function lowerTail(bound: number): { logMass: number; mean: number; meanSquare: number } {
  const logMass = normalLogCdf(bound);
  const hazard = Math.exp(-0.5 * bound * bound - LOG_SQRT_2PI - logMass);
  return { logMass, mean: -hazard, meanSquare: 1 - bound * hazard };
}
