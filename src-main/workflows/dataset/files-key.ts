import { digest } from "../../common/digest.ts";
import type { Split } from "../../common/splits.ts";
import type { ReadingOptions } from "../../formats/labelled-texts.ts";

/** The same bytes under the same name, with the same columns as their text, are one dataset, whichever command reads them. */
export function filesKey(
  name: string,
  files: [split: Split | null, digest: string][],
  text: string[],
  { encoding, sheet }: ReadingOptions,
): string {
  return digest(name, files, text, encoding, sheet);
}
