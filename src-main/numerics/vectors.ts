export type Vector = readonly number[] | Float64Array | Float32Array;

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

export function sum(values: Vector): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index];
  return total;
}

export function mean(values: Vector): number {
  return sum(values) / values.length;
}

/** The index of the largest value; a tie goes to the first. */
export function argMax(values: Vector): number {
  let best = 0;
  for (let index = 1; index < values.length; index++) if (values[index] > values[best]) best = index;
  return best;
}

/** The population variance. */
export function variance(values: Vector): number {
  const centre = mean(values);
  let total = 0;
  for (let index = 0; index < values.length; index++) total += (values[index] - centre) * (values[index] - centre);
  return total / values.length;
}

export function dot(first: Vector, second: Vector): number {
  let total = 0;
  for (let index = 0; index < first.length; index++) total += first[index] * second[index];
  return total;
}

/** How far the largest value is above the next. */
export function leadOf(values: Vector): number {
  let best = -Infinity,
    second = -Infinity;
  for (const value of values) {
    second = Math.max(second, Math.min(best, value));
    best = Math.max(best, value);
  }
  return best - second;
}

export function addScaled(target: Float64Array | Float32Array, scale: number, values: Vector): void {
  for (let index = 0; index < target.length; index++) target[index] += scale * values[index];
}

/** In place. A vector of zeros stays as it is. */
export function toUnitLength(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  for (let index = 0; index < vector.length; index++) vector[index] /= length;
  return vector;
}
