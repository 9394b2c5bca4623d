import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";

const root = mkdtempSync(join(tmpdir(), "credence-test-"));
afterAll(() => rmSync(root, { recursive: true, force: true }));

export const fixturePath = (name) => join(import.meta.dirname, "..", "fixtures", name);
export const fixture = (name) => JSON.parse(readFileSync(fixturePath(name), "utf8"));

/** A new folder that holds these files. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(root, "t"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const scratchFile = (name, content) => join(scratch({ [name]: content }), name);
export const newWorkspace = () => join(scratch(), "workspace.sqlite");
export const jsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
export const readJsonl = (path) =>
  readFileSync(path, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** A handler's context, which collects notes. */
export function testContext(changes = {}) {
  const notes = [];
  return {
    workspace: newWorkspace(),
    signal: new AbortController().signal,
    progress() {},
    note: (note) => notes.push(note),
    notes,
    ...changes,
  };
}
