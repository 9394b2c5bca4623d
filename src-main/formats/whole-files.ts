import { randomUUID } from "node:crypto";
import { createWriteStream, existsSync, realpathSync } from "node:fs";
import { mkdir, readdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { InputError } from "../common/errors.ts";
import { processExists } from "../common/processes.ts";

export type FileWriter = (path: string) => Promise<void> | void;

const DRAFT = /^\..*\.credence-(\d+)-[\da-f]{8}\.part$/s;

/** Those that a killed process left behind. */
async function removeOldDrafts(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const pid = DRAFT.exec(name)?.[1];
    if (pid && !processExists(Number(pid))) await rm(join(folder, name), { force: true });
  }
}

/** Writes each file under a hidden name, and moves them into place only once all are complete and `beforeMoving` is done. */
export async function writeWhole(
  files: [path: string, write: FileWriter][],
  beforeMoving?: (drafts: string[]) => Promise<void>,
): Promise<void> {
  const drafts: string[] = [];
  try {
    for (const folder of new Set(files.map(([path]) => dirname(path)))) {
      await mkdir(folder, { recursive: true });
      await removeOldDrafts(folder).catch(() => undefined);
    }
    for (const [path, write] of files) {
      const draft = join(
        dirname(path),
        `.${basename(path).slice(0, 40)}.credence-${process.pid}-${randomUUID().slice(0, 8)}.part`,
      );
      drafts.push(draft);
      try {
        await write(draft);
      } catch (error) {
        // The user knows no draft.
        const failure = error as NodeJS.ErrnoException;
        throw (failure.path ?? draft) === draft ? Object.assign(failure, { path }) : failure;
      }
    }
    await beforeMoving?.(drafts);
    for (const [index, [path]] of files.entries())
      await rename(drafts[index], path).catch((error: Error) => Promise.reject(Object.assign(error, { path })));
  } finally {
    await Promise.allSettled(drafts.map((draft) => rm(draft, { force: true })));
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
  // The native one also settles the case of a name, where the disk ignores it.
  const real = (path: string) => (existsSync(path) ? realpathSync.native(path) : path);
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
