import { InputError } from "../../common/errors.ts";

export type Fields = Record<string, unknown>;

export interface TableRow {
  /** The line that the row starts on or, in a format without lines, its number. */
  line: number;
  fields: Fields;
}

/** Rows come in batches, since one `await` a row would cost more than parsing it. */
export type TableBatches = AsyncGenerator<TableRow[]>;

export interface Dialect {
  /** Each column's name, and its heading: a column with none is given a name. */
  header?: [name: string, heading: string][];
  delimiter?: string;
  /** It is a workbook, or text that is not bare UTF-8. Excel reads UTF-8 rightly only after a byte-order mark. */
  isFromSpreadsheet?: boolean;
}

export interface TableOptions {
  encoding?: string;
  sheet?: string;
  /** Column names that mark a row as the header when other rows stand above it. */
  headerHints?: string[];
  /** Filled in with how the file is written, so that one like it can be. */
  dialect?: Dialect;
}

export function lineError(path: string, line: number, problem: string): InputError {
  const unit = /\.(xlsx|parquet|json)$/i.test(path) ? "row" : "line";
  return new InputError(`${path}, ${unit} ${line}: ${problem}`);
}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Column names match whatever their case and spacing. */
export function columnKey(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, "_");
}

export function isBlank(cell: unknown): boolean {
  return cell === null || cell === undefined || (typeof cell === "string" && cell.trim() === "");
}

/** A cell's number, whether it has a decimal point or comma; NaN where it holds none. */
export function numberIn(cell: unknown): number {
  if (typeof cell === "number") return cell;
  return typeof cell === "string" && !isBlank(cell) ? Number(cell.replace(",", ".")) : NaN;
}
