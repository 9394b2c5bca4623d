import { addScaled, dot } from "./vectors.ts";

/** Gives the value at `point`, and writes its gradient. */
export type Objective = (point: Float64Array, gradient: Float64Array) => Promise<number>;

interface Correction {
  step: Float64Array;
  change: Float64Array;
  curvature: number;
}

const MEMORY = 6;
const MAX_STEPS = 1000;
const SUFFICIENT_DECREASE = 1e-4;
/** The relative error of a value that was worked out in single precision. */
const NOISE = 1e-6;

/** The two-loop recursion (Nocedal and Wright, algorithm 7.4). */
function findDirection(direction: Float64Array, gradient: Float64Array, history: Correction[]): void {
  direction.fill(0);
  addScaled(direction, -1, gradient);
  const weights = history
    .toReversed()
    .map(({ step, change, curvature }) => {
      const weight = dot(step, direction) / curvature;
      addScaled(direction, -weight, change);
      return weight;
    })
    .reverse();
  const last = history.at(-1);
  if (last) addScaled(direction, last.curvature / dot(last.change, last.change) - 1, direction);
  history.forEach(({ step, change, curvature }, index) =>
    addScaled(direction, weights[index] - dot(change, direction) / curvature, step),
  );
}

function isFlat(gradient: Float64Array, tolerance: number): boolean {
  for (let index = 0; index < gradient.length; index++) if (!(Math.abs(gradient[index]) <= tolerance)) return false;
  return true;
}

/** Minimises a smooth convex function from zero, until no slope is above `tolerance`. */
export async function lbfgs(
  objective: Objective,
  size: number,
  tolerance: number,
): Promise<{ point: Float64Array; converged: boolean }> {
  const fresh = () => new Float64Array(size);
  const direction = fresh();
  let [here, next] = [0, 1].map(() => ({ point: fresh(), gradient: fresh(), value: 0 }));
  here.value = await objective(here.point, here.gradient);
  const history: Correction[] = [];
  for (let steps = 0; steps < MAX_STEPS && !isFlat(here.gradient, tolerance); steps++) {
    findDirection(direction, here.gradient, history);
    const descent = dot(here.gradient, direction);
    for (let length = 1; ; length /= 2) {
      if (length < 1e-12) return { point: here.point, converged: false };
      next.point.set(here.point);
      addScaled(next.point, length, direction);
      next.value = await objective(next.point, next.gradient);
      if (next.value <= here.value + SUFFICIENT_DECREASE * length * descent) break;
      // Where rounding hides the decrease, the slope shows it (Hager and Zhang 2005).
      if (next.value <= here.value + NOISE * Math.abs(here.value) && dot(next.gradient, direction) <= -0.8 * descent)
        break;
    }
    const { step, change } = (history.length === MEMORY && history.shift()) || { step: fresh(), change: fresh() };
    for (let index = 0; index < size; index++) {
      step[index] = next.point[index] - here.point[index];
      change[index] = next.gradient[index] - here.gradient[index];
    }
    const curvature = dot(step, change);
    if (curvature > 0) history.push({ step, change, curvature });
    [here, next] = [next, here];
  }
  return { point: here.point, converged: isFlat(here.gradient, tolerance) };
}
