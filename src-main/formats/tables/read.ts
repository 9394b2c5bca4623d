import { extname } from "node:path";
import { InputError } from "../../common/errors.ts";
import type { TableBatches, TableOptions } from "./table.ts";

type Reader = (path: string, options: TableOptions) => TableBatches;

const delimited = async () => (await import("./delimited.ts")).readDelimited;
const json = async () => (await import("./json.ts")).readJsonRows;

const READERS = new Map<string, () => Promise<Reader>>([
  [".csv", delimited],
  [".tsv", delimited],
  [".txt", delimited],
  [".json", json],
  [".jsonl", json],
  [".ndjson", json],
  [".parquet", async () => (await import("./parquet.ts")).readParquet],
  [".xlsx", async () => (await import("./xlsx.ts")).readXlsx],
]);

export function isTableFile(path: string): boolean {
  return READERS.has(extname(path).toLowerCase());
}

/** The one reader of users' tables. The extension picks the format, and no batch is empty. */
export async function* readTable(path: string, options: TableOptions = {}): TableBatches {
  const load = READERS.get(extname(path).toLowerCase());
  if (!load)
    throw new InputError(
      `${path} is not a kind of table that Credence reads. Save it as one of ${[...READERS.keys()].join(", ")}.`,
    );
  for await (const batch of (await load())(path, options)) if (batch.length > 0) yield batch;
}
