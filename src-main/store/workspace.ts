import { closeSync, mkdirSync, openSync, existsSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import Sqlite, { type Database } from "better-sqlite3";
import { InputError } from "../common/errors.ts";
import { formatVersion, migrate } from "./migrate.ts";

export type Workspace = Database;

const BUSY_MILLISECONDS = 60_000;

function explain(error: unknown, path: string): unknown {
  if (!(error instanceof Sqlite.SqliteError)) return error;
  if (error.code === "SQLITE_NOTADB")
    return new InputError(`${path} is not a Credence workspace. Give --workspace another file.`);
  if (error.code.startsWith("SQLITE_CORRUPT"))
    return new InputError(`${path} is damaged. Restore a copy of it, or give --workspace a new file.`);
  if (error.code === "SQLITE_CONSTRAINT_FOREIGNKEY")
    return new Error("The run or dataset was removed while this job worked on it. Start the job again.");
  if (/^SQLITE_(CANTOPEN|READONLY)/.test(error.code)) {
    return new InputError(
      `${path} cannot be opened for writing. Give --workspace a file in a folder that you can write to.`,
    );
  }
  if (error.code === "SQLITE_BUSY")
    return new Error(`Another program has kept ${path} locked for a minute. Close it, and run the command again.`);
  // A full disk shows as an I/O error where the log's index cannot grow.
  return /^SQLITE_(FULL|IOERR)/.test(error.code)
    ? new Error(`The disk that holds ${path} is full, or cannot be written. Free some space and run the command again.`)
    : error;
}

/** Opens a workspace for the length of one piece of work, creating or upgrading it first. */
export async function withWorkspace<T>(path: string, work: (workspace: Workspace) => T | Promise<T>): Promise<T> {
  if (!existsSync(path)) {
    mkdirSync(dirname(path), { recursive: true });
    // It will hold the user's texts, so other accounts on the machine may not read it.
    closeSync(openSync(path, "a", 0o600));
  }
  let database: Database | undefined;
  try {
    database = new Sqlite(path, { timeout: BUSY_MILLISECONDS });
    // It counts only in a new file. Long imports spend their time on pages.
    database.pragma("page_size = 16384");
    migrate(database);
    const opened = database;
    // SQLite does not wait for the lock that this switch needs, which two processes that create one workspace both want.
    await whenFree(opened, () => opened.pragma("journal_mode = WAL"));
    database.pragma("synchronous = NORMAL");
    database.pragma("foreign_keys = ON");
    database.pragma("wal_autocheckpoint = 4000");
    return await work(database);
  } catch (error) {
    throw explain(error, path);
  } finally {
    database?.close();
  }
}

export function checkHealth(workspace: Workspace): { format: number; integrity: string } {
  return { format: formatVersion(workspace), integrity: workspace.pragma("quick_check", { simple: true }) as string };
}

/** All of the work's writes or none, with no other process's in between. */
export function atomically<T>(workspace: Workspace, work: () => T): T {
  return workspace.transaction(work).immediate();
}

/** Reads that all see one state of the workspace. They hold up no writer. */
export function atOneMoment<T>(workspace: Workspace, read: () => T): T {
  return workspace.transaction(read).deferred();
}

/** Writes as soon as nobody else does. SQLite's own waiting would block this thread, and can miss short gaps for seconds. */
export async function whenFree<T>(workspace: Workspace, write: () => T): Promise<T> {
  for (const deadline = Date.now() + BUSY_MILLISECONDS; ; await delay(2)) {
    workspace.pragma("busy_timeout = 0");
    try {
      return write();
    } catch (error) {
      if ((error as { code?: string }).code !== "SQLITE_BUSY" || Date.now() > deadline) throw error;
    } finally {
      workspace.pragma(`busy_timeout = ${BUSY_MILLISECONDS}`);
    }
  }
}

/** Shows what the work would do, and then takes all of its writes back. */
export function rehearsed<T>(workspace: Workspace, work: () => T): T {
  workspace.exec("BEGIN IMMEDIATE");
  try {
    return work();
  } finally {
    if (workspace.inTransaction) workspace.exec("ROLLBACK");
  }
}
