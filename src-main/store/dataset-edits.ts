import type { Option } from "../analysis/question/question.ts";
import type { Split } from "../common/splits.ts";
import { markEdited } from "./datasets.ts";
import type { Workspace } from "./workspace.ts";

/** What an edit in a dataset's page did, which is enough to undo it. */
export type Change =
  | { column: "split"; positions: number[]; before: (Split | null)[]; after: (Split | null)[] }
  | { column: "label"; questionId: number; positions: number[]; before: (string | null)[] }
  | { column: "class"; questionId: number; before: Option[] };

export interface Edit {
  id: number;
  description: string;
}

/** The newest edit that has not been undone. */
export function lastEdit(workspace: Workspace, id: number): Edit | undefined {
  const query = `SELECT id, description FROM dataset_edits WHERE dataset_id = @id AND undoes IS NULL
    AND id NOT IN (SELECT undoes FROM dataset_edits WHERE dataset_id = @id AND undoes IS NOT NULL) ORDER BY id DESC LIMIT 1`;
  return workspace.prepare<object, Edit>(query).get({ id });
}

export function changesSince(workspace: Workspace, id: number, editId: number): (Change & { id: number })[] {
  return workspace
    .prepare<number[], { id: number; change: string }>(
      "SELECT id, change FROM dataset_edits WHERE dataset_id = ? AND id > ? ORDER BY id",
    )
    .all(id, editId)
    .map(({ id, change }) => ({ id, ...(JSON.parse(change) as Change) }));
}

export function newestEditId(workspace: Workspace, id: number): number {
  return workspace
    .prepare("SELECT coalesce(max(id), 0) FROM dataset_edits WHERE dataset_id = ?")
    .pluck()
    .get(id) as number;
}

export function addEdit(workspace: Workspace, id: number, description: string, change: Change, undoes?: number): void {
  workspace
    .prepare("INSERT INTO dataset_edits VALUES (NULL, ?, ?, ?, ?)")
    .run(id, undoes ?? null, description, JSON.stringify(change));
  markEdited(workspace, id);
}

export function setSplits(workspace: Workspace, id: number, positions: number[], after: (Split | null)[]): Change {
  const where = "WHERE dataset_id = ? AND position = ?";
  const select = workspace.prepare<number[], Split | null>(`SELECT split FROM dataset_rows ${where}`).pluck();
  const update = workspace.prepare(`UPDATE dataset_rows SET split = ? ${where}`);
  const before = positions.map((position) => select.get(id, position) ?? null);
  positions.forEach((position, index) => before[index] === after[index] || update.run(after[index], id, position));
  return { column: "split", positions, before, after };
}
