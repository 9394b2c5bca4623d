import { homedir } from "node:os";
import { join, resolve } from "node:path";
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
