import { Matrix, type Matrix32 } from "../../numerics/matrix.ts";
import { argMax, range, variance } from "../../numerics/vectors.ts";
import { UNSEEN_LOGPROB } from "../calibration/decision.ts";
import { fitLogistic, logitsOf } from "../classifier/logistic.ts";
import { takeFromEach, trainingDraw } from "./draws.ts";
import { meanFigures, type Judgement } from "./judge.ts";
import type { LabelsPerClass } from "./pairing.ts";
import type { ClassifierResult } from "./study.ts";

export interface CurveInput {
  classes: string[];
  training: Matrix32;
  gold: number[];
  test: Matrix32;
  labelsPerClass: number[];
  draws: number;
  seed: number;
  judge: (logits: Matrix32) => Judgement;
}

export interface CurvePoint {
  result: ClassifierResult;
  judgements: Judgement[];
  /** The last draw's. */
  logits: Matrix32;
}

const INVERSE_PENALTY = 10;
/** Ten times finer than scikit-learn's. */
const TOLERANCE = 1e-5;

/** A class with no training rows has no finite intercept, so it is left out of the fit. */
async function classify({ classes, training, gold, test }: CurveInput, rows: number[]) {
  const present = [...new Set(rows.map((row) => gold[row]))].sort((first, second) => first - second);
  const column = classes.map((_, label) => present.indexOf(label));
  const targets = rows.map((row) => column[gold[row]]);
  const model = await fitLogistic(training.pick(rows), targets, present.length, INVERSE_PENALTY, TOLERANCE);
  const known = await logitsOf(model, test);
  if (present.length === classes.length) return { logits: known, converged: model.converged };
  const logits = Matrix.float32(test.rows, classes.length).fill((row, label) =>
    column[label] >= 0 ? known.at(row, column[label]) : known.at(row, argMax(known.row(row))) + UNSEEN_LOGPROB,
  );
  return { logits, converged: model.converged };
}

/** The classifier at each size in turn, and last on all the rows. */
export async function* learningCurve(input: CurveInput, onFit: (rows: number) => void): AsyncGenerator<CurvePoint> {
  const byClass = range(input.draws).map((draw) => trainingDraw(input.gold, input.seed, draw));
  for (const labelsPerClass of [...input.labelsPerClass, "all"] as LabelsPerClass[]) {
    const count = labelsPerClass === "all" ? Infinity : labelsPerClass;
    const draws = byClass.map((draw) => takeFromEach(draw, () => count));
    const judgements = [];
    let converged = true;
    let logits = input.test;
    for (const rows of draws[0].length === input.gold.length ? [draws[0]] : draws) {
      const fit = await classify(input, rows);
      judgements.push(input.judge((logits = fit.logits)));
      converged &&= fit.converged;
      onFit(rows.length);
    }
    const accuracies = judgements.map(({ figures }) => figures.accuracy);
    const result = {
      labelsPerClass,
      labels: draws[0].length,
      ...meanFigures(judgements.map(({ figures }) => figures)),
      accuracies,
      accuracySd: Math.sqrt((variance(accuracies) * accuracies.length) / Math.max(1, accuracies.length - 1)),
      shortClasses: input.classes.filter(
        (_, label) => (byClass[0].get(label)?.length ?? 0) < (count === Infinity ? 1 : count),
      ),
      converged,
    };
    yield { result, judgements, logits };
  }
}
