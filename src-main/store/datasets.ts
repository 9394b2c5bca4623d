import { randomUUID } from "node:crypto";
import { InputError } from "../common/errors.ts";
import type { Dialect } from "../formats/tables/table.ts";
import type { Workspace } from "./workspace.ts";

export interface Dataset {
  id: number;
  /** Digest of its files and of how they were read, until it is edited. */
  key: string;
  name: string;
  origin: string;
  rows: number;
  createdAt: string;
  /** The question whose labels it shows first. */
  questionId: number | null;
}

export interface DatasetAbout {
  /** The columns that were read. Absent in a dataset that an older Credence imported. */
  text?: string[];
  label?: string;
  dialect?: Dialect;
  /** Why its column of splits cannot be used, for the jobs that need one. */
  splitProblem?: string;
  /** The first row that it did not begin with. */
  addedFrom?: number;
  licence?: string;
  credit?: string;
}

export interface NewDataset extends Pick<Dataset, "key" | "name" | "origin"> {
  /** An unlisted one only holds a run's rows. */
  isListed?: boolean;
}

const WHOLE = `SELECT id, key, name, origin, row_count AS rows, created_at AS createdAt, question_id AS questionId
  FROM datasets WHERE row_count IS NOT NULL`;

export function listDatasets(workspace: Workspace): Dataset[] {
  return workspace.prepare<[], Dataset>(`${WHOLE} AND is_listed ORDER BY id`).all();
}

export function findDataset(workspace: Workspace, key: string): Dataset | undefined {
  return workspace.prepare<[string], Dataset>(`${WHOLE} AND key = ?`).get(key);
}

/** All that began as these files, edited or not, the newest first. */
export function datasetsFrom(workspace: Workspace, filesKey: string): Dataset[] {
  return workspace.prepare<[string], Dataset>(`${WHOLE} AND files_key = ? ORDER BY id DESC`).all(filesKey);
}

export function filesKeyOf(workspace: Workspace, id: number): string {
  return workspace.prepare("SELECT coalesce(files_key, key) FROM datasets WHERE id = ?").pluck().get(id) as string;
}

/** One that was removed is found too, while its rows stay for what points at them. */
export function getDataset(workspace: Workspace, id: number, clause = ""): Dataset {
  const dataset = workspace.prepare<[number], Dataset>(`${WHOLE} AND id = ? ${clause}`).get(id);
  if (!dataset) throw new InputError(`The workspace has no dataset ${id}. See "credence datasets list".`);
  return dataset;
}

export const getListedDataset = (workspace: Workspace, id: number): Dataset =>
  getDataset(workspace, id, "AND is_listed");

/** Starts an import, or joins one of the same files: it writes the same rows, so both can go on. */
export function beginDataset(workspace: Workspace, { key, name, origin, isListed = true }: NewDataset): number {
  const insert = `INSERT INTO datasets (key, files_key, name, origin, is_listed) VALUES (@key, @key, @name, @origin, @isListed)
    ON CONFLICT (key) DO UPDATE SET origin = excluded.origin RETURNING id`;
  return workspace
    .prepare(insert)
    .pluck()
    .get({ key, name, origin, isListed: Number(isListed) }) as number;
}

export function completeDataset(workspace: Workspace, id: number, rows: number): Dataset {
  workspace.prepare("UPDATE datasets SET row_count = ? WHERE id = ?").run(rows, id);
  return getDataset(workspace, id);
}

/** It no longer stands for its files, so reading those again must not find it. */
export function markEdited(workspace: Workspace, id: number): void {
  workspace.prepare("UPDATE datasets SET key = ? WHERE id = ?").run(randomUUID(), id);
}

export function setListed(workspace: Workspace, id: number, isListed: boolean): void {
  workspace
    .prepare("UPDATE datasets SET is_listed = @is WHERE id = @id AND is_listed != @is")
    .run({ id, is: Number(isListed) });
}

/** Takes back an import that never became whole. */
export function abandonDataset(workspace: Workspace, id: number): void {
  workspace.prepare("DELETE FROM datasets WHERE id = ? AND row_count IS NULL").run(id);
}

export function datasetAbout(workspace: Workspace, id: number): DatasetAbout {
  return JSON.parse(
    workspace.prepare("SELECT about FROM datasets WHERE id = ?").pluck().get(id) as string,
  ) as DatasetAbout;
}

export function addAbout(workspace: Workspace, id: number, about: DatasetAbout): void {
  workspace.prepare("UPDATE datasets SET about = json_patch(about, ?) WHERE id = ?").run(JSON.stringify(about), id);
}

export function showQuestionOf(workspace: Workspace, subject: { datasetId: number; questionId: number }): void {
  const update = `UPDATE datasets SET question_id = @questionId WHERE id = @datasetId
    AND EXISTS (SELECT 1 FROM label_columns WHERE dataset_id = @datasetId AND question_id = @questionId)`;
  workspace.prepare(update).run(subject);
}
