import { stat } from "node:fs/promises";
import { basename, dirname, parse, resolve } from "node:path";
import { InputError } from "../common/errors.ts";
import { splitNamed, type Split } from "../common/splits.ts";
import { quote } from "../common/wording.ts";
import { findSplitFiles } from "./split-folder.ts";
import { chooseColumn, columnsOf, findColumn, LABEL_COLUMN, missingColumn, TEXT_COLUMN } from "./tables/columns.ts";
import { readTable } from "./tables/read.ts";
import { isBlank, lineError, type Fields, type TableOptions, type TableRow } from "./tables/table.ts";

export interface ReadingOptions extends Pick<TableOptions, "encoding" | "sheet"> {
  text?: string;
  label?: string;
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

interface Columns {
  text: string;
  label: string | undefined;
  split: string | undefined;
}

export async function findSource(given: string): Promise<Source> {
  const path = resolve(given);
  if ((await stat(path)).isDirectory()) return { name: basename(path), path, files: await findSplitFiles(path) };
  const stem = parse(path).name;
  return { name: splitNamed(stem) ? basename(dirname(path)) : stem, path, files: [{ path, split: null }] };
}

function chooseColumns(path: string, sample: TableRow[], options: ReadingOptions): Columns {
  const named = findColumn(columnsOf(sample), "split");
  const split = named && sample.some(({ fields }) => splitNamed(String(fields[named]))) ? named : undefined;
  const text = chooseColumn(path, sample, TEXT_COLUMN, options.text, [split, options.label]);
  if (text === undefined) throw missingColumn(path, sample, TEXT_COLUMN);
  const label = chooseColumn(path, sample, LABEL_COLUMN, options.label, [split, text]);
  if (label === text) throw new InputError(`${path}: the column ${quote(text)} cannot be both the text and the label.`);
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

function splitOfRow(path: string, row: TableRow, column: string | undefined): Split | null {
  const name = cellText(path, row, column);
  const split = name === null ? null : splitNamed(name);
  if (split === undefined)
    throw lineError(path, row.line, `the split is ${quote(name)}. Write train, validation or test.`);
  return split;
}

export async function* readLabelledTexts(source: Source, options: ReadingOptions): AsyncGenerator<LabelledText[]> {
  const headerHints = [...TEXT_COLUMN.names, ...LABEL_COLUMN.names, options.text ?? [], options.label ?? []].flat(2);
  for (const { path, split } of source.files) {
    let columns: Columns | undefined;
    for await (const rows of readTable(path, { ...options, headerHints })) {
      const { text, label, split: splitColumn } = (columns ??= chooseColumns(path, rows, options));
      yield rows.map((row) => ({
        split: split ?? splitOfRow(path, row, splitColumn),
        text: cellText(path, row, text) ?? "",
        label: cellText(path, row, label),
        fields: row.fields,
      }));
    }
  }
}
