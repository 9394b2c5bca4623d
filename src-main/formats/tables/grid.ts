import { InputError } from "../../common/errors.ts";
import { quote } from "../../common/wording.ts";
import { columnKey, isBlank, lineError, type TableBatches, type TableOptions } from "./table.ts";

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
  const names = header.cells.map((cell, index) => (isBlank(cell) ? `column ${index + 1}` : String(cell).trim()));
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated !== undefined)
    throw lineError(path, header.line, `two columns are named ${quote(repeated)}. Rename one.`);
  return names;
}

/** Turns rows of cells into named fields. Empty rows, and empty cells under no heading, are no data. */
export async function* nameCells(
  path: string,
  grid: AsyncIterable<GridRow[]> | Iterable<GridRow[]>,
  { headerHints: hints = [], dialect = {} }: TableOptions,
): TableBatches {
  let header: GridRow | undefined;
  let names: string[] = [];
  for await (const batch of grid) {
    let rows = batch.filter((row) => width(row) > 0);
    if (rows.length === 0) continue;
    if (!header) {
      const at = findHeader(rows, hints);
      header = rows[at];
      names = columnNames(path, header);
      dialect.header = header.cells.map((cell, index) => [names[index], isBlank(cell) ? "" : String(cell)]);
      rows = rows.slice(at + 1);
    }
    const headings = header.cells;
    yield rows
      .filter(({ cells }) => !names.every((_, index) => cells[index] === headings[index]))
      .map((row) => {
        const { line, cells } = row;
        if (width(row) > names.length) {
          const problem = `the row has ${width(row)} cells but the header has ${names.length}`;
          throw lineError(
            path,
            line,
            `${problem} (the last is ${quote(cells[width(row) - 1])}). Put quotes around a text that holds the separator.`,
          );
        }
        const entries = names.map((name, index): [string, unknown] => [name, cells[index] ?? null]);
        const fields = Object.fromEntries(
          entries.filter(([, cell], index) => !isBlank(headings[index]) || !isBlank(cell)),
        );
        return { line, fields };
      });
  }
  if (!header) throw new InputError(`${path} is empty. It needs a header and at least one row.`);
}
