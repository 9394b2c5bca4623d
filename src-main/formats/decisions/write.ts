import { existsSync } from "node:fs";
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../../common/errors.ts";
import { SPLITS, type Split } from "../../common/splits.ts";
import type { Fields } from "../tables/table.ts";
import { checkNotInputs, writeLines, writeWhole, type FileWriter } from "../whole-files.ts";
import { CARD_MARK } from "./card.ts";
import { datasetFields, type DatasetField } from "./fields.ts";

export type DatasetFormat = "jsonl" | "parquet";

export interface DatasetContent {
  format: DatasetFormat;
  fields: DatasetField[];
  rows: (split: Split) => AsyncIterable<Fields> | Iterable<Fields>;
  card: string;
}

const DATA_FILES = SPLITS.flatMap((split) => [`${split}.jsonl`, `${split}.parquet`]);
const FLOAT_FIELDS = new Set(
  datasetFields(false)
    .filter(({ type }) => type === "float64")
    .map(({ name }) => name),
);

/** Arrow infers a column's type from its first rows, so a shift of 0 has to be written as 0.0. */
function floatJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(floatJson).join(",")}]`;
  const json = JSON.stringify(value);
  return /^-?\d+$/.test(json) ? `${json}.0` : json;
}

async function* jsonLines(rows: AsyncIterable<Fields> | Iterable<Fields>): AsyncGenerator<string> {
  for await (const row of rows) {
    const members = Object.entries(row).map(
      ([name, value]) => `${JSON.stringify(name)}:${FLOAT_FIELDS.has(name) ? floatJson(value) : JSON.stringify(value)}`,
    );
    yield `{${members.join(",")}}`;
  }
}

/** Credence replaces only a dataset that it wrote itself, and never one that it is reading. */
export async function checkOutputFolder(folder: string, inputs: string[] = []): Promise<void> {
  if (!existsSync(folder)) return;
  const present = (await readdir(folder)).filter((name) => name === "README.md" || DATA_FILES.includes(name));
  checkNotInputs([folder, ...present.map((name) => join(folder, name))], inputs);
  if (present.length === 0) return;
  if (present.includes("README.md") && (await readFile(join(folder, "README.md"), "utf8")).includes(CARD_MARK)) return;
  throw new InputError(
    `${join(folder, present[0])} was not written by Credence and would be overwritten. Choose another folder with --out.`,
  );
}

export async function writeDataset(folder: string, { format, fields, rows, card }: DatasetContent): Promise<void> {
  await checkOutputFolder(folder);
  const writerOf =
    (split: Split): FileWriter =>
    async (path) =>
      format === "jsonl"
        ? writeLines(path, jsonLines(rows(split)))
        : (await import("./parquet.ts")).writeParquet(path, fields, rows(split));
  await writeWhole([
    [join(folder, "README.md"), (path) => writeFile(path, card)],
    ...SPLITS.map((split): [string, FileWriter] => [join(folder, `${split}.${format}`), writerOf(split)]),
  ]);
  const stale = DATA_FILES.filter((name) => !name.endsWith(format));
  await Promise.all(stale.map((name) => rm(join(folder, name), { force: true })));
}
