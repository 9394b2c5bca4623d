import { Matrix } from "../../numerics/matrix.ts";
import { softmax } from "../../numerics/softmax.ts";
import { range } from "../../numerics/vectors.ts";
import type { OrderScores } from "./order-scores.ts";
import { shownIn } from "./order.ts";

export function averageProbabilities(data: OrderScores): Matrix {
  return data.meanOverOrders(data.probabilities);
}

/** How many orders each option wins. */
export function votes(data: OrderScores): Matrix {
  const counts = new Matrix(data.rows, data.optionCount);
  for (let row = 0; row < data.rows; row++) {
    for (let order = 0; order < data.orders.length; order++)
      counts.values[row * counts.width + data.winner(row, order)]++;
  }
  return counts;
}

/** PriDe's prior over positions: the mean over rows of softmax(mean over orders of the log-probabilities as shown). */
export function positionPrior(data: OrderScores): number[] {
  const { scores, orders, optionCount } = data;
  const shown = orders.map(shownIn);
  const asShown = data.meanOverOrders(
    Matrix.from(scores.rows, optionCount, (row, position) => scores.at(row, shown[row % orders.length][position])),
  );
  const priors = range(data.rows).map((row) => softmax(Array.from(asShown.row(row))));
  return Matrix.from(data.rows, optionCount, (row, position) => priors[row][position]).columnMeans();
}

export function dividedByPrior(data: OrderScores, prior: number[]): Matrix {
  return Matrix.from(data.rows, data.optionCount, (row, option) => data.probability(row, 0, option) / prior[option]);
}
