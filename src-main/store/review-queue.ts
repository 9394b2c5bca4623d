import type { Purpose } from "./labels.ts";
import type { Workspace } from "./workspace.ts";

export interface Queued {
  purpose: Purpose;
  position: number;
  /** The likeliest options. A check row has none. */
  suggestions: [option: number, probability: number][];
}

export function replaceQueue(workspace: Workspace, id: number, queue: Queued[]): void {
  workspace.prepare("DELETE FROM review_queue WHERE labelling_id = ?").run(id);
  const insert = workspace.prepare("INSERT INTO review_queue VALUES (?, ?, ?, ?, ?)");
  queue.forEach(({ purpose, position, suggestions }, place) =>
    insert.run(id, place, purpose, position, JSON.stringify(suggestions)),
  );
}

export function queuedRows(workspace: Workspace, id: number): Omit<Queued, "suggestions">[] {
  const query = "SELECT purpose, position FROM review_queue WHERE labelling_id = ? ORDER BY place";
  return workspace.prepare<[number], Queued>(query).all(id);
}

export function queuedSuggestions(workspace: Workspace, id: number, position: number): Queued["suggestions"] {
  const query = "SELECT suggestions FROM review_queue WHERE labelling_id = ? AND position = ?";
  return JSON.parse(
    workspace.prepare<number[], string>(query).pluck().get(id, position) ?? "[]",
  ) as Queued["suggestions"];
}

export function addSeenRows(workspace: Workspace, id: number, positions: number[]): void {
  workspace
    .prepare("INSERT OR IGNORE INTO seen_rows SELECT ?, value FROM json_each(?)")
    .run(id, JSON.stringify(positions));
}

export function seenRows(workspace: Workspace, id: number): number[] {
  return workspace.prepare<[number], number>("SELECT position FROM seen_rows WHERE labelling_id = ?").pluck().all(id);
}
