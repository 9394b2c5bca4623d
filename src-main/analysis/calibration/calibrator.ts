import { convexMinimum } from "../../numerics/convex-minimum.ts";
import { expNegative } from "../../numerics/exp-negative.ts";
import { logSoftmax } from "../../numerics/softmax.ts";
import type { ScoreTable } from "./decision.ts";

/** `temperature and shift` also moves option 1, which is "true" in a yes/no row. */
export type CalibratorKind = "temperature" | "temperature and shift";

/** Probabilities are softmax(scores / temperature + [0, shift, 0, …]). The shift is 0 where the kind has none. */
export interface Calibrator {
  temperature: number;
  shift: number;
}

export interface FittedCalibrator extends Calibrator {
  converged: boolean;
  /** The best value lies at or beyond the edge of the search. */
  atBound: boolean;
}

export const UNCALIBRATED: FittedCalibrator = { temperature: 1, shift: 0, converged: true, atBound: false };

const MIN_TEMPERATURE = 0.25;
const MAX_TEMPERATURE = 20;
const MAX_SHIFT = 8;

/** One option's calibrated logit. Every teacher's, engine's and classifier's score is calibrated here. */
export function applyCalibrator({ temperature, shift }: Calibrator, score: number, option: number): number {
  return score / temperature + (option === 1 ? shift : 0);
}

export function calibratedLogprobs(logprobs: readonly number[], calibrator: Calibrator): number[] {
  return logSoftmax(logprobs.map((logprob, option) => applyCalibrator(calibrator, logprob, option)));
}

/** A row's probabilities under its group's fit. */
export function calibratedProbabilities(logprobs: readonly number[], calibrator: Calibrator): number[] {
  return calibratedLogprobs(logprobs, calibrator).map(Math.exp);
}

/** Gradient and Hessian of the summed log loss in (sharpness, shift), where sharpness is 1 / temperature. */
function lossDerivatives(tables: ScoreTable[], sharpness: number, shift: number) {
  let bySharpness = 0,
    byShift = 0,
    bySharpness2 = 0,
    byShift2 = 0,
    byBoth = 0;
  for (const { starts, logprobs, gold } of tables) {
    for (let row = 0; row < gold.length; row++) {
      const start = starts[row],
        end = starts[row + 1];
      let largest = logprobs[start + 1] * sharpness + shift;
      for (let at = start; at < end; at++) if (at !== start + 1) largest = Math.max(largest, logprobs[at] * sharpness);

      // Measuring from the gold option keeps the gradient exact where its probability rounds to 1.
      const goldLogprob = logprobs[start + gold[row]];
      const goldIsTrue = gold[row] === 1 ? 1 : 0;
      let total = 0,
        gap = 0,
        lean = 0,
        gap2 = 0,
        lean2 = 0,
        both = 0;
      for (let at = start; at < end; at++) {
        const isTrue = at === start + 1 ? 1 : 0;
        const weight = expNegative(largest - (logprobs[at] * sharpness + isTrue * shift));
        const optionGap = logprobs[at] - goldLogprob;
        const optionLean = isTrue - goldIsTrue;
        total += weight;
        gap += weight * optionGap;
        lean += weight * optionLean;
        gap2 += weight * optionGap * optionGap;
        lean2 += weight * optionLean * optionLean;
        both += weight * optionGap * optionLean;
      }
      gap /= total;
      lean /= total;
      bySharpness += gap;
      byShift += lean;
      bySharpness2 += gap2 / total - gap * gap;
      byShift2 += lean2 / total - lean * lean;
      byBoth += both / total - gap * lean;
    }
  }
  return { bySharpness, byShift, bySharpness2, byShift2, byBoth };
}

/**
 * Minimises log loss. The loss is convex in (sharpness, shift), so it stays convex in the sharpness once the best
 * shift is put in, and two nested searches find the joint minimum.
 */
export function fitCalibrator(
  kind: CalibratorKind,
  tables: ScoreTable[],
  minTemperature = MIN_TEMPERATURE,
): FittedCalibrator {
  const withShift = kind === "temperature and shift";
  let shift = { at: 0, converged: true };
  const fitShift = (sharpness: number) => {
    if (!withShift) return;
    const shiftDerivatives = (candidate: number) => {
      const { byShift, byShift2 } = lossDerivatives(tables, sharpness, candidate);
      return { slope: byShift, curvature: byShift2 };
    };
    shift = convexMinimum(shiftDerivatives, -MAX_SHIFT, MAX_SHIFT, shift.at);
  };
  const sharpnessDerivatives = (sharpness: number) => {
    fitShift(sharpness);
    const { bySharpness, bySharpness2, byShift2, byBoth } = lossDerivatives(tables, sharpness, shift.at);
    const shiftFollows = withShift && Math.abs(shift.at) < MAX_SHIFT;
    return { slope: bySharpness, curvature: bySharpness2 - (shiftFollows ? byBoth ** 2 / byShift2 : 0) };
  };

  const sharpness = convexMinimum(sharpnessDerivatives, 1 / MAX_TEMPERATURE, 1 / minTemperature, 1);
  fitShift(sharpness.at);
  const temperature = 1 / sharpness.at;
  return {
    temperature,
    shift: shift.at,
    converged: sharpness.converged && shift.converged,
    atBound: temperature === minTemperature || temperature === MAX_TEMPERATURE || Math.abs(shift.at) === MAX_SHIFT,
  };
}
