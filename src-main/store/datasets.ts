import { InputError } from "../common/errors.ts";
import type { Split } from "../common/splits.ts";
import type { LabelledText } from "../formats/labelled-texts.ts";
import type { Fields } from "../formats/tables/table.ts";
import { range } from "../numerics/vectors.ts";
import { atomically, type Workspace } from "./workspace.ts";

export interface Dataset {
  id: number;
  key: string;
  name: string;
  origin: string;
  rows: number;
  createdAt: string;
}

export interface DatasetRow {
  position: number;
  text: string;
  label: string;
}

export interface LabelCount {
  split: Split | null;
  label: string;
  rows: number;
}

const WHOLE =
  "SELECT id, key, name, origin, row_count AS rows, created_at AS createdAt FROM datasets WHERE row_count IS NOT NULL";
const USABLE = "dataset_id = ? AND label IS NOT NULL AND text != ''";

export function listDatasets(workspace: Workspace): Dataset[] {
  return workspace.prepare<[], Dataset>(`${WHOLE} ORDER BY id`).all();
}

export function findDataset(workspace: Workspace, key: string): Dataset | undefined {
  return workspace.prepare<[string], Dataset>(`${WHOLE} AND key = ?`).get(key);
}

export function getDataset(workspace: Workspace, id: number): Dataset {
  const dataset = workspace.prepare<[number], Dataset>(`${WHOLE} AND id = ?`).get(id);
  if (!dataset) throw new InputError(`The workspace has no dataset ${id}. See "credence datasets list".`);
  return dataset;
}

/** Starts an import, or joins one of the same files: it writes the same rows, so both can go on. */
export function beginDataset(workspace: Workspace, key: string, name: string, origin: string): number {
  const insert =
    "INSERT INTO datasets (key, name, origin) VALUES (?, ?, ?) ON CONFLICT (key) DO UPDATE SET origin = excluded.origin RETURNING id";
  return workspace.prepare(insert).pluck().get(key, name, origin) as number;
}

/** A statement costs as much as several rows. */
const ROWS_IN_A_STATEMENT = 50;
const VALUES_IN_A_ROW = 4;

export type FlatRows = (string | null)[];

/** Rows as one flat list, which crosses threads quickly. */
export function flatRows(rows: LabelledText[], into: FlatRows): void {
  for (const { split, label, text, fields } of rows) into.push(split, label, text, JSON.stringify(fields));
}

export function addDatasetRows(workspace: Workspace, id: number, firstPosition: number, values: FlatRows): void {
  const insertOf = (count: number) =>
    workspace.prepare(
      `INSERT OR IGNORE INTO dataset_rows VALUES ${range(count)
        .map((row) => `(@id, @first + ${row}, ?, ?, ?, ?)`)
        .join()}`,
    );
  const step = ROWS_IN_A_STATEMENT * VALUES_IN_A_ROW;
  // The dataset is looked for once, where SQLite would look for it in every row.
  workspace.pragma("foreign_keys = OFF");
  try {
    atomically(workspace, () => {
      if (!workspace.prepare("SELECT 1 FROM datasets WHERE id = ?").get(id))
        throw new Error("The dataset was removed while it was being imported.");
      const insertMany = insertOf(ROWS_IN_A_STATEMENT);
      for (let from = 0; from < values.length; from += step) {
        const some = values.slice(from, from + step);
        const insert = some.length === step ? insertMany : insertOf(some.length / VALUES_IN_A_ROW);
        insert.run(some, { id: BigInt(id), first: BigInt(firstPosition + from / VALUES_IN_A_ROW) });
      }
    });
  } finally {
    workspace.pragma("foreign_keys = ON");
  }
}

export function completeDataset(workspace: Workspace, id: number, rows: number): Dataset {
  workspace.prepare("UPDATE datasets SET row_count = ? WHERE id = ?").run(rows, id);
  return getDataset(workspace, id);
}

export function removeDataset(workspace: Workspace, id: number): void {
  workspace.prepare("DELETE FROM datasets WHERE id = ?").run(id);
}

/** Counts the rows that have both a text and a label. */
export function countLabels(workspace: Workspace, id: number): LabelCount[] {
  const query = `SELECT split, label, count(*) AS rows FROM dataset_rows WHERE ${USABLE} GROUP BY label, split`;
  return workspace.prepare<[number], LabelCount>(query).all(id);
}

export function labelledPositions(
  workspace: Workspace,
  id: number,
  split: Split | null,
  excluded: string[],
): IterableIterator<number> {
  const query = `SELECT position FROM dataset_rows WHERE ${USABLE} AND split IS ? AND label NOT IN (SELECT value FROM json_each(?)) ORDER BY position`;
  return workspace.prepare<unknown[], number>(query).pluck().iterate(id, split, JSON.stringify(excluded));
}

/** Training rows come first. */
export function firstRowsOfEachLabel(workspace: Workspace, id: number, count: number): DatasetRow[] {
  const query = `SELECT position, text, label FROM dataset_rows WHERE dataset_id = ? AND position IN (SELECT position FROM
    (SELECT position, row_number() OVER (PARTITION BY label ORDER BY split IS NOT 'train', position) AS place FROM dataset_rows WHERE ${USABLE})
    WHERE place <= ?)`;
  return workspace.prepare<number[], DatasetRow>(query).all(id, id, count);
}

export function labelledRowReader(workspace: Workspace, id: number): (position: number) => DatasetRow {
  const select = workspace.prepare(
    "SELECT position, text, label FROM dataset_rows WHERE dataset_id = ? AND position = ?",
  );
  return (position) => select.get(id, position) as DatasetRow;
}

/** Reads in pages, so that the caller may write between rows. */
export function* datasetRows(workspace: Workspace, id: number): Generator<LabelledText> {
  const page = workspace.prepare<[number, number], Omit<LabelledText, "fields"> & { fields: string }>(
    "SELECT split, label, text, fields FROM dataset_rows WHERE dataset_id = ? AND position >= ? ORDER BY position LIMIT 1000",
  );
  for (let from = 0, rows = page.all(id, from); rows.length > 0; rows = page.all(id, (from += rows.length))) {
    for (const row of rows) yield { ...row, fields: JSON.parse(row.fields) as Fields };
  }
}

export interface DatasetAbout {
  /** The columns that were read. Absent in a dataset that an older Credence imported. */
  text?: string[];
  label?: string;
  licence?: string;
  credit?: string;
}

export function datasetAbout(workspace: Workspace, id: number): DatasetAbout {
  return JSON.parse(
    workspace.prepare("SELECT about FROM datasets WHERE id = ?").pluck().get(id) as string,
  ) as DatasetAbout;
}

export function addAbout(workspace: Workspace, id: number, about: DatasetAbout): void {
  workspace.prepare("UPDATE datasets SET about = json_patch(about, ?) WHERE id = ?").run(JSON.stringify(about), id);
}

/** A row's place, split, label and text. */
export type ShownRow = Omit<LabelledText, "fields"> & { position: number };

export function rowReader(workspace: Workspace, id: number): (position: number) => ShownRow & { fields: Fields } {
  const select = workspace.prepare<number[], ShownRow & { fields: string }>(
    "SELECT position, split, label, text, fields FROM dataset_rows WHERE dataset_id = ? AND position = ?",
  );
  return (position) => {
    const row = select.get(id, position) as ShownRow & { fields: string };
    return { ...row, fields: JSON.parse(row.fields) as Fields };
  };
}

export function scanRows(
  workspace: Workspace,
  id: number,
): IterableIterator<[text: string, label: string | null, split: Split | null]> {
  const query = "SELECT text, label, split FROM dataset_rows WHERE dataset_id = ? ORDER BY position";
  return workspace.prepare<[number], [string, string | null, Split | null]>(query).raw().iterate(id);
}
