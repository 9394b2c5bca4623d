import { DECISIONS, type RowDecision } from "../../analysis/audit/decisions.ts";
import { labelKey } from "../../analysis/labels.ts";
import { digestFiles } from "../../common/digest.ts";
import { InputError } from "../../common/errors.ts";
import { grouped, quote } from "../../../src-shared/wording.ts";
import { cellText, headerHints, type ReadingOptions } from "../labelled-texts.ts";
import { chooseColumn, columnsOf, findColumn, LABEL_COLUMN } from "../tables/columns.ts";
import { readTable } from "../tables/read.ts";
import { columnKey, lineError, type Dialect, type TableRow } from "../tables/table.ts";

/** What is needed to write the table back. */
export interface SheetForm {
  /** The user's own columns, and last any that was made for the labels. */
  columns: string[];
  text: string[];
  label: string;
  /** Goes before the added columns' names, where the user has columns of those names. */
  prefix: string;
  dialect: Dialect;
}

/** A table that is to be labelled, or one that Credence wrote and a person has added labels to. */
export interface SheetFile {
  path: string;
  digest: string;
  /** The user's own. */
  columns: string[];
  /** Those that Credence added, where it still has them. */
  added: Partial<Record<(typeof ADDED)[number] | "id", string>>;
  rows: TableRow[];
  /** Rows from all over it, with all of the user's columns. */
  sample: TableRow[];
  dialect: Dialect;
}

export const ADDED = ["predicted", "confidence", "decision"] as const;
export const ID_COLUMN = "credence_id";
export const MAX_ROWS = 1_000_000;

const PREFIX = "credence_";
const SAMPLE_ROWS = 5000;

export interface RowId {
  uid: string;
  row: number;
  /** Only a row that was added later has one. */
  tag?: string;
}

/** It starts with a letter, so that no spreadsheet takes it for a number or a date. */
export const rowId = ({ uid, row, tag }: RowId): string => `${uid}-${tag ? `${tag}-` : ""}${row + 1}`;

export function readRowId(written: string): RowId | undefined {
  const found = /^(c[\da-f]{9})-(?:([\da-f]{8})-)?([1-9]\d*)$/.exec(written.toLowerCase());
  return found ? { uid: found[1], row: Number(found[3]) - 1, tag: found[2] } : undefined;
}

export function idOf({ path, added }: SheetFile, row: TableRow): RowId | undefined {
  const written = cellText(path, row, added.id);
  const id = written === null ? undefined : readRowId(written);
  if (written !== null && !id)
    throw lineError(
      path,
      row.line,
      `${quote(written)} is not a ${ID_COLUMN} that Credence wrote. Put it back as it was, or empty the cell.`,
    );
  return id;
}

const markIn = (cell: unknown) =>
  DECISIONS.find((decision) => typeof cell === "string" && decision === columnKey(cell));

export function markOf({ added: { decision } }: SheetFile, { fields }: TableRow): RowDecision | undefined {
  return decision === undefined ? undefined : markIn(fields[decision]);
}

/** A reviewer may have written over a few decisions and, beside ids, may have deleted the guesses. */
export function addedColumns(columns: string[], rows: TableRow[]): SheetFile["added"] {
  const id = findColumn(columns, ID_COLUMN);
  for (const prefix of [PREFIX, ""]) {
    const [predicted, confidence, decision] = ADDED.map((name) => findColumn(columns, prefix + name));
    const isMarked = decision && rows.filter(({ fields }) => markIn(fields[decision])).length > rows.length / 2;
    if (isMarked && (id || (predicted && confidence))) return { predicted, confidence, decision, id };
  }
  return { id };
}

export function prefixFor(columns: string[]): string {
  return columns.some((column) => ADDED.some((name) => name === columnKey(column))) ? PREFIX : "";
}

/** With options, the file needs no column of labels, and one is taken by its content only if it holds those options. */
export function labelColumn(
  { path, sample, added, columns }: SheetFile,
  text: string[],
  chosen: string | undefined,
  options: string[] | undefined,
): string {
  const taken = [...Object.values(added), ...text];
  if (options && chosen !== undefined && !findColumn(columnsOf(sample), columnKey(chosen))) return chosen;
  const keys = new Set(options?.map(labelKey));
  const holdsOptions = (cells: unknown[]) =>
    cells.filter((cell) => keys.has(labelKey(String(cell)))).length > cells.length / 2;
  const role = options ? { ...LABEL_COLUMN, fits: holdsOptions } : LABEL_COLUMN;
  const column = chooseColumn(path, sample, role, chosen, taken);
  if (column !== undefined && taken.includes(column))
    throw new InputError(`${path}: the labels cannot be in ${quote(column)}. Name their column with --label.`);
  return column ?? (columns.includes("label") ? `${PREFIX}label` : "label");
}

export function formOf(columns: string[], text: string[], label: string, dialect: Dialect): SheetForm {
  return {
    columns: columns.includes(label) ? columns : [...columns, label],
    text,
    label,
    prefix: prefixFor(columns),
    dialect,
  };
}

export async function readSheetFile(
  path: string,
  reading: ReadingOptions,
  onRows: (rows: number) => void = () => undefined,
): Promise<SheetFile> {
  const [dialect, rows]: [Dialect, TableRow[]] = [{}, []];
  const hints = [...headerHints(reading), ...ADDED, ID_COLUMN];
  const digest = await digestFiles([path]);
  for await (const batch of readTable(path, { ...reading, dialect, headerHints: hints })) {
    for (const row of batch) rows.push(row);
    if (rows.length > MAX_ROWS)
      throw new InputError(`${path} has over ${grouped(MAX_ROWS)} rows, which is the limit. Label it in parts.`);
    onRows(rows.length);
  }
  if (rows.length === 0) throw new InputError(`${path} has no rows.`);
  const filled = new Set(columnsOf(rows));
  const all = dialect.header?.map(([name]) => name).filter((name) => filled.has(name)) ?? [...filled];
  const added = addedColumns(all, rows);
  const columns = all.filter((column) => !Object.values(added).includes(column));
  // Labels may stand anywhere, so the sample is spread over the file.
  const step = Math.ceil(rows.length / SAMPLE_ROWS);
  const sample = [
    { line: 0, fields: Object.fromEntries(columns.map((column) => [column, null])) },
    ...rows.filter((_, row) => row % step === 0),
  ];
  return { path, digest, columns, added, rows, sample, dialect };
}
