import type { Workspace } from "./workspace.ts";

export const PURPOSES = ["train", "check", "review"] as const;

export type Purpose = (typeof PURPOSES)[number];

export interface Queued {
  purpose: Purpose;
  text: number;
  /** The likeliest labels. A check row has none. */
  suggestions: [label: string, probability: number][];
}

const LATEST = "SELECT max(id) FROM answers WHERE labelling_id = @id GROUP BY text_number";
const IS_OPEN = `labelling_id = @id AND (SELECT label FROM answers
  WHERE labelling_id = @id AND text_number = review_queue.text_number ORDER BY id DESC LIMIT 1) IS NULL`;

export function currentAnswers(workspace: Workspace, id: number): Map<number, string> {
  const query = `SELECT text_number, label FROM answers WHERE id IN (${LATEST}) AND label IS NOT NULL`;
  return new Map(workspace.prepare<object, [number, string]>(query).raw().all({ id }));
}

/** A null label takes the text's answer back. */
export function addAnswer(
  workspace: Workspace,
  id: number,
  text: number,
  label: string | null,
  origin: Purpose | "table",
): void {
  workspace
    .prepare("INSERT INTO answers (labelling_id, text_number, label, origin) VALUES (?, ?, ?, ?)")
    .run(id, text, label, origin);
}

/** The newest answer from the window that still stands. */
export function lastAnswer(
  workspace: Workspace,
  id: number,
): { text: number; label: string; purpose: Purpose } | undefined {
  const query = `SELECT text_number AS text, label, origin AS purpose FROM answers AS own
    WHERE labelling_id = @id AND label IS NOT NULL AND origin != 'table'
      AND NOT EXISTS (SELECT 1 FROM answers WHERE labelling_id = @id AND text_number = own.text_number AND id > own.id)
    ORDER BY id DESC LIMIT 1`;
  return workspace.prepare<object, { text: number; label: string; purpose: Purpose }>(query).get({ id });
}

export function replaceQueue(workspace: Workspace, id: number, queue: Queued[]): void {
  workspace.prepare("DELETE FROM review_queue WHERE labelling_id = ?").run(id);
  const insert = workspace.prepare("INSERT INTO review_queue VALUES (?, ?, ?, ?, ?)");
  queue.forEach(({ purpose, text, suggestions }, place) =>
    insert.run(id, purpose, place, text, JSON.stringify(suggestions)),
  );
}

/** The first unanswered text of each purpose, and how many wait there. */
export function queueHeads(workspace: Workspace, id: number): (Queued & { waiting: number })[] {
  // Beside min(), SQLite takes the other columns from the row that has it.
  const query = `SELECT purpose, min(place), text_number AS text, suggestions, count(*) AS waiting FROM review_queue WHERE ${IS_OPEN} GROUP BY purpose`;
  return workspace
    .prepare<object, Omit<Queued, "suggestions"> & { suggestions: string; waiting: number }>(query)
    .all({ id })
    .map(({ purpose, text, waiting, suggestions }) => ({
      purpose,
      text,
      waiting,
      suggestions: JSON.parse(suggestions) as Queued["suggestions"],
    }));
}

export function queuedSuggestions(workspace: Workspace, id: number, text: number): Queued["suggestions"] {
  const query = "SELECT suggestions FROM review_queue WHERE labelling_id = ? AND text_number = ?";
  return JSON.parse(workspace.prepare<number[], string>(query).pluck().get(id, text) ?? "[]") as Queued["suggestions"];
}

export function textNumbered(workspace: Workspace, id: number, number: number): string | undefined {
  return workspace
    .prepare<number[], string>("SELECT text FROM labelling_texts WHERE labelling_id = ? AND number = ?")
    .pluck()
    .get(id, number);
}
