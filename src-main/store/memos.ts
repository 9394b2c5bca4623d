import { digest } from "../common/digest.ts";
import type { Workspace } from "./workspace.ts";

export function recall<T>(workspace: Workspace, about: unknown[]): T | undefined {
  const known = workspace
    .prepare<[string], string>("SELECT value FROM memos WHERE key = ?")
    .pluck()
    .get(digest(...about));
  return known === undefined ? undefined : (JSON.parse(known) as T);
}

export async function remember<T>(workspace: Workspace, about: unknown[], find: () => Promise<T>): Promise<T> {
  const known = recall<T>(workspace, about);
  if (known !== undefined) return known;
  const value = await find();
  workspace.prepare("INSERT OR IGNORE INTO memos VALUES (?, ?)").run(digest(...about), JSON.stringify(value));
  return value;
}
