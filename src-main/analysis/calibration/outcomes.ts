import { argMax } from "../../numerics/vectors.ts";
import type { ScoreTable } from "./decision.ts";
import { scaledLogprobs, type Scaling } from "./scaling.ts";

/** How each row fared under one scaling. */
export interface Outcomes {
  confidence: Float64Array;
  /** 1 or 0. */
  correct: Float64Array;
  logLoss: Float64Array;
  /** Squared error summed over the options, from 0 to 2. */
  brier: Float64Array;
}

export function outcomesOf(table: ScoreTable, scaling: Scaling): Outcomes {
  const [confidence, correct, logLoss, brier] = [0, 1, 2, 3].map(() => new Float64Array(table.rows));
  table.gold.forEach((gold, row) => {
    const logprobs = scaledLogprobs(table.logprobsOf(row), scaling);
    const pick = argMax(logprobs);
    confidence[row] = Math.exp(logprobs[pick]);
    correct[row] = Number(pick === gold);
    logLoss[row] = -logprobs[gold];
    logprobs.forEach((logprob, option) => (brier[row] += (Math.exp(logprob) - Number(option === gold)) ** 2));
  });
  return { confidence, correct, logLoss, brier };
}
