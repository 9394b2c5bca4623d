import { softmax } from "../../numerics/softmax.ts";
import { argMax, sum } from "../../numerics/vectors.ts";
import type { ScoredRow } from "../../store/run-rows.ts";

export function summedScores({ options, scores }: ScoredRow): number[] {
  return options.map((_, option) => sum(scores.flatMap((score) => score?.logprobs[option] ?? [])));
}

export function meanScores(row: ScoredRow): number[] {
  const orders = Math.max(1, row.scores.filter(Boolean).length);
  return summedScores(row).map((total) => total / orders);
}

/** The row's probabilities, pooled over the orders that it has. */
export function pooledAnswer(row: ScoredRow): { answer: number; probabilities: number[]; ordersUsed: number } {
  const ordersUsed = row.scores.filter(Boolean).length;
  const probabilities = softmax(meanScores(row));
  return { answer: argMax(probabilities), probabilities, ordersUsed };
}
