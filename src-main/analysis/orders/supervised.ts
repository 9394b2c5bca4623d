import { Matrix, type Matrix32 } from "../../numerics/matrix.ts";
import { createRandom, shuffled } from "../../numerics/random.ts";
import { Sorted } from "../../numerics/sorted.ts";
import { dot, leadOf } from "../../numerics/vectors.ts";
import { fitLogistic, logitsOf } from "../classifier/logistic.ts";
import { centred, chooseCentring } from "./centring.ts";
import { withoutRowMeans, type OrderScores } from "./order-scores.ts";

export interface Supervised {
  labels: number;
  converged: boolean;
  scoresOf: (data: OrderScores) => Promise<Matrix32>;
}

/** Chosen on the estimation splits of the published classification scores. */
const INVERSE_PENALTY = 5;

/** Why the rows' gold labels cannot be learned from, if they cannot. */
export function unusableLabels(data: OrderScores): string | undefined {
  const labelled = data.labelledRows;
  if (labelled.length === 0) return "The estimation rows have no gold labels";
  const allAlike = labelled.every((row) => data.gold[row] === data.gold[labelled[0]]);
  return allAlike ? "The estimation rows all have the same gold label, which looks like a placeholder" : undefined;
}

function featuresOf({ scores, rows, orders, optionCount }: OrderScores): Matrix {
  return new Matrix(rows, orders.length * optionCount, withoutRowMeans(scores).values);
}

/**
 * The candidates whose labels are worth most: a quarter at random, and the rest from the most doubtful quarter. It looks
 * at no label, so it also tells someone with none which rows to label.
 */
export function rowsWorthLabelling(data: OrderScores, candidates: number[], count: number, seed: number): number[] {
  if (candidates.length <= count) return candidates;
  const scores = centred(data, chooseCentring(data, false).bias);
  const drawn = shuffled(candidates, createRandom(seed, "labels"));
  const random = drawn.splice(0, Math.ceil(count / 4));
  const leads = drawn.map((row) => leadOf(scores.row(row)));
  const limit = new Sorted(leads).values[Math.max(count - random.length, drawn.length >> 2)];
  return [...random, ...drawn.filter((_, index) => leads[index] <= limit)].slice(0, count);
}

/** Logistic regression on every order's scores, from at most `labels` of the labelled rows. */
export async function fitSupervised(data: OrderScores, labels: number, seed: number): Promise<Supervised> {
  const all = featuresOf(data);
  const means = all.columnMeans();
  // One scale for all features, so that the penalty means the same for any model and number of orders.
  const scale = Math.sqrt(
    Math.max(1e-12, dot(all.values, all.values) / all.rows - dot(means, means)) / data.optionCount,
  );
  const standardised = (features: Matrix) =>
    Matrix.float32(features.rows, features.width).fill(
      (row, column) => (features.at(row, column) - means[column]) / scale,
    );

  const training = data.subset(rowsWorthLabelling(data, data.labelledRows, labels, seed));
  const model = await fitLogistic(standardised(featuresOf(training)), training.gold, data.optionCount, INVERSE_PENALTY);
  return {
    labels: training.rows,
    converged: model.converged,
    scoresOf: (rows) => logitsOf(model, standardised(featuresOf(rows))),
  };
}
