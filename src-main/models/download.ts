import { createWriteStream, statSync } from "node:fs";
import { appendFile, rename, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as delay } from "node:timers/promises";
import { digestFiles } from "../common/digest.ts";
import { InputError } from "../common/errors.ts";
import type { Monitor } from "../common/progress.ts";
import { hubFetch, type HubFile } from "./hub.ts";

const ATTEMPTS_WITHOUT_PROGRESS = 3;

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

async function fetchRest(
  file: HubFile,
  part: string,
  signal: AbortSignal,
  onBytes: (done: number) => void,
): Promise<void> {
  const have = sizeOf(part);
  const response = await hubFetch(file.url, signal, have > 0 ? { Range: `bytes=${have}-` } : {});
  // A server that ignores the range sends the whole file.
  const resumed = response.status === 206;
  let done = resumed ? have : 0;
  async function* chunks() {
    for await (const chunk of response.body ?? []) {
      done += chunk.length;
      yield chunk;
      if (done > file.size) return;
      onBytes(done);
    }
  }
  await pipeline(chunks, createWriteStream(part, { flags: resumed ? "a" : "w" }));
}

async function downloadFile(
  file: HubFile,
  target: string,
  signal: AbortSignal,
  onBytes: (done: number) => void,
): Promise<void> {
  // Named after its content, so that bytes of an older upload are never resumed.
  const part = `${target}.${file.sha256 ?? file.size}.part`;
  await (file.sha256 && sizeOf(target) === file.size ? rename(target, part) : appendFile(part, ""));
  for (let failures = 0; sizeOf(part) < file.size;) {
    const before = sizeOf(part);
    const problem = await fetchRest(file, part, signal, onBytes).catch((error: NodeJS.ErrnoException) => {
      if (signal.aborted || error instanceof InputError || error.syscall) throw error;
      return error.message;
    });
    failures = sizeOf(part) > before ? 0 : failures + 1;
    if (failures === ATTEMPTS_WITHOUT_PROGRESS) {
      throw new Error(
        `The download of ${file.path} broke off (${problem ?? "no more bytes came"}). Run the command again to resume it.`,
      );
    }
    await delay(500 * failures, undefined, { signal });
  }
  if (sizeOf(part) !== file.size || (file.sha256 && (await digestFiles([part])) !== file.sha256)) {
    await rm(part);
    throw new Error(
      `${file.path} does not match the size and checksum that the hub gives, and was discarded. Run the command again.`,
    );
  }
  await rename(part, target);
}

export function totalSize(files: HubFile[]): number {
  return files.reduce((total, { size }) => total + size, 0);
}

/** Downloads files into one folder into a folder, resuming whatever an earlier attempt left there. */
export async function downloadFiles(files: HubFile[], folder: string, stage: string, monitor: Monitor): Promise<void> {
  const total = totalSize(files);
  let finished = 0;
  for (const file of files) {
    await downloadFile(file, join(folder, basename(file.path)), monitor.signal, (done) =>
      monitor.progress({ stage, done: finished + done, total, unit: "bytes" }),
    );
    finished += file.size;
  }
}
