import { binOf } from "../analysis/calibration/reliability.ts";
import { scaledLogprobs, UNSCALED, type Scaling } from "../analysis/calibration/scaling.ts";
import type { RowDecision } from "../analysis/policy/sheet.ts";
import { startOf } from "../common/wording.ts";
import { argMax } from "../numerics/vectors.ts";
import { readOutcomes, rowText } from "../store/labellings.ts";
import { runRows } from "../store/run-rows.ts";
import { getRun } from "../store/runs.ts";
import { studyAnswers } from "../store/studies.ts";
import { withWorkspace } from "../store/workspace.ts";
import { meanScores } from "./order-export.ts";
import { isDropped } from "./run-calibration.ts";

/** Each part that is given narrows the rows. */
export interface AnswerFilter {
  gold?: number;
  answer?: number;
  inScope?: boolean;
  isWrong?: boolean;
  /** A tenth of confidence. */
  bin?: number;
  /** The test rows of one calibration group, under its scaling. */
  group?: Scaling & { source: string; type: string };
  /** The answers of a study's classifier of this size, in place of the run's own. */
  classifier?: { studyId: number; size: number };
}

export interface AnswerRow {
  position: number;
  text: string;
  gold: string | null;
  answer: string | null;
  probability: number | null;
}

export interface AnswerPage {
  total: number;
  pageSize: number;
  rows: AnswerRow[];
}

const PAGE_SIZE = 25;

/** Counts all that `found` gives, and makes rows of one page of it. */
function pageOf<Found>(found: Iterable<Found>, page: number, toRow: (found: Found) => AnswerRow): AnswerPage {
  const shown: AnswerPage = { total: 0, pageSize: PAGE_SIZE, rows: [] };
  for (const each of found) if (Math.floor(shown.total++ / PAGE_SIZE) === page) shown.rows.push(toRow(each));
  return { ...shown, rows: shown.rows.map((row) => ({ ...row, text: startOf(row.text, 2000) })) };
}

export function answerRows(request: {
  workspace: string;
  id: number;
  filter: AnswerFilter;
  page: number;
}): Promise<AnswerPage> {
  const { group, classifier, ...wanted } = request.filter;
  return withWorkspace(request.workspace, (workspace) => {
    const run = getRun(workspace, request.id);
    const other = classifier && studyAnswers(workspace, classifier.studyId)[classifier.size];
    const found = runRows(workspace, run.id).flatMap((row) => {
      const { position, text, gold, options, wordings = options, source, type, split } = row;
      if (!row.scores[0] || isDropped(run, row.scores[0].logprobs)) return [];
      if (group && (source !== group.source || type !== group.type || split !== "test" || gold === null)) return [];
      const logprobs = scaledLogprobs(meanScores(row), group ?? UNSCALED);
      const answer = other?.picks[position] ?? argMax(logprobs);
      const probability = other?.confidence[position] ?? Math.exp(logprobs[answer]);
      const facts = { gold, answer, inScope: gold !== null, isWrong: gold !== answer, bin: binOf(probability) };
      const names = type === "noul" ? wordings : options;
      const passes = Object.entries(wanted).every(
        ([name, value]) => value === undefined || facts[name as keyof typeof facts] === value,
      );
      return passes
        ? [{ position, text, gold: gold === null ? null : names[gold], answer: names[answer], probability }]
        : [];
    });
    return pageOf(found, request.page, (row) => row);
  });
}

/** A labelling's rows, as its last step left them. */
export function labellingRows(request: {
  workspace: string;
  id: number;
  decision?: RowDecision;
  label?: string;
  page: number;
}): Promise<AnswerPage> {
  const { id, decision, label, page } = request;
  return withWorkspace(request.workspace, (workspace) => {
    const found = readOutcomes(workspace, id)
      .entries()
      .filter(([, [own, predicted]]) => own === (decision ?? own) && predicted === (label ?? predicted));
    return pageOf(found, page, ([position, [own, predicted, probability]]) => ({
      position,
      text: rowText(workspace, id, position),
      ...(own === "given"
        ? { gold: predicted, answer: null, probability: null }
        : { gold: null, answer: predicted, probability }),
    }));
  });
}
