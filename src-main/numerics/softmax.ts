import { argMax, type Vector } from "./vectors.ts";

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
