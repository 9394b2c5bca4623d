import { isDeepStrictEqual } from "node:util";
import type { Question } from "../analysis/question/question.ts";
import { addDatasetRows, appendRows, datasetRows, datasetTexts, flatRows, type DatasetRow } from "./dataset-rows.ts";
import { addAbout, beginDataset, completeDataset, datasetAbout, findDataset, getDataset } from "./datasets.ts";
import { addLabels, labelRecords, type Subject } from "./labels.ts";
import { addQuestion, addVersion, definitionOf, findQuestion, getQuestion } from "./questions.ts";
import { readRunRows } from "./run-rows.ts";
import { getRun } from "./runs.ts";
import type { Workspace } from "./workspace.ts";

// Copies between two workspaces. In a first copy, options' ids and rows' positions stay as they are.

/** How many options have the same ids in two copies of a question. Infinity where one's versions are the first of the other's. */
export function sharedOptions(from: Workspace, theirs: Question, to: Workspace, ours: Question): number {
  const last = theirs.uid === ours.uid ? Math.min(ours.version, theirs.version) : 0;
  for (let version = last; version > 0; version--) {
    const [own, other] = [getQuestion(to, ours.id, version), getQuestion(from, theirs.id, version)].map(definitionOf);
    if (isDeepStrictEqual(own, other)) return version === last ? Infinity : own.options.length;
  }
  return 0;
}

/** Adds the versions that the question with this uid lacks, or all of them. */
export function copyQuestion(from: Workspace, theirs: Question, to: Workspace, uid: string): Question {
  const versionOf = (version: number) => definitionOf(getQuestion(from, theirs.id, version));
  let ours = findQuestion(to, { uid }) ?? addQuestion(to, { ...theirs, uid }, versionOf(1));
  while (ours.version < theirs.version) ours = addVersion(to, ours, versionOf(ours.version + 1));
  return ours;
}

/** Unless the workspace has it already. */
export function copyDataset(from: Workspace, to: Workspace, id: number): number {
  const { key, name, origin, rows } = getDataset(from, id);
  const known = findDataset(to, key)?.id;
  const copy = known ?? beginDataset(to, { key, name, origin });
  if (known === undefined) {
    addDatasetRows(to, copy, 0, flatRows(datasetRows(from, id).toArray()));
    completeDataset(to, copy, rows);
  }
  addAbout(to, copy, { ...datasetAbout(from, id), ...datasetAbout(to, copy) });
  return copy;
}

/** Two copies of a dataset differ only in the rows added to each. Appends theirs, and gives where all of them stand. */
export function joinRows(from: Workspace, source: number, to: Workspace, target: number): number[] {
  const [theirs, ours] = [datasetRows(from, source).toArray(), datasetTexts(to, target)];
  const differs = theirs.findIndex(({ text }, row) => text !== ours[row]);
  const shared = differs < 0 ? theirs.length : differs;
  const later = Map.groupBy(ours.keys().drop(shared), (row) => ours[row]);
  const added: DatasetRow[] = [];
  const places = theirs.map((row, at) =>
    at < shared ? at : (later.get(row.text)?.shift() ?? ours.length + added.push(row) - 1),
  );
  appendRows(to, target, added);
  return places;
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
