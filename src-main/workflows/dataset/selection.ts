import { Options } from "../../analysis/question/question.ts";
import { digest } from "../../common/digest.ts";
import { range } from "../../numerics/vectors.ts";
import type { Dataset } from "../../store/datasets.ts";
import { labelRecords, standingLabels } from "../../store/labels.ts";
import { getQuestion } from "../../store/questions.ts";
import type { RunInput } from "../../store/runs.ts";
import type { Workspace } from "../../store/workspace.ts";

/** A job's rows and labels, as they were when it began. Plain data, so that the job can be resumed from it. */
export interface Selection {
  dataset: Dataset;
  /** Where they are not all the dataset's. */
  rows?: number[];
  /** The question, its version, and the last record of labels that counts. */
  labels?: { questionId: number; version: number; upTo: number };
  /** The user's files, which no output may replace, or else the dataset's address. */
  origins: string[];
  /** This job imported it. */
  isNew: boolean;
}

export const rowsOf = ({ dataset, rows }: Selection): number[] => rows ?? range(dataset.rows);

/** All that decides its texts, splits and labels. */
export const keyOf = ({ dataset, rows, labels }: Selection): string => digest(dataset.key, rows, labels);

export const inputOf = ({ dataset, labels }: Selection): RunInput => ({
  datasetId: dataset.id,
  questionId: labels?.questionId ?? null,
});

/** Gives the name of a row's label: null where it has none, or no sure one. */
export function labelReader(workspace: Workspace, { dataset, labels }: Selection): (row: number) => string | null {
  if (!labels) return () => null;
  const { questionId, version, upTo } = labels;
  const options = new Options(getQuestion(workspace, questionId, version));
  const records = labelRecords(workspace, { datasetId: dataset.id, questionId }, 0, upTo);
  const standing = standingLabels(records, dataset.rows, options);
  return (row) => (standing[row] > 0 ? options.nameOf(standing[row]) : null);
}
