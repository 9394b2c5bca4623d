import Papa from "papaparse";
import { unguardFormula } from "./formulas.ts";
import { nameCells, type GridRow } from "./grid.ts";
import { MAX_ROW_LENGTH } from "./limits.ts";
import { columnKey, lineError, type TableBatches, type TableOptions } from "./table.ts";
import { readText } from "./text.ts";

type Parsed = Pick<Papa.ParseResult<string[]>, "data" | "errors"> & { meta: { cursor: number } };

const DELIMITERS = ["\t", ";", ",", "|"];
/** In a table of one column, commas are text, quoted or not. */
const NO_DELIMITER = "\x1f";

/** The delimiter under which the most rows have one and the same width. Papa's own guess is thrown by title rows. */
function chooseDelimiter(head: string, hints: string[]): string {
  const [first, second = ""] = head.split("\n", 2);
  const isHint = (cell: string) => hints.includes(columnKey(cell.replace(/^"(.*)"$/, "$1")));
  // A title may be such a word too, but then the header follows.
  const isOneColumn = isHint(first) && second.split(/[\t;,|]/).filter(isHint).length < 2;
  if (isOneColumn) return NO_DELIMITER;
  const inHeader = DELIMITERS.find((delimiter) => first.split(delimiter).filter(isHint).length > 1);
  if (inHeader) return inHeader;
  const agreement = DELIMITERS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(head, { delimiter, newline: "\n", preview: 200 });
    const byWidth = Map.groupBy(
      data.filter((cells) => cells.length > 1),
      (cells) => cells.length,
    );
    return Math.max(0, ...byWidth.values().map((rows) => rows.length));
  });
  const best = Math.max(...agreement);
  return best > 1 ? DELIMITERS[agreement.indexOf(best)] : ",";
}

/**
 * Tab-separated files are often written with no quoting, so that a text's opening quote would swallow the rows after it.
 * Where every line has the table's width, each line is one row, and only a cell that is quoted whole loses its quotes.
 */
function rowPerLine(text: string, width: number, moreToCome: boolean): Parsed | undefined {
  const lines = text.split("\n");
  const rows = lines.slice(0, moreToCome ? -1 : undefined).map((line) => line.split("\t"));
  if (!rows.every((cells) => cells.length === width || (cells.length === 1 && cells[0] === ""))) return undefined;
  // The last whole line waits too: it could open a cell that the next chunk closes.
  const waiting = moreToCome ? lines.slice(-2).join("\n") : "";
  if (moreToCome) rows.pop();
  const unquoted = (cell: string) =>
    /^".*"$/s.test(cell) && !cell.slice(1, -1).replaceAll('""', "").includes('"')
      ? cell.slice(1, -1).replaceAll('""', '"')
      : cell;
  return { data: rows.map((cells) => cells.map(unquoted)), errors: [], meta: { cursor: text.length - waiting.length } };
}

function lineBreaksIn(cells: string[]): number {
  return cells.reduce((count, cell) => (cell.includes("\n") ? count + cell.split("\n").length - 1 : count), 0);
}

async function* readGrid(
  path: string,
  { encoding, headerHints = [], dialect = {} }: TableOptions,
): AsyncGenerator<GridRow[]> {
  let delimiter: string | undefined;
  let tabbedWidth: number | undefined;
  let pending = "";
  let nextLine = 1;
  const parse = (moreToCome: boolean): GridRow[] => {
    dialect.delimiter = delimiter ??= chooseDelimiter(pending, headerHints);
    tabbedWidth ??=
      pending
        .split("\n", 30)
        .find((line) => line.includes("\t"))
        ?.split("\t").length ?? 0;
    const parser = new Papa.Parser({ delimiter, newline: "\n" });
    const { data, errors, meta } =
      (delimiter === "\t" && rowPerLine(pending, tabbedWidth, moreToCome)) ||
      (parser.parse(pending, 0, moreToCome) as Parsed);
    pending = pending.slice(meta.cursor);
    return data.map((cells, row) => {
      const line = nextLine;
      if (errors[0]?.row === row) {
        throw lineError(
          path,
          line,
          "a quoted cell is not closed properly. Close it, and write each quote inside it twice.",
        );
      }
      nextLine += 1 + lineBreaksIn(cells);
      return { line, cells: cells.map(unguardFormula) };
    });
  };
  for await (const text of readText(path, encoding, dialect)) {
    pending += text;
    yield parse(true);
    if (pending.length > MAX_ROW_LENGTH)
      throw lineError(path, nextLine, "the row is longer than 16 MiB. Look for a quote that is not closed.");
  }
  yield parse(false);
}

export function readDelimited(path: string, options: TableOptions): TableBatches {
  return nameCells(path, readGrid(path, options), options);
}
