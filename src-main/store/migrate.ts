import { renameSync, rmSync, writeFileSync } from "node:fs";
import { threadId } from "node:worker_threads";
import type { Database } from "better-sqlite3";
import { InputError } from "../common/errors.ts";
import initial from "./migrations/001-initial.ts";
import fewLabels from "./migrations/002-few-labels.ts";
import labellings from "./migrations/003-labellings.ts";
import workbench from "./migrations/004-workbench.ts";
import oneQuestion from "./migrations/005-one-question/index.ts";

/** SQL, or a function where stored data must be worked over. */
type Migration = string | ((database: Database) => void);

/** Migration n takes a workspace from format n − 1 to n. Released ones are never edited. */
export const MIGRATIONS: Migration[] = [initial, fewLabels, labellings, workbench, oneQuestion];

/** "CRED" in the file's header. */
const APPLICATION_ID = 0x43524544;

export function formatVersion(database: Database): number {
  return database.pragma("user_version", { simple: true }) as number;
}

function checkOpenable(database: Database, latest: number): void {
  const isEmpty = database.prepare("SELECT count(*) FROM sqlite_schema").pluck().get() === 0;
  if (!isEmpty && database.pragma("application_id", { simple: true }) !== APPLICATION_ID) {
    throw new InputError(
      `${database.name} is another program's database, not a Credence workspace. Give --workspace another file.`,
    );
  }
  if (formatVersion(database) > latest) {
    throw new InputError(
      `${database.name} has format ${formatVersion(database)}, from a newer Credence; this one reads up to ${latest}. Update Credence.`,
    );
  }
}

export function migrate(database: Database, migrations = MIGRATIONS): void {
  checkOpenable(database, migrations.length);
  const found = formatVersion(database);
  if (found === migrations.length) return;
  if (found > 0) {
    const backup = `${database.name}.format-${found}.backup`;
    // Under a name of its own first: another process may be upgrading too, and a backup must never be half a file.
    const draft = `${backup}.${process.pid}.${threadId}`;
    try {
      writeFileSync(draft, "", { mode: 0o600 });
      database.prepare("VACUUM INTO ?").run(draft);
      if (formatVersion(database) === found) renameSync(draft, backup);
    } finally {
      rmSync(draft, { force: true });
    }
  }
  const upgrade = database.transaction(() => {
    // Read again under the write lock: another process may have got here first.
    for (const migration of migrations.slice(formatVersion(database))) {
      if (typeof migration === "string") database.exec(migration);
      else migration(database);
    }
    database.pragma(`application_id = ${APPLICATION_ID}`);
    database.pragma(`user_version = ${migrations.length}`);
  });
  upgrade.immediate();
}
