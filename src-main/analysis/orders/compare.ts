import { wilsonInterval, type Interval } from "../../numerics/binomial.ts";
import { discordant, mcNemar, pairedInterval } from "../../numerics/paired.ts";
import { range } from "../../numerics/vectors.ts";
import type { OrderScores } from "./order-scores.ts";
import type { AnswerMethod } from "./methods.ts";
import type { Predictions } from "./predict.ts";

export interface Accuracy {
  accuracy: number;
  interval: Interval;
}

export interface Comparison extends Accuracy {
  method: AnswerMethod;
  /** Paired with the mixture, on the same rows. */
  versusGmm: { difference: number; interval: Interval; onlyThis: number; onlyGmm: number; p: number };
}

function countOf(rows: number[], holds: (row: number) => boolean): number {
  return rows.reduce((count, row) => count + Number(holds(row)), 0);
}

function accuracyOn(rows: number[], isRight: (row: number) => boolean): Accuracy {
  const right = countOf(rows, isRight);
  return { accuracy: right / rows.length, interval: wilsonInterval(right, rows.length) };
}

/** Each order's own accuracy, or null without gold labels. */
export function orderAccuracies(data: OrderScores): Accuracy[] | null {
  const rows = data.labelledRows;
  return rows.length === 0
    ? null
    : data.orders.map((_, order) => accuracyOn(rows, (row) => data.winner(row, order) === data.gold[row]));
}

export function compareMethods(data: OrderScores, { answers }: Predictions): Comparison[] {
  const { labelledRows: rows, gold } = data;
  const gmm = answers.get("GMM");
  if (rows.length === 0 || !gmm) return [];
  const rightOf = (picks: Int32Array) => rows.map((row) => Number(picks[row] === gold[row]));
  const gmmRight = rightOf(gmm);
  return [...answers].map(([method, picks]) => {
    const [onlyThis, onlyGmm] = discordant(rightOf(picks), gmmRight);
    const difference = (onlyThis - onlyGmm) / rows.length;
    return {
      method,
      ...accuracyOn(rows, (row) => picks[row] === gold[row]),
      versusGmm: {
        difference,
        interval: pairedInterval(onlyThis, onlyGmm, rows.length),
        onlyThis,
        onlyGmm,
        p: mcNemar(onlyThis, onlyGmm),
      },
    };
  });
}

/** Counts of [gold][answer], or null without gold labels. */
export function confusionMatrix(
  { labelledRows, gold, optionCount }: OrderScores,
  picks: Int32Array | undefined,
): number[][] | null {
  if (labelledRows.length === 0 || !picks) return null;
  const counts = range(optionCount).map(() => range(optionCount).fill(0));
  for (const row of labelledRows) counts[gold[row]][picks[row]]++;
  return counts;
}
