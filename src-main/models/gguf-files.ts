import { existsSync } from "node:fs";
import { open } from "node:fs/promises";
import { basename } from "node:path";
import { InputError } from "../common/errors.ts";
import { quoteAll } from "../../src-shared/wording.ts";

const PART = /-(\d{5})-of-(\d{5})\.gguf$/i;

/** The best 4-bit formats first, then larger ones. */
export const PREFERRED_QUANTS = ["Q4_K_M", "Q4_0", "Q4_K_S", "IQ4_XS", "Q5_K_M", "Q6_K", "Q8_0", "F16", "BF16"];

export function quantOf(path: string): string | undefined {
  const names = basename(path)
    .toUpperCase()
    .replace("FP16", "F16")
    .match(/(?<![A-Z\d])(I?Q\d(_[A-Z\d]{1,3})*|B?F16|F32)(?![A-Z\d])/g);
  return names?.at(-1);
}

/** All the files of the model that this file belongs to, in order. */
export function partsOf(path: string): string[] {
  const count = PART.exec(path)?.[2];
  if (!count) return [path];
  return Array.from({ length: Number(count) }, (_, index) =>
    path.replace(PART, `-${String(index + 1).padStart(5, "0")}-of-${count}.gguf`),
  );
}

/** The first file of each model among these. Vision projectors and importance matrices are GGUF too, but no models. */
export function ggufModels(paths: string[]): string[] {
  return paths.filter(
    (path) => /\.gguf$/i.test(path) && !/mmproj|imatrix\.gguf|^\./i.test(basename(path)) && partsOf(path)[0] === path,
  );
}

export function chooseGguf(place: string, models: string[], quant: string | undefined): string {
  const withQuant = (wanted: string) => models.filter((path) => quantOf(path) === wanted);
  const matches = quant
    ? withQuant(quant)
    : (PREFERRED_QUANTS.map(withQuant).find((found) => found.length > 0) ?? models);
  // A repository may hold the same model both whole and split.
  if (new Set(matches.map((path) => basename(path).replace(PART, ".gguf"))).size === 1) return matches[0];
  const problem = matches.length === 0 ? `has no ${quant} file` : "holds several models";
  throw new InputError(`${place} ${problem}. Choose with --quant, or name one file: ${quoteAll(models)}.`);
}

export async function checkGgufFiles(parts: string[]): Promise<void> {
  for (const part of parts) {
    if (!existsSync(part))
      throw new InputError(`${part} is missing. A split model needs all ${parts.length} of its files in one folder.`);
    const file = await open(part);
    const { buffer } = await file.read(Buffer.alloc(4), 0, 4, 0).finally(() => file.close());
    if (buffer.toString("latin1") !== "GGUF") {
      throw new InputError(
        `${part} is not a GGUF file. Give a .gguf file, a folder of safetensors with its config.json, or a Hugging Face repository.`,
      );
    }
  }
}
