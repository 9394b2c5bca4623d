import type { Draw } from "../analysis/policy/draw.ts";
import type { LabellingSettings, LabellingSummary, Look } from "../analysis/policy/labelling.ts";
import { Sheet, type RowDecision, type SheetRow } from "../analysis/policy/sheet.ts";
import { InputError } from "../common/errors.ts";
import type { SheetForm } from "../formats/labelling/sheet-file.ts";
import type { Fields } from "../formats/tables/table.ts";
import { currentAnswers } from "./answers.ts";
import type { Workspace } from "./workspace.ts";

export interface Labelling {
  id: number;
  name: string;
  origin: string;
  form: SheetForm;
  settings: LabellingSettings;
  version: number;
  summary: LabellingSummary | null;
}

export interface LabellingEntry {
  id: number;
  name: string;
  version: number;
  rows: number;
  accepted: number;
  check: number;
}

export type NewLabelling = Pick<Labelling, "name" | "origin" | "form" | "settings"> & { textCount: number };

export interface StoredRow extends SheetRow {
  fields: Fields;
}

const PAGE = 1000;
const COLUMNS = "id, name, origin, form, settings, version, summary";

type Stored = Record<keyof Labelling, string>;

const parsed = (stored: Stored) =>
  ({
    ...stored,
    ...Object.fromEntries((["form", "settings", "summary"] as const).map((name) => [name, JSON.parse(stored[name])])),
  }) as unknown as Labelling;

export function listLabellings(workspace: Workspace): LabellingEntry[] {
  const query = `SELECT id, name, version, summary ->> 'rows' AS rows, summary ->> 'accepted' AS accepted, summary ->> 'check' AS "check"
    FROM labellings WHERE summary IS NOT NULL ORDER BY id DESC`;
  return workspace.prepare<[], LabellingEntry>(query).all();
}

export function getLabelling(workspace: Workspace, id: number): Labelling {
  const stored = workspace.prepare<[number], Stored>(`SELECT ${COLUMNS} FROM labellings WHERE id = ?`).get(id);
  if (!stored) throw new InputError(`The workspace has no labelling ${id}. See "credence labellings list".`);
  return parsed(stored);
}

export function labellingsSized(workspace: Workspace, fewestTexts: number, mostTexts: number): Labelling[] {
  const query = `SELECT ${COLUMNS} FROM labellings WHERE text_count BETWEEN ? AND ? ORDER BY id DESC`;
  return workspace.prepare<number[], Stored>(query).all(fewestTexts, mostTexts).map(parsed);
}

export function labellingTexts(workspace: Workspace, id: number): string[] {
  return workspace
    .prepare<[number], string>("SELECT text FROM labelling_texts WHERE labelling_id = ? ORDER BY number")
    .pluck()
    .all(id);
}

export function pickedTexts(workspace: Workspace, id: number): Set<number> {
  return new Set(
    workspace
      .prepare<[number], number>("SELECT number FROM labelling_texts WHERE labelling_id = ? AND picked")
      .pluck()
      .all(id),
  );
}

export function readSheet(workspace: Workspace, id: number): Sheet {
  const query = "SELECT text_number AS text, label, mark FROM labelling_rows WHERE labelling_id = ? ORDER BY position";
  const rows = workspace.prepare<[number], SheetRow>(query).all(id);
  return new Sheet(labellingTexts(workspace, id), rows, currentAnswers(workspace, id), pickedTexts(workspace, id));
}

export function readDraw(workspace: Workspace, id: number): Draw | undefined {
  const draw = workspace.prepare<[number], string | null>("SELECT draw FROM labellings WHERE id = ?").pluck().get(id);
  return draw ? (JSON.parse(draw) as Draw) : undefined;
}

export function readLooks(workspace: Workspace, id: number): Look[] {
  const looks = workspace
    .prepare<[number], string>("SELECT look FROM looks WHERE labelling_id = ? ORDER BY id")
    .pluck()
    .all(id);
  return looks.map((look) => JSON.parse(look) as Look);
}

export function* labellingFields(workspace: Workspace, id: number): Generator<Fields> {
  const query = `SELECT fields FROM labelling_rows WHERE labelling_id = ? AND position >= ? ORDER BY position LIMIT ${PAGE}`;
  const select = workspace.prepare<number[], string>(query).pluck();
  for (let from = 0, page; (page = select.all(id, from)).length > 0; from += PAGE) {
    for (const stored of page) {
      const [fields, dates] = JSON.parse(stored) as [Fields, string[]];
      for (const column of dates) fields[column] = new Date(fields[column] as string);
      yield fields;
    }
  }
}

/** Takes in a file: a new labelling, or the next state of one. `texts` are all that it has had, by number. */
export function storeSheet(
  workspace: Workspace,
  known: number | undefined,
  labelling: NewLabelling,
  texts: string[],
  rows: StoredRow[],
  draw: Draw | undefined,
): number {
  const upsert = `INSERT INTO labellings (id, name, origin, form, settings, text_count, draw) VALUES (?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (id) DO UPDATE SET origin = excluded.origin, form = excluded.form, settings = excluded.settings,
      text_count = excluded.text_count, draw = excluded.draw, version = version + 1 RETURNING id`;
  const { name, origin, form, settings, textCount } = labelling;
  const values = [
    known ?? null,
    name,
    origin,
    JSON.stringify(form),
    JSON.stringify(settings),
    textCount,
    draw ? JSON.stringify(draw) : null,
  ];
  const id = workspace
    .prepare(upsert)
    .pluck()
    .get(...values) as number;
  const addText = workspace.prepare(
    "INSERT OR IGNORE INTO labelling_texts (labelling_id, number, text) VALUES (?, ?, ?)",
  );
  texts.forEach((text, number) => addText.run(id, number, text));
  if (!draw) workspace.prepare("UPDATE labelling_texts SET picked = 0 WHERE labelling_id = ? AND picked").run(id);
  workspace.prepare("DELETE FROM labelling_rows WHERE labelling_id = ?").run(id);
  const addRow = workspace.prepare("INSERT INTO labelling_rows VALUES (?, ?, ?, ?, ?, ?)");
  rows.forEach(({ text, label, mark, fields }, position) => {
    const dates = Object.keys(fields).filter((column) => fields[column] instanceof Date);
    addRow.run(id, position, text, label, mark, JSON.stringify([fields, dates]));
  });
  return id;
}

export interface Step {
  draw: Draw;
  settings: LabellingSettings;
  picked?: number[];
  look?: Look;
  summary?: LabellingSummary;
}

/** Saves what was worked out from this version of the labelling, and refuses if there is a newer one. */
export function saveStep(
  workspace: Workspace,
  { id, version }: Labelling,
  { draw, settings, picked = [], look, summary }: Step,
): void {
  const update =
    "UPDATE labellings SET draw = ?, settings = ?, summary = coalesce(?, summary), version = version + 1 WHERE id = ? AND version = ?";
  if (
    workspace
      .prepare(update)
      .run(JSON.stringify(draw), JSON.stringify(settings), summary ? JSON.stringify(summary) : null, id, version)
      .changes === 0
  )
    throw new Error(`Labelling ${id} was changed by something else meanwhile. No label is lost: try again.`);
  const pick = workspace.prepare("UPDATE labelling_texts SET picked = 1 WHERE labelling_id = ? AND number = ?");
  for (const text of picked) pick.run(id, text);
  if (look) workspace.prepare("INSERT INTO looks (labelling_id, look) VALUES (?, ?)").run(id, JSON.stringify(look));
}

export type StoredOutcome = [decision: RowDecision, predicted: string | null, confidence: number | null];

export function saveOutcomes(workspace: Workspace, id: number, outcomes: StoredOutcome[]): void {
  workspace.prepare("UPDATE labellings SET outcomes = ? WHERE id = ?").run(JSON.stringify(outcomes), id);
}

export function readOutcomes(workspace: Workspace, id: number): StoredOutcome[] {
  return JSON.parse(
    workspace.prepare<[number], string | null>("SELECT outcomes FROM labellings WHERE id = ?").pluck().get(id) ?? "[]",
  ) as StoredOutcome[];
}

export function rowText(workspace: Workspace, id: number, position: number): string {
  const query = `SELECT text FROM labelling_rows JOIN labelling_texts USING (labelling_id)
    WHERE labelling_id = ? AND position = ? AND number = text_number`;
  return workspace.prepare<number[], string>(query).pluck().get(id, position) ?? "";
}

export function removeLabelling(workspace: Workspace, id: number): void {
  workspace.prepare("DELETE FROM labellings WHERE id = ?").run(id);
}
