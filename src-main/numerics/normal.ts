import logCdf from "@stdlib/stats-base-dists-normal-logcdf";

export const LOG_SQRT_2PI = 0.5 * Math.log(2 * Math.PI);
export const Z_95 = 1.959963984540054;

export function normalLogCdf(z: number): number {
  return logCdf(z, 0, 1);
}

/** A standard normal below `bound`: the log of its mass there, and its first two moments. */
export function lowerTail(bound: number): { logMass: number; mean: number; meanSquare: number } {
  const logMass = normalLogCdf(bound);
  const hazard = Math.exp(-0.5 * bound * bound - LOG_SQRT_2PI - logMass);
  return { logMass, mean: -hazard, meanSquare: 1 - bound * hazard };
}
