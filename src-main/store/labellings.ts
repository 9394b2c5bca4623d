import type { Audit } from "../analysis/audit/audit.ts";
import type { FrozenPredictions, LabellingSettings, LabellingSummary, PredictorState } from "../analysis/labelling.ts";
import type { Policy } from "../analysis/policy/policy.ts";
import { InputError } from "../common/errors.ts";
import type { SheetForm } from "../formats/labelling/sheet-file.ts";
import type { Subject } from "./labels.ts";
import type { Workspace } from "./workspace.ts";

/** The work of finishing one dataset under one question. */
export interface Labelling extends Subject {
  id: number;
  /** The start of each of its `credence_id`s. */
  uid: string;
  name: string;
  /** Digest of the rows that it began with, where those were not all the dataset's. */
  scope: string;
  origin: string;
  settings: LabellingSettings;
  revision: number;
}

/** The table as the person last had it. */
export interface Layout {
  form: SheetForm;
  /** The dataset's rows that it has, in its order. */
  rows: number[];
  /** Where a row's cells differ from the dataset's: those that do, packed. */
  cells: [row: number, changed: string][];
  /** Rows that it had, and that a returned file left out. */
  dropped?: number[];
  /** Rows that came with a returned file, each with that file's path. */
  added?: [row: number, path: string][];
}

interface Parts {
  audits: Audit<FrozenPredictions>;
  predictors: PredictorState;
  layouts: Layout;
  /** Its own copy, so that the saved one can be removed. */
  used_policies: Policy;
}

export interface LabellingEntry extends Subject {
  id: number;
  name: string;
  question: string;
  /** Changes with each step, label and edit of the question. */
  version: string;
  /** Whether the counts are of that version. */
  isCurrent: boolean;
  rows: number;
  accepted: number;
  check: number;
}

const COLUMNS = `id, uid, name, dataset_id AS datasetId, question_id AS questionId, scope, origin, settings, revision`;

const VERSION = `revision || ' ' || (SELECT name || ' ' || version FROM questions WHERE id = own.question_id) || ' '
  || (SELECT coalesce(max(id), 0) FROM labels WHERE question_id = own.question_id AND dataset_id = own.dataset_id)`;

function selectLabellings(workspace: Workspace, clause: string, ...values: unknown[]): Labelling[] {
  return workspace
    .prepare<unknown[], Omit<Labelling, "settings"> & { settings: string }>(
      `SELECT ${COLUMNS} FROM labellings ${clause}`,
    )
    .all(...values)
    .map((stored) => ({ ...stored, settings: JSON.parse(stored.settings) as LabellingSettings }));
}

export function listLabellings(workspace: Workspace): LabellingEntry[] {
  const query = `SELECT id, name, dataset_id AS datasetId, question_id AS questionId,
      (SELECT name FROM questions WHERE id = own.question_id) AS question, ${VERSION} AS version, summary_stamp AS stamp,
      summary ->> 'rows' AS rows, summary ->> 'accepted' AS accepted, summary ->> 'check' AS "check"
    FROM labellings AS own WHERE summary IS NOT NULL ORDER BY id DESC`;
  return workspace
    .prepare<[], LabellingEntry & { stamp: string | null }>(query)
    .all()
    .map(({ stamp, ...entry }) => ({ ...entry, isCurrent: stamp === entry.version }));
}

export function getLabelling(workspace: Workspace, id: number): Labelling {
  const labelling = selectLabellings(workspace, "WHERE id = ?", id).at(0);
  if (!labelling) throw new InputError(`The workspace has no labelling ${id}. See "credence labellings list".`);
  return labelling;
}

export function findLabelling(workspace: Workspace, uid: string): Labelling | undefined {
  return selectLabellings(workspace, "WHERE uid = ?", uid).at(0);
}

/** The newest first. */
export function allLabellings(workspace: Workspace): Labelling[] {
  return selectLabellings(workspace, "ORDER BY id DESC");
}

export function addLabelling(workspace: Workspace, labelling: Omit<Labelling, "id" | "revision">): Labelling {
  const insert = `INSERT INTO labellings (uid, name, dataset_id, question_id, scope, origin, settings)
    VALUES (@uid, @name, @datasetId, @questionId, @scope, @origin, @settings) RETURNING id`;
  const stored = { ...labelling, settings: JSON.stringify(labelling.settings) };
  return getLabelling(workspace, workspace.prepare(insert).pluck().get(stored) as number);
}

/** Counts a step, so that work which began before it can tell. */
export function updateLabelling(workspace: Workspace, { id, origin, settings }: Labelling): void {
  workspace
    .prepare("UPDATE labellings SET origin = ?, settings = ?, revision = revision + 1 WHERE id = ?")
    .run(origin, JSON.stringify(settings), id);
}

export function readPart<Name extends keyof Parts>(
  workspace: Workspace,
  id: number,
  name: Name,
): Parts[Name] | undefined {
  const state = workspace.prepare<[number], string>(`SELECT state FROM ${name} WHERE labelling_id = ?`).pluck().get(id);
  return state === undefined ? undefined : (JSON.parse(state) as Parts[Name]);
}

export function savePart<Name extends keyof Parts>(
  workspace: Workspace,
  id: number,
  name: Name,
  state: Parts[Name] | undefined,
): void {
  if (state) workspace.prepare(`REPLACE INTO ${name} VALUES (?, ?)`).run(id, JSON.stringify(state));
  else workspace.prepare(`DELETE FROM ${name} WHERE labelling_id = ?`).run(id);
}

export function versionOf(workspace: Workspace, id: number): string {
  return workspace.prepare(`SELECT ${VERSION} FROM labellings AS own WHERE id = ?`).pluck().get(id) as string;
}

export function readSummary(workspace: Workspace, id: number): { summary?: LabellingSummary; isCurrent: boolean } {
  const query = `SELECT summary, summary_stamp IS ${VERSION} FROM labellings AS own WHERE id = ?`;
  const [summary, isCurrent] = workspace.prepare<[number], [string | null, number]>(query).raw().get(id) ?? [];
  return { summary: summary ? (JSON.parse(summary) as LabellingSummary) : undefined, isCurrent: isCurrent === 1 };
}

/** `version` is the one that it was made from, or null where that is already past. */
export function saveSummary(workspace: Workspace, id: number, summary: LabellingSummary, version: string | null): void {
  workspace
    .prepare("UPDATE labellings SET summary = ?, summary_stamp = ? WHERE id = ?")
    .run(JSON.stringify(summary), version, id);
}

export function removeLabelling(workspace: Workspace, id: number): void {
  workspace.prepare("DELETE FROM labellings WHERE id = ?").run(id);
}
