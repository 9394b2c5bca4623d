import { createHash, hash } from "node:crypto";
import { createReadStream } from "node:fs";

export function digest(...parts: unknown[]): string {
  return hash("sha256", JSON.stringify(parts));
}

/** SHA-256 of the files' bytes, one after another. */
export async function digestFiles(paths: string[], onBytes?: (done: number) => void): Promise<string> {
  const sha256 = createHash("sha256");
  let done = 0;
  for (const path of paths) {
    for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 }) as AsyncIterable<Buffer>) {
      sha256.update(chunk);
      done += chunk.length;
      onBytes?.(done);
    }
  }
  return sha256.digest("hex");
}
