import type { ScoreTable } from "./decision.ts";
import { applyCalibrator, type Calibrator } from "./calibrator.ts";

/** How each row fared under one calibrator. */
export interface Outcomes {
  confidence: Float64Array;
  /** 1 or 0. */
  correct: Float64Array;
  logLoss: Float64Array;
  /** Squared error summed over the options, from 0 to 2. */
  brier: Float64Array;
}

export function outcomesOf({ rows, starts, logprobs, gold }: ScoreTable, calibrator: Calibrator): Outcomes {
  const [confidence, correct, logLoss, brier] = [0, 1, 2, 3].map(() => new Float64Array(rows));
  for (let row = 0; row < rows; row++) {
    const start = starts[row],
      end = starts[row + 1];
    const logitAt = (at: number) => applyCalibrator(calibrator, logprobs[at], at - start);
    let pick = start,
      largest = logitAt(start),
      total = 0,
      squares = 0;
    for (let at = start + 1; at < end; at++) if (logitAt(at) > largest) largest = logitAt((pick = at));
    for (let at = start; at < end; at++) {
      const weight = at === pick ? 1 : Math.exp(logitAt(at) - largest);
      total += weight;
      if (at !== start + gold[row]) squares += weight * weight;
    }
    confidence[row] = 1 / total;
    correct[row] = Number(pick === start + gold[row]);
    logLoss[row] = largest - logitAt(start + gold[row]) + Math.log(total);
    brier[row] = squares / (total * total) + Math.expm1(-logLoss[row]) ** 2;
  }
  return { confidence, correct, logLoss, brier };
}
