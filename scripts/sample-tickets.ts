import { join } from "node:path";
import { sampleFolder } from "../src-main/common/paths.ts";
import { readTable } from "../src-main/formats/tables/read.ts";
import type { Fields } from "../src-main/formats/tables/table.ts";
import { tableWriter } from "../src-main/formats/tables/write.ts";

export async function rowsOf(path: string): Promise<Fields[]> {
  return (await Array.fromAsync(readTable(path))).flat().map(({ fields }) => fields);
}

/** The sample's tickets, each with its published label. */
export async function labelledTickets(): Promise<Fields[]> {
  const [tickets, truth] = await Promise.all(
    ["tickets.csv", "tickets-truth.csv"].map((name) => rowsOf(join(sampleFolder, name))),
  );
  return tickets.map((row, index) => ({ ...row, label: truth[index].label }));
}

/** Those labels stand in for a person's. */
export async function fillCheckRows(path: string): Promise<void> {
  const truth = await labelledTickets();
  const rows = (await rowsOf(path)).map((row, index) =>
    row.decision === "check" ? { ...row, label: truth[index].label } : row,
  );
  await tableWriter(path)({ columns: Object.keys(rows[0]), rows: () => rows.values() });
}
