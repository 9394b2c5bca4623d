import { NO_LABEL, type Options } from "../analysis/question/question.ts";
import type { Workspace } from "./workspace.ts";

export const PURPOSES = ["train", "check", "review"] as const;

/** Why Credence put a row before a person. */
export type Purpose = (typeof PURPOSES)[number];

/** What labels, runs and audits are about. */
export interface Subject {
  datasetId: number;
  questionId: number;
}

/** Labels that were given together. */
export interface NewLabels {
  /** Null where nobody said, as for labels that came with a file. */
  author: string | null;
  /** The file that brought them. */
  source: string | null;
  /** `own` rows were the person's choice. */
  chosen: Purpose | "own";
  /** They were given with any earlier label in view, and so are no second opinion. */
  isCorrection: boolean;
  /** Null for every row in order. */
  rows: number[] | null;
  /** NO_LABEL takes a row's label back. */
  options: number[];
}

export interface LabelRecord extends NewLabels {
  id: number;
  uid: string;
  at: string;
}

const ABOUT = "question_id = @questionId AND dataset_id = @datasetId";

export function addLabels(
  workspace: Workspace,
  { datasetId, questionId }: Subject,
  labels: NewLabels & Partial<LabelRecord>,
): number {
  const insert = `INSERT INTO labels VALUES (NULL, coalesce(@uid, lower(hex(randomblob(8)))), @datasetId, @questionId, @author,
    @source, @chosen, @isCorrection, coalesce(@at, strftime('%Y-%m-%dT%H:%M:%SZ')), @rows, @options) RETURNING id`;
  const { rows, options, isCorrection } = labels;
  const stored = {
    isCorrection: Number(isCorrection),
    rows: rows && JSON.stringify(rows),
    options: JSON.stringify(options),
  };
  return workspace
    .prepare(insert)
    .pluck()
    .get({ uid: null, at: null, datasetId, questionId, ...labels, ...stored }) as number;
}

/** The oldest first, from after one id up to another. */
export function labelRecords(workspace: Workspace, subject: Subject, after = 0, upTo = Infinity): LabelRecord[] {
  const query = `SELECT id, uid, author, source, chosen, is_correction AS isCorrection, created_at AS at, rows, options
    FROM labels WHERE ${ABOUT} AND id > @after AND id <= @upTo ORDER BY id`;
  return workspace
    .prepare<object, Omit<LabelRecord, "rows" | "options"> & { rows: string | null; options: string }>(query)
    .all({ ...subject, after, upTo })
    .map((record) => ({
      ...record,
      isCorrection: Boolean(record.isCorrection),
      rows: JSON.parse(record.rows ?? "null") as number[] | null,
      options: JSON.parse(record.options) as number[],
    }));
}

export function lastLabelsId(workspace: Workspace, subject: Subject): number {
  return workspace.prepare(`SELECT coalesce(max(id), 0) FROM labels WHERE ${ABOUT}`).pluck().get(subject) as number;
}

/** Visits each label in the order in which they were given. */
export function eachLabel(
  records: LabelRecord[],
  visit: (row: number, label: number, record: LabelRecord) => void,
): void {
  for (const record of records) {
    const { rows, options } = record;
    for (let at = 0; at < options.length; at++)
      if (rows || options[at] !== NO_LABEL) visit(rows ? rows[at] : at, options[at], record);
  }
}

/** Each row's last label, after any merges. */
export function standingLabels(records: LabelRecord[], rows: number, options: Options): Int32Array {
  const labels = new Int32Array(rows);
  eachLabel(records, (row, label) => (labels[row] = options.current(label)));
  return labels;
}

/** The datasets that have labels for a question. */
export function labelledDatasets(workspace: Workspace, questionId: number): number[] {
  const query = "SELECT DISTINCT dataset_id FROM labels WHERE question_id = ? ORDER BY dataset_id";
  return workspace.prepare<[number], number>(query).pluck().all(questionId);
}

/** A column of a dataset's file that answers a question. The file need not have had it. */
export interface LabelColumn extends Subject {
  name: string;
  /** The question's first version was made from this column alone. */
  isOwn: boolean;
  /** The record of what the column held, or 0. */
  labelsId: number;
}

export function labelColumns(workspace: Workspace, datasetId: number): LabelColumn[] {
  const query = `SELECT dataset_id AS datasetId, question_id AS questionId, name, is_own AS isOwn, labels_id AS labelsId
    FROM label_columns WHERE dataset_id = ? ORDER BY rowid`;
  return workspace
    .prepare<[number], LabelColumn>(query)
    .all(datasetId)
    .map((column) => ({ ...column, isOwn: Boolean(column.isOwn) }));
}

export function addLabelColumn(workspace: Workspace, column: LabelColumn): LabelColumn {
  workspace
    .prepare("INSERT INTO label_columns VALUES (@datasetId, @questionId, @name, @isOwn, @labelsId)")
    .run({ ...column, isOwn: Number(column.isOwn) });
  workspace
    .prepare("UPDATE datasets SET question_id = coalesce(question_id, ?) WHERE id = ?")
    .run(column.questionId, column.datasetId);
  return column;
}
