import type { Matrix32 } from "../../numerics/matrix.ts";
import { softmaxInPlace } from "../../numerics/softmax.ts";
import { argMax } from "../../numerics/vectors.ts";
import { ScoreTable } from "../calibration/decision.ts";
import { applyCalibrator, fitCalibrator, UNCALIBRATED, type Calibrator } from "../calibration/calibrator.ts";

/** Each row's likeliest option, and its probability. */
export interface Answers {
  picks: Int32Array;
  confidence: Float64Array;
}

/** A classifier of a few examples is far too unsure, so it needs a lower temperature than any teacher. */
const MIN_TEMPERATURE = 0.01;
/** One number is fitted well on this many scores, or on 200 rows if that is more. */
const SCORES_TO_FIT = 40_000;

export function answersOf(logits: Matrix32, calibratorOf: (row: number) => Calibrator = () => UNCALIBRATED): Answers {
  const answers = { picks: new Int32Array(logits.rows), confidence: new Float64Array(logits.rows) };
  const probabilities = new Float32Array(logits.width);
  for (let row = 0; row < logits.rows; row++) {
    const scores = logits.row(row);
    const calibrator = calibratorOf(row);
    for (let option = 0; option < scores.length; option++)
      probabilities[option] = applyCalibrator(calibrator, scores[option], option);
    const pick = argMax(probabilities);
    answers.picks[row] = pick;
    // In double precision, where sure rows still differ.
    answers.confidence[row] = Math.exp(probabilities[pick] - softmaxInPlace(probabilities));
  }
  return answers;
}

/** The temperature of least log loss on these rows, which must be in random order. */
export function fitTemperature(logits: Matrix32, gold: ArrayLike<number>, rows: number[]): Calibrator {
  const table = new ScoreTable();
  for (const row of rows.slice(0, Math.max(200, SCORES_TO_FIT / logits.width)))
    table.add({ logprobs: Array.from(logits.row(row)), gold: gold[row] });
  return fitCalibrator("temperature", [table], MIN_TEMPERATURE);
}
