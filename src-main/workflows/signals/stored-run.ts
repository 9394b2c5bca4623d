import { applyCalibrator, fitCalibrator, UNCALIBRATED } from "../../analysis/calibration/calibrator.ts";
import { ScoreTable } from "../../analysis/calibration/decision.ts";
import { MIN_VALIDATION_ROWS } from "../../analysis/calibration/groups.ts";
import { copyKey } from "../../analysis/copies.ts";
import type { Options } from "../../analysis/question/question.ts";
import { InputError } from "../../common/errors.ts";
import { quote } from "../../../src-shared/wording.ts";
import { Matrix } from "../../numerics/matrix.ts";
import { runRows } from "../../store/run-rows.ts";
import { getRun, type Run } from "../../store/runs.ts";
import type { Workspace } from "../../store/workspace.ts";
import { meanScores } from "../runs/pooled.ts";
import type { Signal, TrainingRow } from "./signal.ts";

/** The option that each of a run's own stands for, where it has the same in every row and the question has them all. */
export function optionsOfRun({ provenance }: Run, options: Options): number[] | undefined {
  const ids = provenance.design?.options?.map((name) => options.find(name) ?? 0);
  return ids?.every((id) => id > 0) ? ids : undefined;
}

/** A scorer sees nothing of a row but its text, so a score serves every copy of that. Orders are pooled. */
export function scoresByText(
  workspace: Workspace,
  runId: number,
): Map<string, { logprobs: number[]; hasGold: boolean }> {
  return new Map(
    runRows(workspace, runId)
      .filter(({ scores }) => scores.some(Boolean))
      .map((row) => [copyKey(row.text), { logprobs: meanScores(row), hasGold: row.gold !== null }]),
  );
}

/** A teacher's, an engine's or another program's scores, calibrated on the training rows. `keys` are the groups' texts. */
export function storedRun(
  workspace: Workspace,
  id: number,
  options: Options,
  keys: string[],
  labelled: TrainingRow[],
): Signal {
  const classes = optionsOfRun(getRun(workspace, id), options);
  if (!classes)
    throw new InputError(
      `The options of run ${id} are not this question's classes in every row. Give a run of "score" or "worth" that has them.`,
    );
  const scores = scoresByText(workspace, id);
  const scoresOf = (key: string) => {
    const found = scores.get(key);
    if (!found)
      throw new InputError(`Run ${id} has no score for ${quote(key)}. Score the whole file, and give that run.`);
    return found.logprobs;
  };
  const training = labelled.filter(({ text, label }) => scores.has(copyKey(text)) && classes.includes(label));
  const table = new ScoreTable();
  for (const { text, label } of training)
    table.add({ logprobs: scoresOf(copyKey(text)), gold: classes.indexOf(label) });
  const isCalibrated = table.rows >= MIN_VALIDATION_ROWS;
  const calibrator = isCalibrated ? fitCalibrator("temperature", [table]) : UNCALIBRATED;
  const logitsOf = (rows: number[][]) =>
    Matrix.float32(rows.length, classes.length).fill((row, option) =>
      applyCalibrator(calibrator, rows[row][option], option),
    );
  return {
    classes,
    logitsOf: (groups) => Promise.resolve(logitsOf(groups.map((group) => scoresOf(keys[group])))),
    training,
    // One number is fitted on them, which hardly flatters it.
    heldOut: isCalibrated ? logitsOf(training.map((_, row) => table.logprobsOf(row))) : undefined,
    isCalibrated,
  };
}
