import { randomUUID } from "node:crypto";
import { atomically, type Workspace } from "./workspace.ts";

export interface Change {
  column: "label" | "split";
  positions: number[];
  before: (string | null)[];
  after: (string | null)[];
}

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

/** Sets a column in these rows, and keeps what they held. */
export function applyEdit(
  workspace: Workspace,
  id: number,
  description: string,
  { column, positions, after }: Omit<Change, "before">,
  undoes?: number,
): void {
  const select = workspace
    .prepare<number[], string | null>(`SELECT ${column} FROM dataset_rows WHERE dataset_id = ? AND position = ?`)
    .pluck();
  const update = workspace.prepare(`UPDATE dataset_rows SET ${column} = ? WHERE dataset_id = ? AND position = ?`);
  atomically(workspace, () => {
    const before = positions.map((position) => select.get(id, position) ?? null);
    positions.forEach((position, index) => before[index] === after[index] || update.run(after[index], id, position));
    const change = JSON.stringify({ column, positions, before, after } satisfies Change);
    workspace
      .prepare("INSERT INTO dataset_edits VALUES (NULL, ?, ?, ?, ?)")
      .run(id, undoes ?? null, description, change);
    // It no longer stands for its files, so reading those again must not find it.
    workspace.prepare("UPDATE datasets SET key = ? WHERE id = ?").run(randomUUID(), id);
  });
}

export function undoEdit(workspace: Workspace, id: number): void {
  atomically(workspace, () => {
    const edit = lastEdit(workspace, id);
    if (!edit) return;
    const [{ column, positions, before }] = changesSince(workspace, id, edit.id - 1);
    applyEdit(workspace, id, `Undo: ${edit.description}`, { column, positions, after: before }, edit.id);
  });
}
