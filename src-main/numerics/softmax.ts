import { expNegative } from "./exp-negative.ts";
import type { Matrix32 } from "./matrix.ts";
import { argMax, type Vector } from "./vectors.ts";

/** e^−60. Smaller weights would be subnormal in single precision, which slows any product that they enter. */
const LEAST_WEIGHT = 60;

export function logSumExp(values: Vector): number {
  const largest = values[argMax(values)];
  if (largest === -Infinity) return largest;
  let total = 0;
  for (const value of values) total += Math.exp(value - largest);
  return largest + Math.log(total);
}

export function logSoftmax(values: readonly number[]): number[] {
  const normaliser = logSumExp(values);
  return values.map((value) => value - normaliser);
}

export function softmax(values: readonly number[]): number[] {
  return logSoftmax(values).map(Math.exp);
}

export function logAddExp(first: number, second: number): number {
  const larger = Math.max(first, second);
  return larger === -Infinity ? larger : larger + Math.log1p(Math.exp(-Math.abs(first - second)));
}

/** Turns scores into probabilities, and returns their log-sum-exp. */
export function softmaxInPlace(scores: Float32Array, sharpness = 1): number {
  const largest = scores[argMax(scores)];
  let total = 0;
  for (let index = 0; index < scores.length; index++)
    total += scores[index] = expNegative(Math.min(LEAST_WEIGHT, (largest - scores[index]) * sharpness));
  for (let index = 0; index < scores.length; index++) scores[index] /= total;
  return largest * sharpness + Math.log(total);
}

/** In place. */
export function softmaxRows(scores: Matrix32, sharpness = 1): Matrix32 {
  for (let row = 0; row < scores.rows; row++) softmaxInPlace(scores.row(row), sharpness);
  return scores;
}
