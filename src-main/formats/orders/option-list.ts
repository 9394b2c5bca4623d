import { existsSync } from "node:fs";
import { z } from "zod";
import { labelKey } from "../../analysis/labels.ts";
import { InputError } from "../../common/errors.ts";
import { quote } from "../../../src-shared/wording.ts";
import { readCheckedJson } from "../checked-json.ts";
import { readLines } from "../tables/text.ts";

async function namesIn(given: string): Promise<string[]> {
  if (!existsSync(given)) return given.split(",");
  if (/\.json$/i.test(given))
    return readCheckedJson(given, z.array(z.string(), "must be a list of the options' names"));
  return readLines(given);
}

/** Reads `--options`: names with commas between them, or a file with one on each line, or a JSON list. */
export async function readOptionList(given: string): Promise<string[]> {
  const names = (await namesIn(given)).map((name) => name.trim()).filter(Boolean);
  if (names.length < 2)
    throw new InputError(
      `--options ${quote(given)} is neither a file of options nor two or more names with commas between them.`,
    );
  const twice = Map.groupBy(names, labelKey)
    .values()
    .find((same) => same.length > 1);
  if (twice) throw new InputError(`--options names ${quote(twice[0])} twice. Give each option once.`);
  return names;
}
