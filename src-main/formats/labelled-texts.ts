import { stat } from "node:fs/promises";
import { basename, dirname, parse, resolve } from "node:path";
import { InputError } from "../common/errors.ts";
import { splitNamed, type Split } from "../common/splits.ts";
import { quote, quoteAll } from "../../src-shared/wording.ts";
import { findSplitFiles } from "./split-folder.ts";
import { chooseColumn, columnsOf, findColumn, LABEL_COLUMN, missingColumn, TEXT_COLUMN } from "./tables/columns.ts";
import { readTable } from "./tables/read.ts";
import { isBlank, lineError, type Dialect, type Fields, type TableOptions, type TableRow } from "./tables/table.ts";

export interface ReadingOptions extends Pick<TableOptions, "encoding" | "sheet"> {
  text?: string;
  label?: string;
  /** No column holds labels, whatever one may look like. */
  noLabels?: boolean;
}

/** A table, or a folder of splits. */
export interface Source {
  name: string;
  path: string;
  files: { path: string; split: Split | null }[];
}

export interface LabelledText {
  split: Split | null;
  text: string;
  label: string | null;
  /** The whole row, as the user has it. */
  fields: Fields;
}

export interface Columns {
  text: string[];
  label: string | undefined;
  split: string | undefined;
}

export async function findSource(given: string): Promise<Source> {
  const path = resolve(given);
  if ((await stat(path)).isDirectory()) return { name: basename(path), path, files: await findSplitFiles(path) };
  const stem = parse(path).name;
  return { name: splitNamed(stem) ? basename(dirname(path)) : stem, path, files: [{ path, split: null }] };
}

export function headerHints({ text = "", label = "" }: ReadingOptions): string[] {
  return [...TEXT_COLUMN.names, ...LABEL_COLUMN.names, text.split(","), label].flat(2).filter(Boolean);
}

/** The column of texts, or the several that the user named. */
export function textColumns(
  path: string,
  sample: TableRow[],
  { text, label }: ReadingOptions,
  taken: (string | undefined)[],
): string[] {
  const names = text === undefined || columnsOf(sample).includes(text) ? [text] : text.split(",");
  return names.map((name) => {
    const column = chooseColumn(path, sample, TEXT_COLUMN, name, [...taken, label]);
    if (column === undefined) throw missingColumn(path, sample, TEXT_COLUMN);
    return column;
  });
}

/** Several columns become one line each, under their names. */
export function textOf(path: string, row: TableRow, columns: string[]): string {
  if (columns.length === 1) return cellText(path, row, columns[0]) ?? "";
  const parts = columns.map((column) => [column, cellText(path, row, column)]).filter(([, text]) => text !== null);
  return parts.map((part) => part.join(": ")).join("\n");
}

export function describeColumns(text: string[], label: string | undefined): string {
  return `The text is in ${quoteAll(text)}, and ${label === undefined ? "no column holds labels" : `the label in ${quote(label)}`}. --text and --label change that.`;
}

export function splitColumn(sample: TableRow[]): string | undefined {
  const named = findColumn(columnsOf(sample), "split");
  return named && sample.some(({ fields }) => splitNamed(String(fields[named]))) ? named : undefined;
}

export function chooseColumns(path: string, sample: TableRow[], options: ReadingOptions): Columns {
  const split = splitColumn(sample);
  const text = textColumns(path, sample, options, [split]);
  const label = options.noLabels
    ? undefined
    : chooseColumn(path, sample, LABEL_COLUMN, options.label, [split, ...text]);
  if (text.some((column) => column === label))
    throw new InputError(`${path}: the column ${quote(label)} cannot be both the text and the label.`);
  return { text, label, split };
}

/** A cell as a string, or null where it is blank. A list of one counts as its item. */
export function cellText(path: string, { line, fields }: TableRow, column: string | undefined): string | null {
  const given = column === undefined ? null : fields[column];
  const cell: unknown = Array.isArray(given) && given.length <= 1 ? given[0] : given;
  if (isBlank(cell)) return null;
  if (typeof cell === "string") return cell.trim().toWellFormed();
  if (typeof cell === "number" || typeof cell === "boolean") return String(cell);
  if (cell instanceof Date) return cell.toISOString().replace("T00:00:00.000Z", "");
  throw lineError(path, line, `${quote(column)} must hold one text or number, not ${quote(cell)}.`);
}

export function splitOfRow(
  path: string,
  row: TableRow,
  column: string | undefined,
  onOdd?: (problem: InputError) => void,
): Split | null {
  const name = cellText(path, row, column);
  const split = name === null ? null : splitNamed(name);
  if (split !== undefined) return split;
  const problem = lineError(path, row.line, `the split is ${quote(name)}. Write train, validation or test.`);
  if (!onOdd) throw problem;
  onOdd(problem);
  return null;
}

export interface ReadingHooks {
  note?: (message: string) => void;
  /** Where they have been chosen already. */
  columns?: Columns;
  onColumns?: (columns: Columns) => void;
  /** For a job that needs no splits. Without it, a split of no known name is refused. */
  onOddSplit?: (problem: InputError) => void;
  /** Filled in with how the files are written. */
  dialect?: Dialect;
}

export async function* readLabelledTexts(
  source: Source,
  options: ReadingOptions,
  { note, onOddSplit, onColumns, columns: chosen, dialect }: ReadingHooks = {},
): AsyncGenerator<LabelledText[]> {
  for (const { path, split } of source.files) {
    let columns = chosen;
    for await (const rows of readTable(path, { ...options, dialect, headerHints: headerHints(options) })) {
      if (!columns) {
        columns = chooseColumns(path, rows, options);
        onColumns?.(columns);
        const hadChoice = columnsOf(rows).length > 2 && !(options.text && options.label);
        if (hadChoice) note?.(`${basename(path)}: ${describeColumns(columns.text, columns.label)}`);
      }
      const { text, label, split: ownSplit } = columns;
      yield rows.map((row) => ({
        split: split ?? splitOfRow(path, row, ownSplit, onOddSplit),
        text: textOf(path, row, text),
        label: cellText(path, row, label),
        fields: row.fields,
      }));
    }
  }
}
