import { isUtf8 } from "node:buffer";
import { closeSync, openSync, readSync } from "node:fs";
import { InputError } from "../../common/errors.ts";
import type { Dialect } from "./table.ts";

const CHUNK_BYTES = 1 << 18;

/** chardet alone takes plain English with one accent for Latin-1, so it is asked only about what is not UTF-8. */
async function detectEncoding(head: Buffer): Promise<string> {
  const wholeCharacters =
    head.length === CHUNK_BYTES ? head.subarray(0, head.findLastIndex((byte) => byte < 128) + 1) : head;
  return (!isUtf8(wholeCharacters) && (await import("chardet")).detect(head)) || "UTF-8";
}

/** A file's text in chunks, with every line ending in "\n". Tables are read on worker threads, where blocking is quickest. */
export async function* readText(path: string, encoding?: string, dialect: Dialect = {}): AsyncGenerator<string> {
  const file = openSync(path, "r");
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  const nextBytes = () => buffer.subarray(0, readSync(file, buffer));
  try {
    let bytes = nextBytes();
    const decoder = new TextDecoder((encoding ??= await detectEncoding(bytes)), { fatal: true });
    dialect.isFromSpreadsheet = decoder.encoding !== "utf-8" || bytes.toString("utf8", 0, 3) === "\uFEFF";
    for (let endedInReturn = false; bytes.length > 0; bytes = nextBytes()) {
      const text: string = decoder.decode(bytes, { stream: true });
      const rest = endedInReturn && text.startsWith("\n") ? text.slice(1) : text;
      yield rest.includes("\r") ? rest.replace(/\r\n?/g, "\n") : rest;
      endedInReturn = text.endsWith("\r");
    }
    decoder.decode();
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith("ERR_ENCODING"))
      throw Object.assign(error as Error, { path });
    throw new InputError(
      `${path} cannot be read as ${encoding} text. Save it as UTF-8, or name its encoding, as in --encoding windows-1252.`,
    );
  } finally {
    closeSync(file);
  }
}

/** For short lists, which are read whole. */
export async function readLines(path: string): Promise<string[]> {
  return (await Array.fromAsync(readText(path))).join("").split("\n");
}
