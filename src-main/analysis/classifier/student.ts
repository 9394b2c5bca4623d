import { Matrix, type Matrix32 } from "../../numerics/matrix.ts";
import { discordant, mcNemar } from "../../numerics/paired.ts";
import { mean, range } from "../../numerics/vectors.ts";
import { MIN_VALIDATION_ROWS } from "../calibration/groups.ts";
import { ScoreTable } from "../calibration/decision.ts";
import { outcomesOf } from "../calibration/outcomes.ts";
import { eceAmong } from "../calibration/reliability.ts";
import { fitCalibrator, UNCALIBRATED, type Calibrator } from "../calibration/calibrator.ts";
import { fitLogistic, logitsOf, type Linear } from "./logistic.ts";

/** Choice questions. Options and gold are class indexes, and `soft` is the teacher's calibrated probability for each option. */
export interface Questions {
  vectors: Matrix32;
  rows: { options: number[]; gold: number; soft: number[] }[];
}

const LESSONS = ["gold", "soft", "both"] as const;

export type Lesson = (typeof LESSONS)[number];

export interface StudentResult {
  trainedOn: Lesson;
  accuracy: number;
  logLoss: number;
  ece: number;
  /** Against the student of gold alone. */
  onlyThis: number;
  onlyGold: number;
  p: number;
}

export interface Student extends Linear {
  calibrator: Calibrator;
  result: StudentResult;
}

const INVERSE_PENALTY = 10;

/** A soft label speaks only of the options that the teacher was shown; a gold one rules out every other class. */
function targetsOf({ rows }: Questions, classes: number, lesson: "gold" | "soft"): Matrix32 {
  return Matrix.float32(rows.length, classes).fill((row, label) =>
    lesson === "gold" ? Number(label === rows[row].gold) : (rows[row].soft[rows[row].options.indexOf(label)] ?? NaN),
  );
}

async function scoresOf(model: Linear, { vectors, rows }: Questions): Promise<ScoreTable> {
  const [logits, table] = [await logitsOf(model, vectors), new ScoreTable()];
  rows.forEach(({ options, gold }, row) =>
    table.add({ logprobs: options.map((label) => logits.at(row, label)), gold: options.indexOf(gold) }),
  );
  return table;
}

/** One student for each lesson, with each class's name as one more row, judged among each test row's own options. */
export async function trainStudents(
  names: Matrix32,
  train: Questions,
  validation: Questions,
  test: Questions,
): Promise<Student[]> {
  const classes = names.rows;
  const students: Student[] = [];
  let goldCorrect: Float64Array | undefined;
  for (const trainedOn of LESSONS) {
    const parts: ("gold" | "soft")[] = trainedOn === "both" ? ["gold", "soft"] : [trainedOn];
    const features = parts.reduce((rows) => Matrix.stack(rows, train.vectors), names);
    const ownName = Matrix.float32(classes, classes).fill((row, label) => Number(row === label));
    const targets = parts.reduce((rows, part) => Matrix.stack(rows, targetsOf(train, classes, part)), ownName);
    const model = await fitLogistic(features, targets, classes, INVERSE_PENALTY, 1e-5);
    const calibrator =
      validation.rows.length >= MIN_VALIDATION_ROWS
        ? fitCalibrator("temperature", [await scoresOf(model, validation)], 0.05)
        : UNCALIBRATED;
    const outcomes = outcomesOf(await scoresOf(model, test), calibrator);
    const { correct } = outcomes;
    const gold = (goldCorrect ??= correct);
    const [onlyThis, onlyGold] = discordant(correct, gold);
    const figures = {
      accuracy: mean(correct),
      logLoss: mean(outcomes.logLoss),
      ece: eceAmong(outcomes, range(correct.length)),
    };
    students.push({
      ...model,
      calibrator,
      result: { trainedOn, ...figures, onlyThis, onlyGold, p: mcNemar(onlyThis, onlyGold) },
    });
  }
  return students;
}
