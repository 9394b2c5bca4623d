import { readFileSync, statSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
import { call } from "../../src-main/api/index.ts";
import { describeProgress, progressTimer } from "../../src-main/common/progress.ts";
import { claimJob, getJob, reportJob, requestCancel } from "../../src-main/store/jobs.ts";
import { migrate, MIGRATIONS } from "../../src-main/store/migrate.ts";
import { checkHealth, whenFree, withWorkspace } from "../../src-main/store/workspace.ts";
import { credence } from "../support/cli.ts";
import { fixturePath, newWorkspace, scratch, scratchFile, testContext } from "../support/scratch.ts";

test("a new workspace is private, and many processes can create it at once", async () => {
  const path = newWorkspace();
  const results = await Promise.all([1, 2, 3, 4].map(() => credence(["runs", "list", "--workspace", path])));
  expect(results.map(({ code, stderr }) => [code, stderr])).toEqual(Array(4).fill([0, ""]));
  expect(await withWorkspace(path, checkHealth)).toEqual({ format: MIGRATIONS.length, integrity: "ok" });
  if (process.platform !== "win32") expect(statSync(path).mode & 0o777).toBe(0o600);
});

test("a write waits for another writer without blocking its thread", async () => {
  const path = newWorkspace();
  await withWorkspace(path, async (workspace) => {
    const other = new Sqlite(path);
    other.exec("BEGIN IMMEDIATE; CREATE TABLE turns (who TEXT); INSERT INTO turns VALUES ('other')");
    const written = whenFree(workspace, () =>
      workspace.exec("BEGIN IMMEDIATE; INSERT INTO turns VALUES ('we'); COMMIT"),
    );
    other.exec("COMMIT").close();
    await written;
    expect(workspace.prepare("SELECT who FROM turns").pluck().all()).toEqual(["other", "we"]);
  });
});

test("a migration keeps a backup, and one that fails changes nothing", async () => {
  const path = newWorkspace();
  await withWorkspace(path, (workspace) => {
    expect(() => migrate(workspace, [...MIGRATIONS, "DROP TABLE memos; nonsense"])).toThrow("syntax error");
    migrate(workspace, [...MIGRATIONS, "DROP TABLE memos"]);
  });
  await expect(withWorkspace(path, checkHealth)).rejects.toThrow("from a newer Credence");
  expect((await withWorkspace(`${path}.format-${MIGRATIONS.length}.backup`, checkHealth)).format).toBe(
    MIGRATIONS.length,
  );
});

test("a workspace of format 1 opens whole", async () => {
  const context = testContext({ workspace: scratchFile("old.sqlite", readFileSync(fixturePath("format-1.sqlite"))) });
  expect(await call("datasets.list", {}, context)).toMatchObject({ datasets: [{ name: "tickets", rows: 4 }] });
  expect(await call("jobs.list", {}, context)).toMatchObject({
    jobs: [
      { kind: "score", state: "done" },
      { kind: "build", state: "done" },
    ],
  });
  expect((await call("runs.calibration", { id: 1 }, context)).splits).toMatchObject({
    validation: { rows: 2 },
    test: { rows: 2 },
  });
  expect(await call("runs.export", { id: 2, out: `${scratch()}/` }, context)).toMatchObject({
    orders: ["01", "10"],
    evaluations: 8,
  });
});

test("a file that is no workspace is refused and left as it was", async () => {
  const foreign = newWorkspace();
  new Sqlite(foreign).exec("CREATE TABLE mine (a)").close();
  for (const path of [foreign, scratchFile("notes.csv", "text,label\n".repeat(50))]) {
    const before = readFileSync(path);
    await expect(withWorkspace(path, checkHealth)).rejects.toThrow("not a Credence workspace");
    expect(readFileSync(path)).toEqual(before);
  }
});

test("a job has one holder until its lease lapses, and the old holder then has no say", () =>
  withWorkspace(newWorkspace(), (workspace) => {
    onTestFinished(() => void vi.useRealTimers());
    const claim = () => claimJob(workspace, "key", "build", {});
    const first = claim();
    expect(claim()).toMatchObject({ id: first.jobId, state: "running" });
    vi.setSystemTime(Date.now() + 31_000);
    expect(getJob(workspace, first.jobId).state).toBe("interrupted");
    const second = claim();
    expect(reportJob(workspace, first, "failed", { notes: [] })).toBe(false);
    expect(reportJob(workspace, second, "running", { notes: [] })).toBe(true);
    requestCancel(workspace, second.jobId);
    expect(reportJob(workspace, second, "running", { notes: [] })).toBe(false);
  }));

test("rate and time left leave out what was done before a resume", () => {
  let now = 0;
  const timed = progressTimer(() => now);
  timed({ stage: "Scoring", done: 500, total: 1000, unit: "rows" });
  now = 50_000;
  expect(describeProgress(timed({ stage: "Scoring", done: 600, total: 1000, unit: "rows" }))).toBe(
    "Scoring: 600 of 1,000 rows, 2 rows/s, 3 min left",
  );
});
