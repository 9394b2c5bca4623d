import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll } from "vitest";
import { credence, credenceJson } from "./cli.ts";
import { newWorkspace, scratch } from "./scratch.ts";
import { readCsv, TICKETS, writeCsv } from "./tickets.ts";
import { withWorkspace } from "../../src-main/store/workspace.ts";

const embedded = newWorkspace();

beforeAll(async () => {
  await credenceJson(["label", TICKETS, "--out", join(scratch(), "o.csv"), "--workspace", embedded]);
  for (const kind of ["labellings", "datasets"]) await credenceJson([kind, "remove", 1, "--workspace", embedded]);
  await withWorkspace(embedded, (workspace) => workspace.exec("DELETE FROM jobs; DELETE FROM sqlite_sequence"));
});

/** A workspace that has only the sample's embeddings. */
export function embeddedWorkspace() {
  const workspace = newWorkspace();
  copyFileSync(embedded, workspace);
  return workspace;
}

/** The command line in such a workspace. `label` takes rows, and gives the output's as `table`. */
export function desk(workspace = embeddedWorkspace()) {
  const run = (...args) => credence([...args, "--workspace", workspace]);
  const json = (...args) => credenceJson([...args, "--workspace", workspace]);
  const fileOf = (rows, name = "in.csv") => (typeof rows === "string" ? rows : writeCsv(join(scratch(), name), rows));
  const withTable = async (...args) => {
    const out = join(scratch(), "out.csv");
    return { ...(await json(...args, "--out", out)), table: readCsv(out) };
  };
  return {
    workspace,
    run,
    json,
    fileOf,
    label: (rows, ...flags) => withTable("label", fileOf(rows), ...flags),
    exported: (id = 1, ...flags) => withTable("labellings", "export", id, ...flags),
    /** The message of a `label` that must exit with 2. */
    refusal: async (rows, ...flags) => {
      const { code, stderr } = await run("label", fileOf(rows), "--out", join(scratch(), "out.csv"), ...flags);
      return code === 2 ? stderr : `exit ${code}, and no refusal`;
    },
  };
}

export const withoutIds = (rows) =>
  rows.map((row) => Object.fromEntries(Object.entries(row).filter(([column]) => column !== "credence_id")));
