import { createRandom, shuffled } from "../../numerics/random.ts";
import { range } from "../../numerics/vectors.ts";

/** The gold of a row that no option fits. */
export const OUT_OF_SCOPE = -1;

/** Each class's rows in random order, so that a larger draw holds every smaller one. */
export function shuffledByClass(gold: readonly number[], ...keys: (string | number)[]): Map<number, number[]> {
  return Map.groupBy(shuffled(range(gold.length), createRandom(...keys)), (row) => gold[row]);
}

/** Up to `count(label)` rows of each class, in the file's order. */
export function takeFromEach(byClass: Map<number, number[]>, count: (label: number) => number): number[] {
  return [...byClass].flatMap(([label, rows]) => rows.slice(0, count(label))).sort((first, second) => first - second);
}

export function trainingDraw(gold: readonly number[], seed: number, draw: number): Map<number, number[]> {
  return shuffledByClass(gold, seed, "training", draw);
}

/** The rows in two random halves, each in random order. */
export function halvesOf(rows: number, seed: number, halving = 0): [number[], number[]] {
  const order = shuffled(range(rows), createRandom(seed, "halves", halving));
  return [order.splice(0, rows >> 1), order];
}
