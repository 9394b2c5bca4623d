import { readdir } from "node:fs/promises";
import { basename, join, parse } from "node:path";
import { InputError } from "../common/errors.ts";
import { splitNamed, SPLITS, type Split } from "../common/splits.ts";
import { quoteAll } from "../../src-shared/wording.ts";
import { isTableFile } from "./tables/read.ts";

export interface SplitFile {
  path: string;
  split: Split;
}

function splitOfFile(path: string): Split | undefined {
  const splits = parse(path)
    .name.split(/[^a-z]+/i)
    .flatMap((word) => splitNamed(word) ?? []);
  return splits.length === 1 ? splits[0] : undefined;
}

async function splitFilesIn(folder: string): Promise<SplitFile[]> {
  const names = await readdir(folder);
  // Names that start with "." or "~$" are the side files of macOS and Excel.
  const tables = names.filter((name) => isTableFile(name) && !/^(\.|~\$)/.test(name)).sort();
  const files = SPLITS.flatMap((split) =>
    tables.filter((name) => splitOfFile(name) === split).map((name) => ({ path: join(folder, name), split })),
  );
  return files.length === 0 && names.includes("data") ? splitFilesIn(join(folder, "data")) : files;
}

/** The tables of a folder that are named after a split. Shards, and the `data` folder of a hub dataset, are understood. */
export async function findSplitFiles(folder: string): Promise<SplitFile[]> {
  const files = await splitFilesIn(folder);
  if (files.length === 0) {
    throw new InputError(
      `${folder} has no table named after a split, such as train.csv or test.jsonl. Rename the files, or give one of them as the source.`,
    );
  }
  for (const split of SPLITS) {
    const names = files.filter((file) => file.split === split).map(({ path }) => basename(path));
    if (new Set(names.map((name) => name.replace(/-\d+-of-\d+[^.]*/, ""))).size > 1) {
      throw new InputError(
        `${folder} has several files for the ${split} split: ${quoteAll(names)}. Keep one of them there.`,
      );
    }
  }
  return files;
}
