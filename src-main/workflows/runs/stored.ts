import type { Reporter } from "../../common/progress.ts";
import { planRun, type NewRow } from "../../store/run-rows.ts";
import { findRun, finishRun, getRun, removeRun, type NewRun, type Run } from "../../store/runs.ts";
import { summariseScores, type ScoreSummary } from "../../store/scores.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";

interface RunRequest {
  workspace: string;
  id: number;
}

export function describeRun({ workspace: path, id }: RunRequest): Promise<Run & ScoreSummary> {
  return withWorkspace(path, (workspace) => ({ ...getRun(workspace, id), ...summariseScores(workspace, id) }));
}

export function deleteRun({ workspace: path, id }: RunRequest): Promise<Run> {
  return withWorkspace(path, (workspace) => {
    const run = getRun(workspace, id);
    removeRun(workspace, id);
    return run;
  });
}

/** Stores rows that come with their scores, unless the same files were imported before. */
export async function importRun(
  workspace: Workspace,
  key: string,
  run: NewRun,
  rows: Iterable<NewRow> | AsyncIterable<NewRow>,
  reporter: Reporter,
): Promise<Run> {
  const known = findRun(workspace, key);
  if (known?.finishedAt) return known;
  const { id } = await planRun(workspace, key, run, rows, (done) =>
    reporter.progress({ stage: `Importing ${run.name}`, done, total: null, unit: "rows" }),
  );
  return finishRun(workspace, id);
}
