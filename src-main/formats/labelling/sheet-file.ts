import { labelKey } from "../../analysis/labels.ts";
import { DECISIONS, UNSURE, type RowDecision } from "../../analysis/policy/sheet.ts";
import { InputError } from "../../common/errors.ts";
import { grouped, quote } from "../../../src-shared/wording.ts";
import { cellText, headerHints, textColumns, textOf, type ReadingOptions } from "../labelled-texts.ts";
import { chooseColumn, columnsOf, findColumn, LABEL_COLUMN } from "../tables/columns.ts";
import { readTable } from "../tables/read.ts";
import { columnKey, isBlank, type Dialect, type Fields, type TableRow } from "../tables/table.ts";

/** What is needed to write the file back. */
export interface SheetForm {
  /** The user's own columns, and last any that was made for the labels. */
  columns: string[];
  text: string[];
  label: string;
  /** Goes before the added columns' names, where the user has columns of those names. */
  prefix: string;
  dialect: Dialect;
}

export interface FileRow {
  line: number;
  text: string;
  label: string | null;
  mark: RowDecision | null;
  fields: Fields;
}

export interface SheetFile {
  form: SheetForm;
  rows: FileRow[];
  /** It has the columns that Credence adds. */
  isOurs: boolean;
}

export const ADDED = ["predicted", "confidence", "decision"] as const;

const MAX_ROWS = 1_000_000;
const PREFIX = "credence_";
const SAMPLE_ROWS = 5000;

const markOf = (cell: unknown) =>
  DECISIONS.find((decision) => typeof cell === "string" && decision === columnKey(cell)) ?? null;

/** The added columns of an earlier run, if the table has them. A reviewer may have written over a few decisions. */
function ownColumns(columns: string[], rows: TableRow[]): string[] | undefined {
  return [PREFIX, ""]
    .map((prefix) => ADDED.flatMap((name) => findColumn(columns, prefix + name) ?? []))
    .find(
      (found) =>
        found.length === ADDED.length && rows.filter(({ fields }) => markOf(fields[found[2]])).length > rows.length / 2,
    );
}

/** With options, the file needs no column of labels, and one is taken by its content only if it holds those options. */
function labelColumn(
  path: string,
  sample: TableRow[],
  taken: string[],
  chosen: string | undefined,
  options: string[] | undefined,
): string {
  const columns = columnsOf(sample);
  if (options && chosen !== undefined && !findColumn(columns, columnKey(chosen))) return chosen;
  const keys = new Set(options?.map(labelKey));
  const holdsOptions = (cells: unknown[]) =>
    cells.filter((cell) => keys.has(labelKey(String(cell)))).length > cells.length / 2;
  const column = chooseColumn(
    path,
    sample,
    options ? { ...LABEL_COLUMN, fits: holdsOptions } : LABEL_COLUMN,
    chosen,
    taken,
  );
  if (column !== undefined && taken.includes(column))
    throw new InputError(`${path}: the labels cannot be in ${quote(column)}. Name their column with --label.`);
  return column ?? "label";
}

/** Reads a table that is to be labelled, or one that Credence wrote and a person has added labels to. */
export async function readSheetFile(
  path: string,
  reading: ReadingOptions & { options?: string[]; earlier?: SheetForm[] },
  onRows: (rows: number) => void = () => undefined,
): Promise<SheetFile> {
  const dialect: Dialect = {};
  const table: TableRow[] = [];
  for await (const batch of readTable(path, {
    ...reading,
    dialect,
    headerHints: [...headerHints(reading), ...ADDED],
  })) {
    for (const row of batch) table.push(row);
    if (table.length > MAX_ROWS)
      throw new InputError(`${path} has over ${grouped(MAX_ROWS)} rows, which is the limit. Label it in parts.`);
    onRows(table.length);
  }
  if (table.length === 0) throw new InputError(`${path} has no rows.`);
  const filled = new Set(columnsOf(table));
  const all = dialect.header?.map(([name]) => name).filter((name) => filled.has(name)) ?? [...filled];
  const own = ownColumns(all, table) ?? [];
  const columns = all.filter((column) => !own.includes(column));
  // Labels may stand anywhere, so the sample is spread over the file, and has every column.
  const step = Math.ceil(table.length / SAMPLE_ROWS);
  const sample = [
    { line: 0, fields: Object.fromEntries(columns.map((column) => [column, null])) },
    ...table.filter((_, row) => row % step === 0),
  ];
  // A second run needs no --text or --label: its input is known by the columns that the first one wrote.
  const earlier = reading.earlier?.find((form) => own.length > 0 && form.columns.join() === columns.join());
  const named = reading.label ?? earlier?.label;
  const text =
    reading.text === undefined && earlier ? earlier.text : textColumns(path, sample, { ...reading, label: named }, own);
  const label = labelColumn(path, sample, [...own, ...text], named, reading.options);
  const prefix = columns.some((column) => ADDED.some((name) => name === columnKey(column))) ? PREFIX : "";

  const rows = table.map((row): FileRow => {
    const mark = own.length > 0 ? markOf(row.fields[own[2]]) : null;
    const given = cellText(path, row, label);
    if (mark === "check" && given === null && !isBlank(row.fields[own[0]]))
      throw new InputError(
        `${path}: the check row ${quote(textOf(path, row, text))} has its label in ${quote(own[0])}. Move the labels to ${quote(label)}.`,
      );
    // Deleting a key would make the row a slow kind of object.
    const fields =
      own.length > 0
        ? Object.fromEntries(Object.entries(row.fields).filter(([column]) => !own.includes(column)))
        : row.fields;
    return {
      line: row.line,
      text: textOf(path, row, text),
      label: given && /^\?+$/.test(given) ? UNSURE : given,
      mark,
      fields,
    };
  });
  return {
    form: { columns: columns.includes(label) ? columns : [...columns, label], text, label, prefix, dialect },
    rows,
    isOurs: own.length > 0,
  };
}
