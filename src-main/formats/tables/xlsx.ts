import readWorkbook from "read-excel-file/node";
import { InputError } from "../../common/errors.ts";
import { quote, quoteAll } from "../../common/wording.ts";
import { nameCells } from "./grid.ts";
import { isBlank, type TableBatches, type TableOptions } from "./table.ts";

export async function* readXlsx(path: string, options: TableOptions): TableBatches {
  const { sheet, dialect = {} } = options;
  dialect.isFromSpreadsheet = true;
  const workbook = await readWorkbook(path).catch((error: Error) => {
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
  yield* nameCells(path, [candidates[0].data.map((cells, index) => ({ line: index + 1, cells }))], options);
}
