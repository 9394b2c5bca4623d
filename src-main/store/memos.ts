import { digest } from "../common/digest.ts";
import type { Workspace } from "./workspace.ts";

export async function remember<T>(workspace: Workspace, about: unknown[], find: () => Promise<T>): Promise<T> {
  const key = digest(...about);
  const known = workspace.prepare<[string], string>("SELECT value FROM memos WHERE key = ?").pluck().get(key);
  if (known !== undefined) return JSON.parse(known) as T;
  const value = await find();
  workspace.prepare("INSERT OR IGNORE INTO memos VALUES (?, ?)").run(key, JSON.stringify(value));
  return value;
}

export function isRemembered(workspace: Workspace, about: unknown[]): boolean {
  return workspace.prepare("SELECT 1 FROM memos WHERE key = ?").get(digest(...about)) !== undefined;
}
