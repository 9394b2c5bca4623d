import { readdir } from "node:fs/promises";
import { sep } from "node:path";
import { userPath } from "../common/paths.ts";

const MAX_SUGGESTIONS = 30;

/** Completes a path as it is typed. The page may be on another machine than the files, so it has no dialog to use. */
export async function suggestPaths(typed: string): Promise<string[]> {
  const folder = typed.slice(0, Math.max(typed.lastIndexOf("/"), typed.lastIndexOf(sep)) + 1);
  const start = typed.slice(folder.length).toLowerCase();
  const entries = await readdir(userPath(folder), { withFileTypes: true }).catch(() => []);
  return entries
    .filter(({ name }) => name.toLowerCase().startsWith(start) && (start !== "" || !name.startsWith(".")))
    .map((entry) => folder + entry.name + (entry.isDirectory() ? sep : ""))
    .sort()
    .slice(0, MAX_SUGGESTIONS);
}
