import { extname } from "node:path";
import { InputError } from "../../common/errors.ts";
import { quote } from "../../../src-shared/wording.ts";
import { writeLines, writeWhole } from "../whole-files.ts";
import { guardFormula } from "./formulas.ts";
import { isBlank, type Dialect, type Fields } from "./table.ts";

export interface Table {
  columns: string[];
  /** May be called more than once. */
  rows: () => IteratorObject<Fields>;
  /** Of the file that the rows came from. */
  dialect?: Dialect;
}

type Writer = (draft: string, table: Table) => Promise<void>;

const XLSX_ROWS = 1_048_575;
const XLSX_CELL_LENGTH = 32_767;

const cellOf = (row: Fields, column: string) => (Object.hasOwn(row, column) ? row[column] : null) ?? null;

function asText(cell: unknown): string {
  if (cell instanceof Date) return cell.toISOString().replace("T00:00:00.000Z", "");
  return typeof cell === "string" ? cell : cell === null ? "" : JSON.stringify(cell);
}

const headingsOf = ({ columns, dialect }: Table) =>
  columns.map((column) => dialect?.header?.find(([name]) => name === column)?.[1] ?? column);

async function writeDelimited(draft: string, table: Table, delimiter: string): Promise<void> {
  const { default: Papa } = await import("papaparse");
  const line = (cells: unknown[]) => {
    const written = Papa.unparse([cells.map((cell) => guardFormula(asText(cell)))], { delimiter });
    // Tab-separated files need not quote, so lines that each have the table's width are read as a row each.
    const parts = delimiter === "\t" && cells.length > 1 ? written.split("\n") : [];
    if (parts.length > 1 && parts.every((part) => !part || part.split("\t").length === cells.length))
      throw new InputError(
        `The tabs and line breaks in ${quote(written)} would be read back as several rows. Write .csv instead.`,
      );
    return written;
  };
  const lines = function* () {
    yield (table.dialect?.isFromSpreadsheet ? "\uFEFF" : "") + line(headingsOf(table));
    yield* table.rows().map((row) => line(table.columns.map((column) => cellOf(row, column))));
  };
  await writeLines(draft, lines());
}

const jsonLines: Writer = (draft, { rows }) =>
  writeLines(
    draft,
    rows().map((row) => JSON.stringify(row)),
  );

const json: Writer = (draft, { rows }) => {
  const lines = function* () {
    yield "[";
    yield* rows().map((row, index) => (index > 0 ? "," : " ") + JSON.stringify(row));
    yield "]";
  };
  return writeLines(draft, lines());
};

/**
 * Workbooks spell a character that XML cannot hold as _x0007_, so text of that very shape is spelled so too. The writer
 * keeps its strings in a plain object, where "constructor" and its like would break the file.
 */
function workbookText(text: string): string {
  const spelled = (character: string) => `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
  return text.replace(text in Object.prototype ? /^./g : /_(?=x[\da-f]{4}_)|[^\P{Cc}\t\n]/giu, spelled);
}

const xlsx: Writer = async (draft, table) => {
  const { columns, rows } = table;
  const toCell = (cell: unknown) => {
    if (cell instanceof Date)
      return { value: cell, type: Date, format: cell.getTime() % 86_400_000 ? "yyyy-mm-dd hh:mm:ss" : "yyyy-mm-dd" };
    if (cell === "") return null;
    if (cell === null || typeof cell === "number" || typeof cell === "boolean") return cell;
    const value = asText(cell);
    if (value.length <= XLSX_CELL_LENGTH) return { value: workbookText(value), type: String };
    throw new InputError(
      `A workbook's cell holds ${XLSX_CELL_LENGTH} characters, and ${quote(value)} has more. Write .csv instead.`,
    );
  };
  const cells = rows().map((row, index) => {
    if (index === XLSX_ROWS) throw new InputError(`A sheet holds ${XLSX_ROWS} rows. Write .csv instead.`);
    return columns.map((column) => toCell(cellOf(row, column)));
  });
  const { default: writeWorkbook } = await import("write-excel-file/node");
  await writeWorkbook([headingsOf(table).map(toCell), ...cells], { stickyRowsCount: 1 }).toFile(draft);
};

const parquet: Writer = async (draft, { columns, rows }) => {
  const { fileWriter, parquetWriteRows } = await import("hyparquet-writer");
  const typeOf = (column: string) => {
    const all = (test: (cell: unknown) => boolean) =>
      rows().every((row) => cellOf(row, column) === null || test(cellOf(row, column)));
    if (all((cell) => typeof cell === "string")) return { type: "STRING", convert: asText } as const;
    if (all(Number.isSafeInteger))
      return { type: "INT64", convert: (cell: unknown) => BigInt(cell as number) } as const;
    const kinds = [["DOUBLE", "number"], ["BOOLEAN", "boolean"]] as const; // prettier-ignore
    const simple = kinds.find(([, kind]) => all((cell) => typeof cell === kind))?.[0];
    if (simple) return { type: simple, convert: (cell: unknown) => cell };
    if (all((cell) => cell instanceof Date)) return { type: "TIMESTAMP", convert: (cell: unknown) => cell } as const;
    if (all((cell) => typeof cell === "object" || isBlank(cell)))
      return { type: "JSON", convert: (cell: unknown) => cell } as const;
    return { type: "STRING", convert: asText } as const;
  };
  if (columns.includes("__proto__"))
    throw new InputError('A Parquet column cannot be called "__proto__". Rename it, or write .csv.');
  const types = columns.map(typeOf);
  await parquetWriteRows({
    writer: fileWriter(draft),
    columns: columns.map((name, index) => ({ name, type: types[index].type })),
    rows: rows().map((row) =>
      Object.fromEntries(
        columns.map((name, index) => [name, cellOf(row, name) === null ? null : types[index].convert(row[name])]),
      ),
    ),
    rowGroupSize: 10_000,
  });
};

const WRITERS = new Map<string, Writer>([
  [".csv", (draft, table) => writeDelimited(draft, table, table.dialect?.delimiter === ";" ? ";" : ",")],
  [".tsv", (draft, table) => writeDelimited(draft, table, "\t")],
  [".jsonl", jsonLines],
  [".ndjson", jsonLines],
  [".json", json],
  [".xlsx", xlsx],
  [".parquet", parquet],
]);

/** Throws where the path's extension names no format. */
export function draftWriter(path: string): Writer {
  const write = WRITERS.get(extname(path).toLowerCase());
  if (!write)
    throw new InputError(`${path} must end in one of ${[...WRITERS.keys()].join(", ")}, which picks its format.`);
  return write;
}

export function tableWriter(path: string): (table: Table) => Promise<void> {
  const write = draftWriter(path);
  return (table) => writeWhole([[path, (draft) => write(draft, table)]]);
}
