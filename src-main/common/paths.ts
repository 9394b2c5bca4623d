import { homedir } from "node:os";
import { join, parse, resolve } from "node:path";
import envPaths from "env-paths";

/** This file is two folders deep both as source and when built. */
export const packageRoot = join(import.meta.dirname, "..", "..");

export const sampleFolder = join(packageRoot, "resources", "sample");

export function dataFolder(): string {
  return resolve(process.env.CREDENCE_HOME || envPaths("credence", { suffix: "" }).data);
}

export function defaultWorkspace(): string {
  return join(dataFolder(), "workspace.sqlite");
}

/** An absolute path from one that a person typed where no shell expands "~". */
export function userPath(typed: string): string {
  return resolve(typed.replace(/^~(?=$|[\\/])/, () => homedir()));
}

// A prefix is the start of files' paths, and may end in a separator, which the path functions would drop.
// So these two add a letter to it while they work.

/** The folder that a prefix points into, and how the names of its files start. */
export function splitPrefix(prefix: string): { folder: string; start: string } {
  const { dir, base } = parse(`${prefix}x`);
  return { folder: dir || ".", start: base.slice(0, -1) };
}

export function joinPrefix(folder: string, start: string): string {
  return join(folder, `${start}x`).slice(0, -1);
}
