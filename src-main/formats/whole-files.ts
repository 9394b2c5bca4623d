import { randomUUID } from "node:crypto";
import { createWriteStream, existsSync, realpathSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { InputError } from "../common/errors.ts";

export type FileWriter = (path: string) => Promise<void> | void;

/** Writes each file under a hidden name, and moves them into place only once all are complete. */
export async function writeWhole(files: [path: string, write: FileWriter][]): Promise<void> {
  const drafts: string[] = [];
  try {
    for (const [path, write] of files) {
      await mkdir(dirname(path), { recursive: true });
      const draft = join(dirname(path), `.${basename(path).slice(0, 40)}.${randomUUID().slice(0, 8)}.part`);
      drafts.push(draft);
      await write(draft);
    }
    for (const [index, [path]] of files.entries()) await rename(drafts[index], path);
  } finally {
    await Promise.all(drafts.map((draft) => rm(draft, { force: true })));
  }
}

/** Writes lines as they come, in blocks, so that memory stays flat. */
export async function writeLines(path: string, lines: Iterable<string> | AsyncIterable<string>): Promise<void> {
  async function* blocks() {
    let block = "";
    for await (const line of lines) {
      block += `${line}\n`;
      if (block.length < 1 << 16) continue;
      yield block;
      block = "";
    }
    yield block;
  }
  await pipeline(blocks, createWriteStream(path));
}

export function checkIsNew(path: string): void {
  if (existsSync(path)) throw new InputError(`${path} exists already. Choose another name, or remove it first.`);
}

export function checkNotInputs(outputs: string[], inputs: (string | undefined)[]): void {
  const real = (path: string) => (existsSync(path) ? realpathSync(path) : path);
  const read = new Set(inputs.flatMap((input) => (input === undefined ? [] : real(input))));
  const clash = outputs.find((output) => read.has(real(output)));
  if (clash) throw new InputError(`Writing ${clash} would overwrite the input. Choose another name.`);
}

/** Writes those of the documents that were given a path. */
export async function writeJsonFiles(
  documents: [path: string | undefined, document: object][],
  inputs: (string | undefined)[],
): Promise<void> {
  const files = documents.flatMap(([path, document]): [string, FileWriter][] =>
    path === undefined ? [] : [[path, (draft) => writeFile(draft, `${JSON.stringify(document)}\n`)]],
  );
  checkNotInputs(
    files.map(([path]) => path),
    inputs,
  );
  await writeWhole(files);
}
