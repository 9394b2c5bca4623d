import { InputError } from "../../common/errors.ts";
import { byteSize, grouped } from "../../../src-shared/wording.ts";

/** Characters in one row of a text file. */
export const MAX_ROW_LENGTH = 16 * 2 ** 20;
/** As in a spreadsheet. */
export const MAX_COLUMNS = 16_384;
export const MAX_NESTING = 200;

/** What is read whole: a workbook, or one row group of a Parquet file. */
export interface Unpacked {
  bytes: number;
  cells: number;
}

export function checkUnpacked(what: string, found: Partial<Unpacked>, limit: Unpacked, remedy: string): void {
  const over =
    (found.bytes ?? 0) > limit.bytes
      ? byteSize(limit.bytes)
      : (found.cells ?? 0) > limit.cells && `${grouped(limit.cells)} cells`;
  if (over) throw new InputError(`${what} unpacks to more than ${over}, which is the limit. ${remedy}`);
}

/** One long text can be stored once and stand in every row. */
export function charactersIn(rows: object[]): number {
  let total = 0;
  for (const row of rows) for (const cell of Object.values(row)) if (typeof cell === "string") total += cell.length;
  return total;
}

/** Looked at before parsing, since whatever walks a deeper value would overflow the stack. */
export function isNestedTooDeep(json: string): boolean {
  if (json.length <= 2 * MAX_NESTING) return false;
  for (let at = 0, depth = 0; at < json.length; at++) {
    const character = json[at];
    if (character === '"') {
      for (at++; at < json.length && json[at] !== '"'; at++) if (json[at] === "\\") at++;
    } else if (character === "[" || character === "{") {
      if (++depth > MAX_NESTING) return true;
    } else if (character === "]" || character === "}") depth--;
  }
  return false;
}
