import { existsSync, readFileSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { z } from "zod";
import { dataFolder, packageRoot } from "../common/paths.ts";
import { writeWhole } from "../formats/whole-files.ts";

const schema = z.object({
  theme: z.enum(["system", "light", "dark"]).catch("system"),
  /** The newest first, each with the view that was open in it. */
  recent: z.array(z.object({ workspace: z.string(), route: z.string() })).catch([]),
  window: z
    .object({ x: z.int(), y: z.int(), width: z.int(), height: z.int(), maximized: z.boolean() })
    .optional()
    .catch(undefined),
});

export type Preferences = z.infer<typeof schema>;

const MAX_RECENT = 8;

const preferencesFile = () => join(dataFolder(), "preferences.json");

/** They are only conveniences, so a missing or damaged file gives the defaults. */
export function readPreferences(): Preferences {
  try {
    const read = schema.parse(JSON.parse(readFileSync(preferencesFile(), "utf8")));
    return { ...read, recent: read.recent.filter(({ workspace }) => existsSync(workspace)) };
  } catch {
    return schema.parse({});
  }
}

let saving: Promise<unknown> = Promise.resolve();

export function changePreferences(change: (old: Preferences) => Partial<Preferences>): Promise<void> {
  const saved = saving.then(() => {
    const old = readPreferences();
    const text = JSON.stringify({ ...old, ...change(old) });
    // A route may hold words that the user searched for.
    return writeWhole([[preferencesFile(), (draft) => writeFile(draft, text, { mode: 0o600 })]]);
  });
  saving = saved.catch(() => undefined);
  return saved;
}

export function visit(workspace: string, route: string): Promise<void> {
  return changePreferences(({ recent }) => ({
    recent: [{ workspace, route }, ...recent.filter((other) => other.workspace !== workspace)].slice(0, MAX_RECENT),
  }));
}

/** The user's own copy of the demo workspace, made the first time. */
export async function demoWorkspace(): Promise<string> {
  const path = join(dataFolder(), "demo.sqlite");
  const shipped = join(packageRoot, "resources", "demo.sqlite.gz");
  if (!existsSync(path))
    await writeWhole([[path, async (draft) => writeFile(draft, gunzipSync(await readFile(shipped)), { mode: 0o600 })]]);
  return path;
}
