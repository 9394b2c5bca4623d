import { GroupCalibration, calibratorFinder } from "../../analysis/calibration/groups.ts";
import type { Decision } from "../../analysis/calibration/decision.ts";
import { applyCalibrator, calibratedProbabilities } from "../../analysis/calibration/calibrator.ts";
import { predictLogits } from "../../analysis/classifier/predictor.ts";
import { trainStudents, type Lesson, type Student, type StudentResult } from "../../analysis/classifier/student.ts";
import { LabelSet, readableLabel } from "../../analysis/labels.ts";
import type { Policy } from "../../analysis/policy/policy.ts";
import { profileOf } from "../../analysis/policy/profile.ts";
import { DEFAULTS } from "../../common/defaults.ts";
import { InputError } from "../../common/errors.ts";
import type { Reporter } from "../../common/progress.ts";
import { SPLITS, type Split } from "../../common/splits.ts";
import { quote, quoteAll } from "../../../src-shared/wording.ts";
import { findDatasetFiles, readDecisions } from "../../formats/decisions/read.ts";
import type { Matrix32 } from "../../numerics/matrix.ts";
import { argMax, mean } from "../../numerics/vectors.ts";
import { addPolicy } from "../../store/policies.ts";
import { withWorkspace } from "../../store/workspace.ts";
import { embedTexts, type ChosenEncoder } from "../scorers/embed.ts";
import { readingsOf } from "../signals/readings.ts";
import { newPolicy } from "../labelling/policies.ts";

interface StudentRequest {
  workspace: string;
  folder: string;
  source?: string;
  encoding?: string;
  encoder: ChosenEncoder;
  savePolicy?: string;
  trainedOn: Lesson;
}

export interface StudentComparison {
  source: string;
  trainRows: number;
  testRows: number;
  teacherAccuracy: number;
  students: StudentResult[];
}

type Row = Decision & { split: Split; text: string };

/** A yes/no row names its label only inside its question, so it teaches no class. */
async function readChoices({
  folder,
  encoding,
  source,
}: StudentRequest): Promise<{ bySource: Map<string, Row[]>; calibration: GroupCalibration }> {
  const [rows, calibration] = [[] as Row[], new GroupCalibration()];
  for (const { path, split } of await findDatasetFiles(folder)) {
    for await (const batch of readDecisions(path, encoding)) {
      for (const { decision, fields } of batch.filter(({ decision }) => decision.type === "choice")) {
        if (typeof fields.state !== "string")
          throw new InputError(`${path}: a student needs each row's text in "state", not ${quote(fields.state)}.`);
        calibration.add(split, decision);
        rows.push({ ...decision, split, text: fields.state });
      }
    }
  }
  const usable = [...Map.groupBy(rows, (row) => row.source)].filter(([, own]) =>
    ["train", "test"].every((needed) => own.some(({ split }) => split === needed)),
  );
  const chosen = usable.filter(([name]) => name === (source ?? name));
  if (chosen.length === 0)
    throw new InputError(
      `${folder} has no source${source ? ` ${quote(source)}` : ""} with choice rows in both its train and test splits. Build it with some of each.`,
    );
  return { bySource: new Map(chosen), calibration };
}

async function policyOf(
  name: string,
  { encoder }: StudentRequest,
  source: string,
  classes: string[],
  student: Student,
  vectors: Matrix32,
): Promise<Policy> {
  const { weights, intercepts, calibrator } = student;
  const predictor = {
    mean: new Array<number>(weights.width).fill(0),
    weights: weights.toLists().map((row) => row.map((weight) => applyCalibrator(calibrator, weight, 0))),
    intercepts: intercepts.map((intercept, label) => applyCalibrator(calibrator, intercept, label)),
    // Its temperature was fitted among a few options at a time, not among all the classes.
    calibrated: false,
    centreShare: 0,
  };
  const profile = profileOf(readingsOf(await predictLogits(predictor, vectors)), classes.length);
  return newPolicy({ name, source, encoder, classes, predictor, profile, certificate: null });
}

/** For each source of a calibrated dataset: students of its gold labels, of the teacher's soft ones, and of both. */
export async function compareStudents(
  request: StudentRequest,
  reporter: Reporter,
): Promise<{ sources: StudentComparison[] }> {
  const { bySource, calibration } = await readChoices(request);
  if (request.savePolicy && bySource.size > 1)
    throw new InputError(`A policy has one set of classes. Give --source one of ${quoteAll([...bySource.keys()])}.`);
  const calibratorOf = calibratorFinder(calibration.report(DEFAULTS.seed));
  return withWorkspace(request.workspace, async (workspace) => {
    const embed = (texts: string[]) => embedTexts(workspace, request.encoder, texts, reporter);
    const sources = await Array.fromAsync(bySource, async ([source, rows]) => {
      const labels = new LabelSet(rows.flatMap(({ options }) => options.map((name): [string, number] => [name, 1])));
      const [train, validation, test] = await Array.fromAsync(SPLITS, async (split) => {
        const own = rows.filter((row) => row.split === split);
        const questions = own.map((row) => {
          const options = row.options.map((name) => labels.indexOf(name) as number);
          return { options, gold: options[row.gold], soft: calibratedProbabilities(row.logprobs, calibratorOf(row)) };
        });
        return { vectors: await embed(own.map(({ text }) => text)), rows: questions };
      });
      const students = await trainStudents(await embed(labels.names.map(readableLabel)), train, validation, test);
      const chosen = students.find(({ result }) => result.trainedOn === request.trainedOn) as Student;
      if (request.savePolicy)
        addPolicy(workspace, await policyOf(request.savePolicy, request, source, labels.names, chosen, test.vectors));
      return {
        source,
        trainRows: train.rows.length,
        testRows: test.rows.length,
        teacherAccuracy: mean(test.rows.map(({ options, gold, soft }) => Number(options[argMax(soft)] === gold))),
        students: students.map(({ result }) => result),
      };
    });
    return { sources };
  });
}
