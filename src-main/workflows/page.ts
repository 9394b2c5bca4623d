import { startOf } from "../../src-shared/wording.ts";

/** Some rows of a table in the window. */
export interface Page<Row> {
  total: number;
  pageSize: number;
  rows: Row[];
}

export const PAGE_SIZE = 25;
const SHOWN_LENGTH = 2000;

export const pageRange = (page: number): [from: number, to: number] => [page * PAGE_SIZE, (page + 1) * PAGE_SIZE];

export function pageOf<Row extends { text: string }>(rows: Row[], total: number): Page<Row> {
  return { total, pageSize: PAGE_SIZE, rows: rows.map((row) => ({ ...row, text: startOf(row.text, SHOWN_LENGTH) })) };
}
