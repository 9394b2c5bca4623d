import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { InputError } from "../../common/errors.ts";

const CHUNK_BYTES = 1 << 18;

/** chardet alone takes plain English with one accent for Latin-1, so it is asked only about what is not UTF-8. */
async function detectEncoding(path: string): Promise<string> {
  const head = await buffer(createReadStream(path, { end: CHUNK_BYTES }));
  const wholeCharacters =
    head.length > CHUNK_BYTES ? head.subarray(0, head.findLastIndex((byte) => byte < 128) + 1) : head;
  return (!isUtf8(wholeCharacters) && (await import("chardet")).detect(head)) || "UTF-8";
}

/** A file's text in chunks, with every line ending in "\n". */
export async function* readText(path: string, encoding?: string): AsyncGenerator<string> {
  encoding ??= await detectEncoding(path);
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    let endedInReturn = false;
    for await (const bytes of createReadStream(path, { highWaterMark: CHUNK_BYTES }) as AsyncIterable<Buffer>) {
      const text: string = decoder.decode(bytes, { stream: true });
      yield (endedInReturn && text.startsWith("\n") ? text.slice(1) : text).replace(/\r\n?/g, "\n");
      endedInReturn = text.endsWith("\r");
    }
    decoder.decode();
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith("ERR_ENCODING")) throw error;
    throw new InputError(
      `${path} cannot be read as ${encoding} text. Save it as UTF-8, or name its encoding, as in --encoding windows-1252.`,
    );
  }
}
