import { auroc, placementsOf } from "../../numerics/auroc.ts";
import type { Matrix32 } from "../../numerics/matrix.ts";
import { mean, range, sum } from "../../numerics/vectors.ts";
import { eceAmong } from "../calibration/reliability.ts";
import { answersOf, fitTemperature, type Answers } from "../classifier/answers.ts";
import { acceptanceOf, type Acceptance } from "./acceptance.ts";
import { halvesOf, OUT_OF_SCOPE } from "./draws.ts";

/** A figure is null where it has no rows to stand on. Out-of-scope rows count as wrong unless it says otherwise. */
export interface Figures extends Acceptance {
  accuracy: number;
  accuracyInScope: number | null;
  /** On the rows whose text is not also a training row's. */
  accuracyWithoutCopies: number | null;
  ece: number;
  /** Mean confidence less accuracy: below 0, it is too unsure. */
  overconfidence: number;
  /** Of confidence, for right against wrong answers. */
  auroc: number | null;
  eceInScope: number | null;
  /** On in-scope rows, each under the temperature that was fitted on the other half. */
  eceRefitted: number | null;
  temperature: number | null;
  confidenceInScope: number | null;
  confidenceOutOfScope: number | null;
  aurocOutOfScope: number | null;
  /** Out-of-scope rows that reach the in-sample threshold. */
  leaked: number | null;
}

export interface Judgement extends Answers {
  correct: Float64Array;
  figures: Figures;
}

const HALVINGS = 10;
const MIN_ROWS_TO_FIT = 15;

const at = (values: Float64Array, rows: number[]) => new Float64Array(rows.map((row) => values[row]));
const meanAt = (values: Float64Array, rows: number[]) => (rows.length > 0 ? mean(at(values, rows)) : null);

function separation(confidence: Float64Array, high: number[], low: number[]): number | null {
  return high.length > 0 && low.length > 0
    ? auroc(placementsOf(at(confidence, high), at(confidence, low))).value
    : null;
}

/** Measures any scorer's logits on one set of test rows, all by the same halves. */
export function judgeOf(
  gold: number[],
  isCopy: boolean[],
  target: number,
  seed: number,
): (logits: Matrix32) => Judgement {
  const rows = range(gold.length);
  const isInScope = (row: number) => gold[row] !== OUT_OF_SCOPE;
  const [inScope, outOfScope] = [rows.filter(isInScope), rows.filter((row) => !isInScope(row))];
  const fresh = rows.filter((row) => !isCopy[row]);
  const halvings = range(HALVINGS).map((halving) => {
    const half = new Uint8Array(rows.length);
    for (const row of halvesOf(rows.length, seed, halving)[1]) half[row] = 1;
    return half;
  });
  const folds = halvesOf(rows.length, seed).map((half) => half.filter(isInScope));

  const refit = (logits: Matrix32, correct: Float64Array) => {
    if (folds.some(({ length }) => length < MIN_ROWS_TO_FIT)) return { temperature: null, eceRefitted: null };
    const calibrators = folds.map((fold) => fitTemperature(logits, gold, fold));
    const { confidence } = answersOf(logits, (row) => calibrators[1 - halvings[0][row]]);
    return {
      temperature: mean(calibrators.map(({ temperature }) => temperature)),
      eceRefitted: eceAmong({ confidence, correct }, inScope),
    };
  };

  return (logits) => {
    const { picks, confidence } = answersOf(logits);
    const correct = new Float64Array(rows.map((row) => Number(picks[row] === gold[row])));
    const acceptance = acceptanceOf({ confidence, correct }, target, halvings);
    const passes = outOfScope.map((row) => Number(confidence[row] >= (acceptance.threshold ?? Infinity)));
    const figures = {
      accuracy: mean(correct),
      accuracyInScope: meanAt(correct, inScope),
      accuracyWithoutCopies: meanAt(correct, fresh),
      ece: eceAmong({ confidence, correct }, rows),
      overconfidence: mean(confidence) - mean(correct),
      auroc: separation(
        confidence,
        rows.filter((row) => correct[row]),
        rows.filter((row) => !correct[row]),
      ),
      eceInScope: inScope.length > 0 ? eceAmong({ confidence, correct }, inScope) : null,
      ...refit(logits, correct),
      ...acceptance,
      confidenceInScope: meanAt(confidence, inScope),
      confidenceOutOfScope: meanAt(confidence, outOfScope),
      aurocOutOfScope: separation(confidence, inScope, outOfScope),
      leaked: outOfScope.length > 0 ? sum(passes) : null,
    };
    return { picks, confidence, correct, figures };
  };
}

/** Each figure's mean over the draws that have it. */
export function meanFigures(draws: Figures[]): Figures {
  const means = (Object.keys(draws[0]) as (keyof Figures)[]).map((name) => {
    const known = draws.flatMap((figures) => figures[name] ?? []);
    return [name, known.length > 0 ? mean(known) : null];
  });
  return Object.fromEntries(means) as Figures;
}
