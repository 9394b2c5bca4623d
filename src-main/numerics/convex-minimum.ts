export interface Derivatives {
  slope: number;
  curvature: number;
}

export interface Minimum {
  at: number;
  converged: boolean;
}

const TOLERANCE = 1e-10;
const MAX_STEPS = 200;

/** The minimum of a convex function on [low, high]: Newton's method, with bisection wherever it stalls or overshoots. */
export function convexMinimum(
  derivativesAt: (x: number) => Derivatives,
  low: number,
  high: number,
  start: number,
): Minimum {
  let at = start;
  let { slope, curvature } = derivativesAt(at);
  if (slope === 0) return { at, converged: true };
  const downhillBound = slope > 0 ? low : high;
  if (Math.sign(derivativesAt(downhillBound).slope) !== -Math.sign(slope))
    return { at: downhillBound, converged: true };

  let lastStep = Infinity;
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    if (slope > 0) high = at;
    else low = at;
    const newton = at - slope / curvature;
    const trusted = newton >= low && newton <= high && Math.abs(newton - at) <= lastStep * 0.75;
    const next = trusted ? newton : (low + high) / 2;
    lastStep = Math.abs(next - at);
    at = next;
    if (lastStep < TOLERANCE) return { at, converged: true };
    ({ slope, curvature } = derivativesAt(at));
  }
  return { at, converged: false };
}
