import { existsSync } from "node:fs";
import { InputError } from "../../common/errors.ts";
import { splitPrefix } from "../../common/paths.ts";
import { readTable } from "../tables/read.ts";
import { checkNotInputs } from "../whole-files.ts";
import { ordersPresent } from "./find-score-files.ts";
import { scoreFile } from "./score-files.ts";

export function answersFile(prefix: string): string {
  return `${prefix}answers.jsonl`;
}

async function isOurs(path: string): Promise<boolean> {
  try {
    for await (const [{ fields }] of readTable(path)) return "option_names" in fields;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return false;
}

/** The files that an earlier scoring left at a prefix. Only those may be replaced: anyone else's are refused. */
export async function earlierOutputs(prefix: string, inputs: string[]): Promise<string[]> {
  if (!existsSync(splitPrefix(prefix).folder)) return [];
  const files = [...(await ordersPresent(prefix)).map((order) => scoreFile(prefix, order)), answersFile(prefix)].filter(
    existsSync,
  );
  checkNotInputs(files, inputs);
  for (const file of files) {
    if (!(await isOurs(file)))
      throw new InputError(
        `${file} was not written by Credence and would be replaced. Choose another prefix with --out.`,
      );
  }
  return files;
}
