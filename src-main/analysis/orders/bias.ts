import { range } from "../../numerics/vectors.ts";
import { orderAccuracies, type Accuracy } from "./compare.ts";
import type { OrderScores } from "./order-scores.ts";

export interface OrderBias {
  accuracies: Accuracy[] | null;
  /** [order][position]: the share of rows whose answer under that order stood there. */
  positionShares: number[][];
  /** The share of rows whose answer depends on the order. */
  unstable: number;
}

export function ordersDisagree(data: OrderScores, row: number): boolean {
  return data.orders.some((_, order) => data.winner(row, order) !== data.winner(row, 0));
}

export function orderBias(data: OrderScores): OrderBias {
  const rows = range(data.rows);
  const positionShares = data.orders.map((positions, order) => {
    const counts = positions.map(() => 0);
    for (const row of rows) counts[positions[data.winner(row, order)]]++;
    return counts.map((count) => count / data.rows);
  });
  return {
    accuracies: orderAccuracies(data),
    positionShares,
    unstable: rows.filter((row) => ordersDisagree(data, row)).length / data.rows,
  };
}
