import { createWriteStream } from "node:fs";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { InputError } from "../../common/errors.ts";
import { byteSize, quote } from "../../../src-shared/wording.ts";

const MAX_BYTES = 8e9;

/** A browser tells the page no path for a dropped file, so its bytes come here, until the server stops. */
export class Uploads {
  #folder: Promise<string> | undefined;

  /** `name` may have folders in it. Gives the folder that it is relative to. */
  async receive(name: string, body: AsyncIterable<Uint8Array> | null): Promise<{ root: string }> {
    const parts = name.split("/");
    if (parts.some((part) => /^\.*$|[\\:\0]/.test(part)))
      throw new InputError(`${quote(name)} cannot be a file's name. Rename it.`);
    const root = await (this.#folder ??= mkdtemp(join(tmpdir(), "credence-")));
    const path = join(root, ...parts);
    await mkdir(dirname(path), { recursive: true });
    await pipeline(async function* () {
      let bytes = 0;
      for await (const chunk of body ?? []) {
        if ((bytes += chunk.length) > MAX_BYTES)
          throw new InputError(`A dropped file may have ${byteSize(MAX_BYTES)}. Type its path instead.`);
        yield chunk;
      }
    }, createWriteStream(path));
    return { root };
  }

  async clear(): Promise<void> {
    if (this.#folder) await rm(await this.#folder, { recursive: true, force: true });
  }
}
