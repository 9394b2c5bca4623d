import type { Scenario } from "../analysis/orders/scenario.ts";
import type { Order } from "../analysis/orders/order.ts";
import { InputError } from "../common/errors.ts";
import type { SourceCredit } from "../formats/decisions/card.ts";
import { NO_USAGE, type Example, type Readout, type Usage } from "../scoring/scorer.ts";
import { abandonDataset } from "./datasets.ts";
import { deleteUnneeded } from "./dependents.ts";
import { atomically, type Workspace } from "./workspace.ts";

export interface ScorerIdentity {
  model: string;
  quant: string;
  sha256: string;
}

/** How the teacher was prompted. Known once its model has been loaded. */
export interface PromptRecord {
  /** Letters, where absent. */
  readout?: Readout;
  prefill: string;
  /** The exact prompt, with a row's parts in braces. */
  template: string;
  contextLimit: number;
  /** Absent on an engine. */
  kvBudgetBytes?: number;
}

/** How a run shows its rows' options. */
export interface OrderDesign {
  scenario: Scenario;
  orders: Order[];
  /** Absent where each row has its own, or an import does not name them. */
  options?: string[];
  adaptive: boolean;
}

export interface RowOptions {
  options: string[];
  /** How they are put to the scorer, where that differs. */
  wordings?: string[];
  descriptions?: string[];
}

export interface Provenance {
  /** Present in a run of orders. */
  design?: OrderDesign;
  /** The saved question that it asks, as that was when the run began. */
  question?: { id: number; name: string; version: number };
  /** Absent where the scores were imported. */
  scorer?: ScorerIdentity;
  prompt?: PromptRecord;
  sources?: SourceCredit[];
  /** What every row has in common, and so does not hold itself. */
  shared?: RowOptions;
  /** Shown before every text. */
  examples?: Example[];
  /** A longer text came before the instruction. */
  textFirstFrom?: number;
  /** Of all the scoring so far. Scores copied from other runs are not in it. */
  usage?: Usage;
  /** Where the rows or the scores came from. */
  origins: string[];
  /** The options of the command that made the run. */
  settings: Record<string, unknown>;
}

export interface Run {
  id: number;
  /** A run of `answers` has one order of fixed options, as a study or a labelling asks for. */
  kind: "decisions" | "orders" | "answers";
  name: string;
  provenance: Provenance;
  rows: number;
  createdAt: string;
  finishedAt: string | null;
}

/** A dataset whose rows a run points at, and the question whose labels are its right answers, if any are. */
export interface RunInput {
  datasetId: number;
  questionId: number | null;
}

export type NewRun = Pick<Run, "kind" | "name" | "provenance"> & { inputs: RunInput[] };

type StoredRun = Omit<Run, "provenance"> & { provenance: string };

const PLANNED = `SELECT id, kind, name, provenance, row_count AS rows, created_at AS createdAt, finished_at AS finishedAt
  FROM runs WHERE row_count IS NOT NULL`;

function selectRuns(workspace: Workspace, clause: string, ...values: unknown[]): Run[] {
  const stored = workspace.prepare<unknown[], StoredRun>(`${PLANNED} ${clause}`).all(...values);
  return stored.map((run) => ({ ...run, provenance: JSON.parse(run.provenance) as Provenance }));
}

export function listRuns(workspace: Workspace): Run[] {
  return selectRuns(workspace, "ORDER BY id DESC");
}

export function findRun(workspace: Workspace, key: string): Run | undefined {
  return selectRuns(workspace, "AND key = ?", key)[0];
}

export function getRun(workspace: Workspace, id: number): Run {
  const [run] = selectRuns(workspace, "AND id = ?", id);
  if (!run) throw new InputError(`The workspace has no run ${id}. See "credence runs list".`);
  return run;
}

export function isReadByLetters({ provenance: { prompt } }: Run): boolean {
  return prompt !== undefined && prompt.readout !== "names";
}

export function designOf({ id, provenance }: Run): OrderDesign {
  if (!provenance.design)
    throw new InputError(
      `Run ${id} holds typed decisions, each under one order. Give a run that "score" made, or imported per-order files.`,
    );
  return provenance.design;
}

/** Starts a run, or joins an unfinished start of the same one. It is listed once `completePlan` has been called. */
export function beginRun(workspace: Workspace, key: string, { kind, name, provenance, inputs }: NewRun): number {
  const insert =
    "INSERT INTO runs (key, kind, name, provenance) VALUES (?, ?, ?, ?) ON CONFLICT (key) DO UPDATE SET name = excluded.name RETURNING id";
  return atomically(workspace, () => {
    const id = workspace.prepare(insert).pluck().get(key, kind, name, JSON.stringify(provenance)) as number;
    const addInput = workspace.prepare("INSERT OR IGNORE INTO run_inputs VALUES (?, ?, ?)");
    for (const { datasetId, questionId } of inputs) addInput.run(id, datasetId, questionId);
    return id;
  });
}

export function runInputs(workspace: Workspace, id: number): RunInput[] {
  const query = "SELECT dataset_id AS datasetId, question_id AS questionId FROM run_inputs WHERE run_id = ?";
  return workspace.prepare<[number], RunInput>(query).all(id);
}

export function completePlan(workspace: Workspace, id: number): Run {
  workspace
    .prepare("UPDATE runs SET row_count = (SELECT count(*) FROM run_rows WHERE run_id = id) WHERE id = ?")
    .run(id);
  return getRun(workspace, id);
}

export function addProvenance(workspace: Workspace, id: number, facts: Partial<Provenance>): void {
  workspace
    .prepare("UPDATE runs SET provenance = json_patch(provenance, ?) WHERE id = ?")
    .run(JSON.stringify(facts), id);
}

export function addUsage(workspace: Workspace, id: number, more: Usage): void {
  const usage = { ...(selectRuns(workspace, "AND id = ?", id).at(0)?.provenance.usage ?? NO_USAGE) };
  for (const name of Object.keys(usage) as (keyof Usage)[]) usage[name] += more[name];
  addProvenance(workspace, id, { usage });
}

export function finishRun(workspace: Workspace, id: number): Run {
  workspace
    .prepare("UPDATE runs SET finished_at = coalesce(finished_at, strftime('%Y-%m-%dT%H:%M:%SZ')) WHERE id = ?")
    .run(id);
  return getRun(workspace, id);
}

export function removeRun(workspace: Workspace, id: number): void {
  atomically(workspace, () => {
    const inputs = runInputs(workspace, id);
    workspace.prepare("DELETE FROM runs WHERE id = ?").run(id);
    for (const { datasetId } of inputs) abandonDataset(workspace, datasetId);
    deleteUnneeded(workspace);
  });
}
