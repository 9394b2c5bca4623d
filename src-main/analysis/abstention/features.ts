import { Matrix } from "../../numerics/matrix.ts";
import { logSumExp } from "../../numerics/softmax.ts";
import { averageProbabilities } from "../orders/baselines.ts";
import { ordersDisagree } from "../orders/bias.ts";
import type { AbstentionMethod } from "../orders/methods.ts";
import type { OrderScores } from "../orders/order-scores.ts";

/** These decline at or below their threshold; the others, at or above it. */
export const CONFIDENCES: AbstentionMethod[] = ["Conf", "Avg Conf", "Pooled"];

/** A method's feature for each row, when the answer of the given order is the one in question. */
export type Feature = (order: number) => Float64Array;

export interface Inconsistency {
  scores: Matrix;
  /** One for all options, or one for each. */
  thresholds: number[];
}

/** With a threshold for each label, the feature is how far the worst label is past its own. */
export function mixtureFeature({ scores, thresholds }: Inconsistency): { feature: Feature; threshold: number } {
  const offsets = thresholds.length > 1 ? thresholds : [];
  const worst = Matrix.from(scores.rows, 1, (row) =>
    Math.max(...scores.row(row).map((score, option) => score - (offsets[option] ?? 0))),
  );
  return { feature: () => worst.values, threshold: offsets.length > 0 ? 0 : thresholds[0] };
}

export function scoreFeatures(data: OrderScores): Record<Exclude<AbstentionMethod, "GMM">, Feature> {
  const { rows, optionCount, orders, pooled } = data;
  const average = averageProbabilities(data);
  const perRow = (valueAt: (row: number) => number) => Matrix.from(rows, 1, valueAt).values;
  const forAllOrders = (values: Float64Array) => () => values;
  const overOptions = (row: number, order: number, term: (probability: number, mean: number) => number) => {
    let total = 0;
    for (let option = 0; option < optionCount; option++)
      total += term(data.probability(row, order, option), average.at(row, option));
    return total;
  };
  const overOrders = (term: (probability: number, mean: number) => number) =>
    forAllOrders(
      perRow((row) => orders.reduce((total, _, order) => total + overOptions(row, order, term), 0) / orders.length),
    );
  const averageWinners = average.winners();
  const normalisers = perRow((row) => logSumExp(pooled.row(row)));
  return {
    Conf: (order) => perRow((row) => data.probability(row, order, data.winner(row, order))),
    Ent: (order) => perRow((row) => overOptions(row, order, (probability) => -probability * Math.log(probability))),
    KL: overOrders((probability, mean) => probability * Math.log(probability / mean)),
    Var: overOrders((probability, mean) => (probability - mean) ** 2 / optionCount),
    "Avg Conf": forAllOrders(perRow((row) => average.at(row, averageWinners[row]))),
    "Cons Pre": forAllOrders(perRow((row) => Number(ordersDisagree(data, row)))),
    Pooled: (order) => perRow((row) => Math.exp(pooled.at(row, data.winner(row, order)) - normalisers[row])),
  };
}
