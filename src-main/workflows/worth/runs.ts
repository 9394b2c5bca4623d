import { basename } from "node:path";
import { repostKey } from "../../analysis/copies.ts";
import { classText, readableLabel } from "../../analysis/labels.ts";
import { halvesOf, OUT_OF_SCOPE, takeFromEach, trainingDraw } from "../../analysis/worth/draws.ts";
import { DEFAULTS } from "../../common/defaults.ts";
import { digest } from "../../common/digest.ts";
import type { Reporter } from "../../common/progress.ts";
import { counted } from "../../../src-shared/wording.ts";
import type { ReadingOptions } from "../../formats/labelled-texts.ts";
import { readImportedScores } from "../../formats/worth/imported-scores.ts";
import { range } from "../../numerics/vectors.ts";
import { LETTERS } from "../../scoring/letters.ts";
import type { Example } from "../../scoring/scorer.ts";
import { planRun, type NewRow } from "../../store/run-rows.ts";
import { findRun, type NewRun, type Provenance, type Run } from "../../store/runs.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";
import type { ChosenScorer } from "../scorers/chosen.ts";
import type { ChosenEncoder } from "../scorers/embed.ts";
import { classRanker } from "../scorers/rank-classes.ts";
import { importRun } from "../runs/stored.ts";
import type { StudyRows } from "./rows.ts";

export interface StudyRequest {
  workspace: string;
  rows: StudyRows;
  settings: ReadingOptions & { seed: number; instruction?: string; examplesPerClass: number };
}

/** A model's answers to a study's test rows. */
export interface StudyRun {
  run: Run;
  name: string;
  labelsUsed: number;
  /** How it was asked, in words. */
  readout: string;
}

export function answersRun({ rows, settings }: StudyRequest, scorerName: string, more: Partial<Provenance>): NewRun {
  const { name, classes: options, descriptions, files } = rows;
  return {
    kind: "answers",
    name: `${name}, ${scorerName}`,
    inputs: [rows.input],
    provenance: {
      design: { scenario: "classification", orders: [range(options.length)], options, adaptive: false },
      shared: { options, wordings: options.map(readableLabel), descriptions },
      origins: files,
      settings: { ...settings },
      ...more,
    },
  };
}

/** One random half of the rows is the run's validation split, so that it can be calibrated like any other. */
export function runRowsOf(
  { rows, settings }: StudyRequest,
  more: (row: number) => Partial<NewRow>,
): IteratorObject<NewRow> {
  const { gold } = rows.test;
  const validation = new Set(halvesOf(gold.length, settings.seed)[0]);
  return rows.positions.values().map((datasetRow, row) => ({
    datasetId: rows.input.datasetId,
    datasetRow,
    source: rows.name,
    split: validation.has(row) ? "validation" : "test",
    type: "choice",
    gold: gold[row] === OUT_OF_SCOPE ? null : gold[row],
    options: [],
    instruction: settings.instruction ?? DEFAULTS.instruction,
    ...more(row),
  }));
}

/** The first draw's rows, apart from any that would give a test row's answer away. */
function examplesOf({ rows: { training, test }, settings }: StudyRequest): Example[] {
  const tested = new Set(test.texts.map(repostKey));
  const usable = [...trainingDraw(training.gold, settings.seed, 0)].map(([label, rows]): [number, number[]] => [
    label,
    rows
      .values()
      .filter((row) => !tested.has(repostKey(training.texts[row])))
      .take(settings.examplesPerClass)
      .toArray(),
  ]);
  return takeFromEach(new Map(usable), () => Infinity).map((row) => ({
    text: training.texts[row],
    option: training.gold[row],
  }));
}

/** Each row's nearest classes, in their own order: ranked, they would let the model's liking for "A" pass for skill. */
async function shortlists(
  workspace: Workspace,
  { classes, descriptions, test }: StudyRows,
  examples: Example[],
  encoder: ChosenEncoder,
  reporter: Reporter,
) {
  const names = classes.map((name, label) => classText(name, descriptions?.[label]));
  const likenesses = { names, texts: examples.map(({ text }) => text), gold: examples.map(({ option }) => option) };
  const rank = await classRanker(workspace, encoder, likenesses, reporter);
  return (await rank(test.texts, DEFAULTS.shortlist)).map((nearest) => nearest.sort((first, second) => first - second));
}

interface PlanRequest extends StudyRequest, Pick<ChosenScorer, "scorer" | "identity" | "readout"> {
  encoder: ChosenEncoder;
}

/** Stores the questions for one model, as a run that has no scores yet. */
export function planAnswers(request: PlanRequest, reporter: Reporter): Promise<StudyRun> {
  const { rows, readout, scorer, encoder } = request;
  const isShortlisted = readout === "letters" && rows.classes.length > LETTERS.length;
  const examples = readout === "names" || isShortlisted ? examplesOf(request) : [];
  const name = scorer.model.replace(/^.*\//, "");
  const helped = examples.length > 0 ? ` ${counted(examples.length, "example")}` : "";
  const described = {
    name,
    labelsUsed: examples.length,
    readout: isShortlisted
      ? `letters on the ${DEFAULTS.shortlist} classes that are nearest by their names${helped && ` and${helped}`}`
      : readout
        ? `${scorer.quant}, read by ${readout}${helped && ` after${helped}`}`
        : "a decision model",
  };
  const key = digest(
    "answers",
    request.identity,
    rows.key,
    examples,
    request.settings.instruction,
    isShortlisted && encoder.key,
  );
  return withWorkspace(request.workspace, async (workspace) => {
    const known = findRun(workspace, key);
    if (known) return { ...described, run: known };
    const shown = isShortlisted ? await shortlists(workspace, rows, examples, encoder, reporter) : undefined;
    const planned = answersRun(request, name, {
      scorer,
      examples: shown || examples.length === 0 ? undefined : examples,
    });
    const run = await planRun(
      workspace,
      key,
      planned,
      runRowsOf(request, (row) => ({ shown: shown?.[row] })),
      (done) => reporter.progress({ stage: "Storing questions", done, total: rows.test.texts.length, unit: "rows" }),
    );
    return { ...described, run };
  });
}

export async function importAnswers(request: StudyRequest & { file: string }, reporter: Reporter): Promise<StudyRun> {
  const { file, rows, settings } = request;
  const scores = await readImportedScores(file, rows.test.texts, rows.classes, settings);
  const name = basename(file).replace(/[_-]*(\d[\d-]{5,}|shift\d+of\d+)?\.\w+$/, "") || "imported";
  const scored = runRowsOf(request, (row) => ({ scores: [{ logprobs: scores[row], keptLength: null }] }));
  const run = await withWorkspace(request.workspace, (workspace) =>
    importRun(
      workspace,
      digest("answers", name, scores, rows.key),
      answersRun(request, name, { origins: [file] }),
      scored,
      reporter,
    ),
  );
  return { run, name, labelsUsed: 0, readout: "imported scores" };
}
