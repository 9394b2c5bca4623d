import { dot } from "./vectors.ts";

/** Returns the value at `point`, and writes its gradient. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number;

interface Correction {
  step: Float64Array;
  change: Float64Array;
  curvature: number;
}

const MEMORY = 10;
const MAX_STEPS = 1000;
const SUFFICIENT_DECREASE = 1e-4;

function addScaled(target: Float64Array, scale: number, values: Float64Array): void {
  for (let index = 0; index < target.length; index++) target[index] += scale * values[index];
}

/** The two-loop recursion (Nocedal and Wright, algorithm 7.4). */
function searchDirection(gradient: Float64Array, history: Correction[]): Float64Array {
  const direction = gradient.map((slope) => -slope);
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
  return direction;
}

/** Minimises a smooth convex function from zero, until no slope is above `tolerance`. */
export function lbfgs(
  objective: Objective,
  size: number,
  tolerance: number,
): { point: Float64Array; converged: boolean } {
  let point = new Float64Array(size);
  let gradient = new Float64Array(size);
  let value = objective(point, gradient);
  const history: Correction[] = [];
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    if (gradient.every((slope) => Math.abs(slope) <= tolerance)) return { point, converged: true };
    const direction = searchDirection(gradient, history);
    const descent = dot(gradient, direction);
    const next = { point, gradient: new Float64Array(size), value };
    for (let length = 1; ; length /= 2) {
      if (length < 1e-12) return { point, converged: false };
      next.point = point.slice();
      addScaled(next.point, length, direction);
      next.value = objective(next.point, next.gradient);
      if (next.value <= value + SUFFICIENT_DECREASE * length * descent) break;
    }
    const step = next.point.map((to, index) => to - point[index]);
    const change = next.gradient.map((to, index) => to - gradient[index]);
    const curvature = dot(step, change);
    if (curvature > 0 && history.push({ step, change, curvature }) > MEMORY) history.shift();
    ({ point, gradient, value } = next);
  }
  return { point, converged: false };
}
