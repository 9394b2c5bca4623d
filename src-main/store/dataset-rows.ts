import type { Split } from "../common/splits.ts";
import type { Fields } from "../formats/tables/table.ts";
import { range } from "../numerics/vectors.ts";
import { addAbout, completeDataset, datasetAbout, getDataset, markEdited } from "./datasets.ts";
import { atomically, type Workspace } from "./workspace.ts";

export interface NewDatasetRow {
  split: Split | null;
  text: string;
  /** The whole row, as the user has it. */
  fields: Fields;
}

/** A row's position is its lasting id: rows are only ever added at the end. */
export interface DatasetRow extends NewDatasetRow {
  position: number;
}

/** JSON has no dates, so a row that has some is stored with the names of their columns. */
export function packFields(fields: Fields): string {
  for (const column in fields) {
    if (!(fields[column] instanceof Date)) continue;
    return JSON.stringify([fields, Object.keys(fields).filter((each) => fields[each] instanceof Date)]);
  }
  return JSON.stringify(fields);
}

export function unpackFields(stored: string): Fields {
  const parsed = JSON.parse(stored) as Fields | [Fields, string[]];
  if (!Array.isArray(parsed)) return parsed;
  const [fields, dates] = parsed;
  for (const column of dates) fields[column] = new Date(fields[column] as string);
  return fields;
}

/** A statement costs as much as several rows. */
const ROWS_IN_A_STATEMENT = 50;
const VALUES_IN_A_ROW = 3;
const PAGE = 1000;

export type FlatRows = (string | null)[];

/** Rows as one flat list, which crosses threads quickly. */
export function flatRows(rows: NewDatasetRow[], into: FlatRows = []): FlatRows {
  for (const { split, text, fields } of rows) into.push(split, text, packFields(fields));
  return into;
}

export function addDatasetRows(workspace: Workspace, id: number, firstPosition: number, values: FlatRows): void {
  const insertOf = (count: number) =>
    workspace.prepare(
      `INSERT OR IGNORE INTO dataset_rows VALUES ${range(count)
        .map((row) => `(@id, @first + ${row}, ?, ?, ?)`)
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

type Stored = Omit<DatasetRow, "fields"> & { fields: string };

const ROWS = "SELECT position, split, text, fields FROM dataset_rows WHERE dataset_id = ?";

const unpacked = (row: Stored): DatasetRow => ({ ...row, fields: unpackFields(row.fields) });

/** Reads in pages, so that the caller may write between rows. */
export function* datasetRows(workspace: Workspace, id: number): Generator<DatasetRow> {
  const page = workspace.prepare<number[], Stored>(`${ROWS} AND position >= ? ORDER BY position LIMIT ${PAGE}`);
  for (let from = 0, rows; (rows = page.all(id, from)).length > 0; from += PAGE) yield* rows.map(unpacked);
}

export function rowReader(workspace: Workspace, id: number): (position: number) => DatasetRow {
  const select = workspace.prepare<number[], Stored>(`${ROWS} AND position = ?`);
  return (position) => unpacked(select.get(id, position) as Stored);
}

/** Adds rows to a whole dataset, which then no longer stands for its files. */
export function appendRows(workspace: Workspace, id: number, rows: NewDatasetRow[]): void {
  if (rows.length === 0) return;
  const before = getDataset(workspace, id).rows;
  addDatasetRows(workspace, id, before, flatRows(rows));
  completeDataset(workspace, id, before + rows.length);
  markEdited(workspace, id);
  addAbout(workspace, id, { addedFrom: datasetAbout(workspace, id).addedFrom ?? before });
}

export function textReader(workspace: Workspace, id: number): (position: number) => string {
  const select = workspace.prepare("SELECT text FROM dataset_rows WHERE dataset_id = ? AND position = ?").pluck();
  return (position) => select.get(id, position) as string;
}

export function datasetTexts(workspace: Workspace, id: number): string[] {
  const query = "SELECT text FROM dataset_rows WHERE dataset_id = ? ORDER BY position";
  return workspace.prepare<[number], string>(query).pluck().all(id);
}

export function scanRows(workspace: Workspace, id: number): IterableIterator<[text: string, split: Split | null]> {
  const query = "SELECT text, split FROM dataset_rows WHERE dataset_id = ? ORDER BY position";
  return workspace.prepare<[number], [string, Split | null]>(query).raw().iterate(id);
}
