import type { DecisionType } from "../analysis/calibration/decision.ts";
import { InputError } from "../common/errors.ts";
import type { Split } from "../common/splits.ts";
import type { Fields } from "../formats/tables/table.ts";
import { beginRun, completePlan, removeRun, type NewRun, type RowOptions, type Run } from "./runs.ts";
import { addScores, type Score } from "./scores.ts";
import type { Workspace } from "./workspace.ts";

/** One question about one row of a dataset. */
export interface RunRow extends RowOptions {
  datasetId: number;
  datasetRow: number;
  source: string;
  split: Split | null;
  type: DecisionType;
  /** By the labels that the run began with. */
  gold: number | null;
  shown?: number[];
  instruction: string;
}

export interface ScoredRow extends RunRow {
  position: number;
  /** The dataset's. */
  text: string;
  /** By order. An order that has not been scored leaves a gap. */
  scores: (Pick<Score, "logprobs" | "keptLength"> | undefined)[];
}

/** Imported rows bring their scores. */
export type NewRow = RunRow & Partial<Pick<ScoredRow, "scores">>;

const JSON_COLUMNS = ["options", "wordings", "descriptions", "shown"] as const;
const PAGE = 500;

/** Stores rows in short transactions, so that other processes can write in between. */
async function addRunRows(
  workspace: Workspace,
  runId: number,
  rows: Iterable<NewRow> | AsyncIterable<NewRow>,
  onStored: (rows: number) => void,
): Promise<void> {
  const insert =
    workspace.prepare(`INSERT OR IGNORE INTO run_rows VALUES (@runId, @position, @source, @split, @type, @gold,
    @options, @wordings, @descriptions, @shown, @instruction, @datasetId, @datasetRow)`);
  const store = workspace.transaction((page: Omit<ScoredRow, "text">[]) => {
    for (const row of page) {
      insert.run({
        ...row,
        runId,
        ...Object.fromEntries(JSON_COLUMNS.map((name) => [name, row[name] ? JSON.stringify(row[name]) : null])),
      });
    }
    const scores = page.flatMap(({ position, scores }) =>
      scores.flatMap((score, order) => (score ? { ...score, position, order, backend: null, promptKey: null } : [])),
    );
    addScores(workspace, runId, scores);
  });
  let page: Omit<ScoredRow, "text">[] = [];
  let position = 0;
  for await (const row of rows) {
    if (page.push({ scores: [], ...row, position: position++ }) < PAGE) continue;
    store.immediate(page);
    onStored(position);
    page = [];
  }
  store.immediate(page);
}

/** Stores a run with its rows. One that bad input cuts short is removed; any other is joined by the next try. */
export async function planRun(
  workspace: Workspace,
  key: string,
  run: NewRun,
  rows: Iterable<NewRow> | AsyncIterable<NewRow>,
  onStored: (rows: number) => void = () => undefined,
): Promise<Run> {
  const id = beginRun(workspace, key, run);
  try {
    await addRunRows(workspace, id, rows, onStored);
  } catch (error) {
    if (error instanceof InputError) removeRun(workspace, id);
    throw error;
  }
  return completePlan(workspace, id);
}

/** Rows with their scores, from position `from` up to `to`, and for one order only if that is given. */
export function readRunRows(workspace: Workspace, runId: number, from: number, to: number, only?: number): ScoredRow[] {
  const within = "WHERE run_id = ? AND position >= ? AND position < ?";
  const query = `SELECT position, source, split, type, gold, ${JSON_COLUMNS.join()}, instruction,
      dataset_id AS datasetId, dataset_row AS datasetRow,
      (SELECT text FROM dataset_rows WHERE dataset_id = own.dataset_id AND position = own.dataset_row) AS text
    FROM run_rows AS own ${within} ORDER BY position`;
  const stored = workspace.prepare<number[], Fields>(query).all(runId, from, to);
  const shared = JSON.parse(
    workspace
      .prepare<[number], string | null>("SELECT provenance -> 'shared' FROM runs WHERE id = ?")
      .pluck()
      .get(runId) ?? "{}",
  ) as Partial<RunRow>;
  const rows = stored.map((row) => {
    for (const name of JSON_COLUMNS) row[name] = row[name] === null ? undefined : JSON.parse(row[name] as string);
    return { ...row, ...shared, scores: [] } as unknown as ScoredRow;
  });
  const scores = workspace.prepare<number[], [number, number, string, number | null]>(
    `SELECT position, order_index, logprobs, kept_length FROM scores ${within} AND order_index BETWEEN ? AND ?`,
  );
  for (const [position, order, logprobs, keptLength] of scores
    .raw()
    .all(runId, from, to, only ?? 0, only ?? Infinity)) {
    rows[position - from].scores[order] = { logprobs: JSON.parse(logprobs) as number[], keptLength };
  }
  return rows;
}

export function* runPages(workspace: Workspace, runId: number, only?: number): Generator<ScoredRow[]> {
  for (let from = 0; ; from += PAGE) {
    const page = readRunRows(workspace, runId, from, from + PAGE, only);
    if (page.length === 0) return;
    yield page;
  }
}

export function runRows(workspace: Workspace, runId: number, only?: number): IteratorObject<ScoredRow> {
  return runPages(workspace, runId, only).flatMap((page) => page);
}
