import readWorkbook from "read-excel-file/node";
import { InputError } from "../../common/errors.ts";
import { quote, quoteAll } from "../../../src-shared/wording.ts";
import { range } from "../../numerics/vectors.ts";
import { nameCells } from "./grid.ts";
import { charactersIn, checkUnpacked, type Unpacked } from "./limits.ts";
import { columnKey, isBlank, type TableBatches, type TableOptions } from "./table.ts";
import { measureWorkbook } from "./xlsx-size.ts";

const LIMIT = { bytes: 300e6, cells: 30e6 };
const BATCH = 5000;

/** An integer too long for a double is kept as its digits. */
const parseNumber = (digits: string) =>
  /^-?\d+$/.test(digits) && !Number.isSafeInteger(Number(digits)) ? digits : Number(digits);

export async function* readXlsx(path: string, options: TableOptions): TableBatches {
  const { sheet, headerHints = [], dialect = {} } = options;
  dialect.isFromSpreadsheet = true;
  const check = (found: Partial<Unpacked>) =>
    checkUnpacked(path, found, LIMIT, "Delete any stray cell far from the table, or save it as .csv.");
  const workbook = await measureWorkbook(path, check)
    .then(() => readWorkbook(path, { trim: false, parseNumber }))
    .catch((error: NodeJS.ErrnoException) => {
      if (error instanceof InputError || error.syscall === "open") throw error;
      throw new InputError(`${path} cannot be read as a workbook (${error.message}). Save it again as .xlsx or .csv.`);
    });
  const filledIn = (cells: unknown[]) => cells.filter((cell) => !isBlank(cell));
  const isTable = ({ data }: (typeof workbook)[number]) =>
    data.filter((cells) => filledIn(cells).length > 1).length > 1 ||
    (data.length > 1 && data[0].some((cell) => headerHints.includes(columnKey(String(cell)))));
  const used = workbook.filter(({ data }) => data.some((cells) => filledIn(cells).length > 0));
  const candidates =
    sheet === undefined
      ? used.filter((each) => used.length === 1 || isTable(each))
      : workbook.filter((each) => each.sheet === sheet);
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
