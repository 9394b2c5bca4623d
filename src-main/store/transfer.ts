import type { Question } from "../analysis/question/question.ts";
import { InputError } from "../common/errors.ts";
import { quote } from "../../src-shared/wording.ts";
import { addDatasetRows, datasetRows, flatRows, type NewDatasetRow } from "./dataset-rows.ts";
import {
  addAbout,
  beginDataset,
  completeDataset,
  datasetAbout,
  findDataset,
  getDataset,
  markEdited,
  type Dataset,
} from "./datasets.ts";
import { addLabels, labelRecords, type Subject } from "./labels.ts";
import { addQuestion, addVersion, definitionOf, findQuestion, getQuestion } from "./questions.ts";
import { readRunRows } from "./run-rows.ts";
import { getRun } from "./runs.ts";
import type { Workspace } from "./workspace.ts";

// Copies between two workspaces. Options' ids and rows' positions stay as they are, so stored labels need no translation.

/** Both workspaces have worked on the same thing, in ways that cannot be joined. */
export function diverged(what: string): InputError {
  return new InputError(
    `${what} has been changed both here and in that file, so the two cannot be joined, and nothing was taken in. Open the file with --workspace, write its table with "labellings export", and give that to label here.`,
  );
}

/** One side's versions must be the first of the other's. */
export function copyQuestion(from: Workspace, to: Workspace, id: number): Question {
  const theirs = getQuestion(from, id);
  let ours = findQuestion(to, { uid: theirs.uid }) ?? addQuestion(to, theirs, definitionOf(getQuestion(from, id, 1)));
  const shared = Math.min(ours.version, theirs.version);
  const [own, other] = [getQuestion(to, ours.id, shared), getQuestion(from, id, shared)].map((each) =>
    JSON.stringify(definitionOf(each)),
  );
  if (own !== other) throw diverged(`The question ${quote(ours.name)}`);
  while (ours.version < theirs.version) ours = addVersion(to, ours, getQuestion(from, id, ours.version + 1));
  return ours;
}

/** A dataset of these rows, unless the workspace has it already. */
export function storeDataset(to: Workspace, { key, name, origin }: Dataset, rows: NewDatasetRow[]): Dataset {
  const known = findDataset(to, key);
  if (known) return known;
  const id = beginDataset(to, { key, name, origin });
  addDatasetRows(to, id, 0, flatRows(rows));
  return completeDataset(to, id, rows.length);
}

/** Into `known`, where an earlier copy is there. One side's rows must be the first of the other's. */
export function copyDataset(from: Workspace, to: Workspace, id: number, known?: number): number {
  const rows = datasetRows(from, id).toArray();
  const target = known === undefined ? storeDataset(to, getDataset(from, id), rows) : getDataset(to, known);
  if (datasetRows(to, target.id).some(({ text, position }) => position < rows.length && text !== rows[position].text))
    throw diverged(`The dataset ${quote(target.name)}`);
  if (target.rows < rows.length) {
    addDatasetRows(to, target.id, target.rows, flatRows(rows.slice(target.rows)));
    completeDataset(to, target.id, rows.length);
    markEdited(to, target.id);
  }
  addAbout(to, target.id, { ...datasetAbout(from, id), ...datasetAbout(to, target.id) });
  return target.id;
}

/** The records that the other side lacks, with their authors and times. Gives each record's id there, by its id here. */
export function copyLabels(from: Workspace, source: Subject, to: Workspace, target: Subject): Map<number, number> {
  const there = new Map(labelRecords(to, target).map(({ uid, id }) => [uid, id]));
  return new Map(
    labelRecords(from, source).map((record) => [record.id, there.get(record.uid) ?? addLabels(to, target, record)]),
  );
}

/** A finished run's scores. `place` gives where each of its rows stands on the other side, if it does. */
export function copyRun(
  from: Workspace,
  to: Workspace,
  id: number,
  questionId: number,
  place: (row: { datasetId: number; datasetRow: number; text: string }) => [dataset: number, row: number] | undefined,
): number {
  type Stored = Record<string, unknown>;
  const insert = (table: string, row: Stored) =>
    to
      .prepare(
        `INSERT OR IGNORE INTO ${table} (${Object.keys(row).join()}) VALUES (${Object.keys(row)
          .map((name) => `@${name}`)
          .join()})`,
      )
      .run(row);
  const run = from.prepare<[number], Stored>("SELECT * FROM runs WHERE id = ?").get(id) as Stored;
  const key = `copy of ${(run.key as string).replace(/^copy of /, "")}`;
  const known = to
    .prepare<string[], number>("SELECT id FROM runs WHERE key IN (?, ?)")
    .pluck()
    .get(key, key.slice("copy of ".length));
  if (known !== undefined) return known;
  const runId = Number(insert("runs", { ...run, id: null, key }).lastInsertRowid);
  const stored = from.prepare<[number], Stored>("SELECT * FROM run_rows WHERE run_id = ? ORDER BY position").all(id);
  const scores = from.prepare<number[], Stored>("SELECT * FROM scores WHERE run_id = ? AND position = ?");
  let position = 0;
  for (const row of readRunRows(from, id, 0, getRun(from, id).rows)) {
    const [dataset, datasetRow] = place(row) ?? [];
    if (dataset === undefined) continue;
    insert("run_inputs", { run_id: runId, dataset_id: dataset, question_id: questionId });
    insert("run_rows", {
      ...stored[row.position],
      run_id: runId,
      position,
      dataset_id: dataset,
      dataset_row: datasetRow,
    });
    for (const score of scores.all(id, row.position)) insert("scores", { ...score, run_id: runId, position });
    position++;
  }
  to.prepare("UPDATE runs SET row_count = ?, provenance = json_remove(provenance, '$.question') WHERE id = ?").run(
    position,
    runId,
  );
  return runId;
}
