import type { Workspace } from "./workspace.ts";

/** A scorer's raw answer for one row under one order. */
export interface Score {
  position: number;
  order: number;
  /** In canonical option order. */
  logprobs: number[];
  keptLength: number | null;
  backend: string | null;
  promptKey: Buffer | null;
}

export interface ScoreSummary {
  scoredRows: number;
  scores: number;
  cutRows: number;
  backends: string[];
}

export function addScores(workspace: Workspace, runId: number, scores: Score[]): void {
  const insert = workspace.prepare("INSERT OR IGNORE INTO scores VALUES (?, ?, ?, ?, ?, ?, ?)");
  const add = workspace.transaction(() => {
    for (const { position, order, logprobs, keptLength, backend, promptKey } of scores) {
      insert.run(runId, position, order, JSON.stringify(logprobs), keptLength, backend, promptKey);
    }
  });
  add.immediate();
}

/** Looks for the same prompt's score in any run. */
export function scoreFinder(
  workspace: Workspace,
): (promptKey: Buffer) => Pick<Score, "logprobs" | "backend"> | undefined {
  const select = workspace.prepare<[Buffer], { logprobs: string; backend: string }>(
    "SELECT logprobs, backend FROM scores WHERE prompt_key = ? LIMIT 1",
  );
  return (promptKey) => {
    const found = select.get(promptKey);
    return found && { ...found, logprobs: JSON.parse(found.logprobs) as number[] };
  };
}

export function summariseScores(workspace: Workspace, runId: number): ScoreSummary {
  const query = `SELECT count(DISTINCT position) AS scoredRows, count(*) AS scores,
      count(DISTINCT position) FILTER (WHERE kept_length IS NOT NULL) AS cutRows,
      json_group_array(DISTINCT backend) FILTER (WHERE backend IS NOT NULL) AS backends
    FROM scores WHERE run_id = ?`;
  const summary = workspace.prepare(query).get(runId) as Omit<ScoreSummary, "backends"> & { backends: string };
  return { ...summary, backends: JSON.parse(summary.backends) as string[] };
}
