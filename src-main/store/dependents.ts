import { randomUUID } from "node:crypto";
import type { Workspace } from "./workspace.ts";

export interface Dependent {
  kind: "dataset" | "labelling" | "run" | "job";
  id: number;
  name: string;
}

const UNFINISHED_JOBS = "jobs, json_each(pinned, '$.datasets') AS used WHERE state != 'done'";

export function datasetDependents(workspace: Workspace, id: number): Dependent[] {
  const query = `SELECT 'labelling' AS kind, id, name FROM labellings WHERE dataset_id = @id
    UNION ALL SELECT 'run', id, name FROM runs JOIN run_inputs ON id = run_id WHERE dataset_id = @id AND row_count IS NOT NULL
    UNION ALL SELECT DISTINCT 'job', jobs.id, kind FROM ${UNFINISHED_JOBS} AND used.value = @id`;
  return workspace.prepare<object, Dependent>(query).all({ id });
}

export function questionDependents(workspace: Workspace, id: number): Dependent[] {
  const query = `SELECT 'dataset' AS kind, id, datasets.name FROM datasets JOIN label_columns ON id = dataset_id
      WHERE label_columns.question_id = @id AND is_listed
    UNION ALL SELECT 'labelling', id, name FROM labellings WHERE question_id = @id
    UNION ALL SELECT 'run', id, name FROM runs WHERE provenance ->> '$.question.id' = @id`;
  return workspace.prepare<object, Dependent>(query).all({ id });
}

/** Deletes what was removed earlier and has stayed only for the sake of something that is now gone too. */
export function deleteUnneeded(workspace: Workspace): void {
  const idle = `SELECT id FROM datasets WHERE NOT is_listed AND row_count IS NOT NULL
    AND id NOT IN (SELECT dataset_id FROM labellings) AND id NOT IN (SELECT used.value FROM ${UNFINISHED_JOBS})`;
  // A run needs its rows' texts, but has its own right answers.
  workspace
    .prepare(
      `UPDATE datasets SET key = ? || id, files_key = NULL, question_id = NULL WHERE question_id IS NOT NULL AND id IN (${idle})`,
    )
    .run(randomUUID());
  workspace.exec(`DELETE FROM labels WHERE dataset_id IN (${idle});
    DELETE FROM label_columns WHERE dataset_id IN (${idle});
    DELETE FROM datasets WHERE id IN (${idle}) AND id NOT IN (SELECT dataset_id FROM run_inputs);
    DELETE FROM questions WHERE NOT (is_listed AND is_named) AND id NOT IN (SELECT question_id FROM label_columns)`);
}
