import { InputError } from "../../common/errors.ts";
import { quote } from "../../../src-shared/wording.ts";
import { MAX_COLUMNS } from "./limits.ts";
import {
  columnKey,
  isBlank,
  lineError,
  type Fields,
  type TableBatches,
  type TableOptions,
  type TableRow,
} from "./table.ts";

export interface GridRow {
  line: number;
  cells: unknown[];
}

const HEADER_SEARCH_ROWS = 30;

function width({ cells }: GridRow): number {
  return cells.findLastIndex((cell) => !isBlank(cell)) + 1;
}

/** Title rows may stand above the header: it is the first row that names a known column, or else fills the table's width. */
function findHeader(rows: GridRow[], hints: string[]): number {
  const top = rows.slice(0, HEADER_SEARCH_ROWS);
  const usualWidth = top.map(width).sort((first, second) => first - second)[top.length >> 1];
  const known = new Set(hints.map(columnKey));
  const knownNames = top.map(({ cells }) => cells.filter((cell) => known.has(columnKey(String(cell)))).length);
  const named = knownNames.findIndex((count) => count >= 2);
  return named >= 0 ? named : top.findIndex((row) => width(row) >= usualWidth);
}

function columnNames(path: string, header: GridRow): string[] {
  if (header.cells.length > MAX_COLUMNS)
    throw lineError(
      path,
      header.line,
      `the header has ${header.cells.length} cells, and the limit is ${MAX_COLUMNS}. Check the line ends.`,
    );
  const names = header.cells.map((cell, index) => (isBlank(cell) ? `column ${index + 1}` : String(cell).trim()));
  const seen = new Set<string>();
  const repeated = names.find((name) => seen.size === seen.add(name).size);
  if (repeated !== undefined)
    throw lineError(path, header.line, `two columns are named ${quote(repeated)}. Rename one.`);
  return names;
}

/** Gives the function that names a row's cells. Empty cells under no heading are no data. */
function namer(path: string, names: string[], headings: unknown[]): (row: GridRow) => TableRow {
  const isHeaded = headings.map((heading) => !isBlank(heading));
  // Copied for each row: that is quick, and a column called "__proto__" is then a field like any other.
  const empty: Fields = Object.fromEntries(names.flatMap((name, index) => (isHeaded[index] ? [[name, null]] : [])));
  return (row) => {
    const { line, cells } = row;
    if (cells.length > names.length && width(row) > names.length)
      throw lineError(
        path,
        line,
        `the row has ${width(row)} cells but the header has ${names.length} (the last is ${quote(cells[width(row) - 1])}). Put quotes around a text that holds the separator.`,
      );
    const fields = { ...empty };
    for (let index = 0; index < Math.min(cells.length, names.length); index++)
      if (isHeaded[index] || !isBlank(cells[index])) fields[names[index]] = cells[index] ?? null;
    return { line, fields };
  };
}

/** Turns rows of cells into named fields. Empty rows are no data, and nor is a header that stands again where files were joined. */
export async function* nameCells(
  path: string,
  grid: AsyncIterable<GridRow[]> | Iterable<GridRow[]>,
  { headerHints: hints = [], dialect = {} }: TableOptions,
): TableBatches {
  let headings: unknown[] = [];
  let toRow: ((row: GridRow) => TableRow) | undefined;
  for await (const batch of grid) {
    let rows = batch.filter((row) => width(row) > 0);
    if (rows.length === 0) continue;
    if (!toRow) {
      const at = findHeader(rows, hints);
      const names = columnNames(path, rows[at]);
      headings = rows[at].cells;
      toRow = namer(path, names, headings);
      dialect.header = headings.map((cell, index) => [names[index], isBlank(cell) ? "" : String(cell)]);
      rows = rows.slice(at + 1);
    }
    // In a table of one column, a text may well be the heading's own word.
    const mayRepeat = headings.filter((heading) => !isBlank(heading)).length > 1;
    // Trimming also takes off the second file's byte-order mark.
    const isHeader = (cells: unknown[]) =>
      cells[1] === headings[1] &&
      headings.every((heading, index) => String(cells[index]).trim() === String(heading).trim());
    yield rows.filter(({ cells }) => !mayRepeat || !isHeader(cells)).map(toRow);
  }
  if (!toRow) throw new InputError(`${path} is empty. It needs a header and at least one row.`);
}
