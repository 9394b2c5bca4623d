import { binOf } from "../../analysis/calibration/reliability.ts";
import { calibratedLogprobs, UNCALIBRATED, type Calibrator } from "../../analysis/calibration/calibrator.ts";
import { argMax } from "../../numerics/vectors.ts";
import { runRows } from "../../store/run-rows.ts";
import { getRun } from "../../store/runs.ts";
import { studyAnswers } from "../../store/studies.ts";
import { withWorkspace } from "../../store/workspace.ts";
import { PAGE_SIZE, pageOf, type Page } from "../page.ts";
import { meanScores } from "./pooled.ts";
import { isDropped } from "../decisions/run-calibration.ts";

/** Each part that is given narrows the rows. */
export interface AnswerFilter {
  gold?: number;
  answer?: number;
  inScope?: boolean;
  isWrong?: boolean;
  /** A tenth of confidence. */
  bin?: number;
  /** The test rows of one calibration group, under its calibrator. */
  group?: Calibrator & { source: string; type: string };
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

/** Counts all that `found` gives, and makes rows of one page of it. */
export function pageAmong<Found>(
  found: Iterable<Found>,
  page: number,
  toRow: (found: Found) => AnswerRow,
): Page<AnswerRow> {
  const rows: AnswerRow[] = [];
  let total = 0;
  for (const each of found) if (Math.floor(total++ / PAGE_SIZE) === page) rows.push(toRow(each));
  return pageOf(rows, total);
}

export function answerRows(request: {
  workspace: string;
  id: number;
  filter: AnswerFilter;
  page: number;
}): Promise<Page<AnswerRow>> {
  const { group, classifier, ...wanted } = request.filter;
  return withWorkspace(request.workspace, (workspace) => {
    const run = getRun(workspace, request.id);
    const other = classifier && studyAnswers(workspace, classifier.studyId)[classifier.size];
    const found = runRows(workspace, run.id).flatMap((row) => {
      const { position, text, gold, options, wordings = options, source, type, split } = row;
      if (!row.scores[0] || isDropped(run, row.scores[0].logprobs)) return [];
      if (group && (source !== group.source || type !== group.type || split !== "test" || gold === null)) return [];
      const logprobs = calibratedLogprobs(meanScores(row), group ?? UNCALIBRATED);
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
    return pageAmong(found, request.page, (row) => row);
  });
}
