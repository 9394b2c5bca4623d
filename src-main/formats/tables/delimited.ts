import Papa from "papaparse";
import { nameCells, type GridRow } from "./grid.ts";
import { lineError, MAX_ROW_LENGTH, type TableBatches, type TableOptions } from "./table.ts";
import { readText } from "./text.ts";

const DELIMITERS = ["\t", ";", ",", "|"];

/** The delimiter under which the most rows have one and the same width. Papa's own guess is thrown by title rows. */
function chooseDelimiter(head: string): string {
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

function lineBreaksIn(cells: string[]): number {
  return cells.reduce((count, cell) => (cell.includes("\n") ? count + cell.split("\n").length - 1 : count), 0);
}

async function* readGrid(path: string, encoding?: string): AsyncGenerator<GridRow[]> {
  let delimiter: string | undefined;
  let pending = "";
  let nextLine = 1;
  const parse = (moreToCome: boolean): GridRow[] => {
    delimiter ??= chooseDelimiter(pending);
    const parser = new Papa.Parser({ delimiter, newline: "\n" });
    const { data, errors, meta } = parser.parse(pending, 0, moreToCome) as Papa.ParseResult<string[]>;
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
      return { line, cells };
    });
  };
  for await (const text of readText(path, encoding)) {
    pending += text;
    yield parse(true);
    if (pending.length > MAX_ROW_LENGTH)
      throw lineError(path, nextLine, "the row is longer than 16 MiB. Look for a quote that is not closed.");
  }
  yield parse(false);
}

export function readDelimited(path: string, { encoding, headerHints }: TableOptions): TableBatches {
  return nameCells(path, readGrid(path, encoding), headerHints);
}
