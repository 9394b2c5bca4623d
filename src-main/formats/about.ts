import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { entriesOf, readCheckedJson } from "./checked-json.ts";
import type { Source } from "./labelled-texts.ts";

const descriptions = entriesOf(z.string("Write each as label: description"));

const about = z.strictObject({
  licence: z.string().optional(),
  license: z.string().optional(),
  credit: z.string().optional(),
  instruction: z.string().optional(),
  exclude: z.array(z.string()).optional(),
  descriptions: descriptions.optional(),
});

/** What the rows of a source cannot say about themselves. */
export type About = Omit<z.infer<typeof about>, "license">;

export function readDescriptions(path: string): Promise<[label: string, description: string][]> {
  return readCheckedJson(path, descriptions);
}

/** The source's entry in the given file, or else in an `about.json` beside the source. */
export async function readAbout(source: Source, given: string | undefined): Promise<About | undefined> {
  const path = given ?? join(dirname(source.path), "about.json");
  if (given === undefined && !existsSync(path)) return undefined;
  const entries = await readCheckedJson(path, z.object({ [source.name]: about.optional() }));
  const entry = entries[source.name];
  if (!entry) return undefined;
  const { license, ...rest } = entry;
  return { licence: license, ...rest };
}
