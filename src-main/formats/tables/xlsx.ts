import readWorkbook from "read-excel-file/node";
import { InputError } from "../../common/errors.ts";
import { quote, quoteAll } from "../../common/wording.ts";
import { range } from "../../numerics/vectors.ts";
import { nameCells } from "./grid.ts";
import { charactersIn, checkUnpacked, type Unpacked } from "./limits.ts";
import { isBlank, type TableBatches, type TableOptions } from "./table.ts";
import { measureWorkbook } from "./xlsx-size.ts";

const LIMIT = { bytes: 300e6, cells: 30e6 };
const BATCH = 5000;

/** An integer too long for a double is kept as its digits. */
const parseNumber = (digits: string) =>
  /^-?\d+$/.test(digits) && !Number.isSafeInteger(Number(digits)) ? digits : Number(digits);

export async function* readXlsx(path: string, options: TableOptions): TableBatches {
  const { sheet, dialect = {} } = options;
  dialect.isFromSpreadsheet = true;
  const check = (found: Partial<Unpacked>) =>
    checkUnpacked(path, found, LIMIT, "Delete any stray cell far from the table, or save it as .csv.");
  const workbook = await measureWorkbook(path, check)
    .then(() => readWorkbook(path, { trim: false, parseNumber }))
    .catch((error: NodeJS.ErrnoException) => {
      if (error instanceof InputError || error.syscall === "open") throw error;
      throw new InputError(`${path} cannot be read as a workbook (${error.message}). Save it again as .xlsx or .csv.`);
    });
  const isTable = (rows: unknown[][]) =>
    rows.filter((cells) => cells.filter((cell) => !isBlank(cell)).length > 1).length > 1;
  const candidates = workbook.filter((each) =>
    sheet === undefined ? workbook.length === 1 || isTable(each.data) : each.sheet === sheet,
  );
  if (candidates.length !== 1) {
    const problem =
      sheet === undefined ? `has ${candidates.length} sheets with a table` : `has no sheet ${quote(sheet)}`;
    throw new InputError(
      `${path} ${problem}. Choose one with --sheet: ${quoteAll(workbook.map((each) => each.sheet))}.`,
    );
  }
  const [{ data }] = candidates;
  check({ bytes: charactersIn(data) });
  const rows = data.map((cells, index) => ({ line: index + 1, cells }));
  yield* nameCells(
    path,
    range(Math.ceil(rows.length / BATCH)).map((batch) => rows.slice(batch * BATCH, (batch + 1) * BATCH)),
    options,
  );
}
