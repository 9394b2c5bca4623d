import { createReadStream } from "node:fs";
import { InputError } from "../../common/errors.ts";

async function detectEncoding(path: string): Promise<string> {
  const { detectFileSync } = await import("chardet");
  const detected = detectFileSync(path, { sampleSize: 1 << 17 });
  return detected === null || detected === "ASCII" ? "UTF-8" : detected;
}

/** A file's text in chunks, with every line ending in "\n". */
export async function* readText(path: string, encoding?: string): AsyncGenerator<string> {
  encoding ??= await detectEncoding(path);
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    let endedInReturn = false;
    for await (const bytes of createReadStream(path, { highWaterMark: 1 << 18 }) as AsyncIterable<Buffer>) {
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
