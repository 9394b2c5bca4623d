import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { InputError, type Failure } from "../common/errors.ts";
import { processExists } from "../common/processes.ts";
import type { TimedProgress } from "../common/progress.ts";
import { deleteUnneeded } from "./dependents.ts";
import type { Workspace } from "./workspace.ts";

export interface JobStatus {
  progress?: TimedProgress;
  notes: string[];
  failure?: Failure;
  /** What it made. */
  runId?: number;
  studyId?: number;
  labellingId?: number;
  datasetId?: number;
}

/** What a job's inputs were when it began. A resumed job goes on with them, whatever has been edited or removed since. */
export interface Pinned {
  inputs: unknown;
  datasets: number[];
}

export interface Job extends JobStatus {
  id: number;
  kind: string;
  params: Record<string, unknown>;
  /** `interrupted`: its process went away without a word. */
  state: "running" | "done" | "failed" | "cancelled" | "interrupted";
  cancelRequested: boolean;
}

export interface Lease {
  jobId: number;
  token: string;
  pinned?: Pinned;
}

interface StoredJob {
  id: number;
  kind: string;
  params: string;
  state: Job["state"];
  status: string;
  cancel_requested: number;
  lease_host: string;
  lease_pid: number;
  renewed_at: number;
  pinned: string | null;
}

const LEASE_MILLISECONDS = 30_000;
const COLUMNS = "id, kind, params, state, status, cancel_requested, lease_host, lease_pid, renewed_at";

/** A lease ends when it is no longer renewed or, sooner, when its process is seen to be gone. */
function isHeld(job: StoredJob): boolean {
  if (job.state !== "running" || Date.now() - job.renewed_at > LEASE_MILLISECONDS) return false;
  return job.lease_host !== hostname() || processExists(job.lease_pid);
}

function toJob(job: StoredJob): Job {
  return {
    id: job.id,
    kind: job.kind,
    params: JSON.parse(job.params) as Job["params"],
    state: job.state === "running" && !isHeld(job) ? "interrupted" : job.state,
    cancelRequested: job.cancel_requested === 1,
    ...(JSON.parse(job.status) as JobStatus),
  };
}

export function listJobs(workspace: Workspace): Job[] {
  return workspace
    .prepare<[], StoredJob>(`SELECT ${COLUMNS} FROM jobs ORDER BY state = 'running' DESC, id DESC LIMIT 100`)
    .all()
    .map(toJob);
}

export function getJob(workspace: Workspace, id: number): Job {
  const job = workspace.prepare<[number], StoredJob>("SELECT * FROM jobs WHERE id = ?").get(id);
  if (!job) throw new InputError(`The workspace has no job ${id}. See "credence jobs list".`);
  return toJob(job);
}

/** Takes the job's lease, or returns the job as its present holder last reported it. */
export function claimJob(
  workspace: Workspace,
  key: string,
  kind: string,
  params: unknown,
  isResumed = false,
): Lease | Job {
  const claim = workspace.transaction(() => {
    const existing = workspace.prepare<[string], StoredJob>("SELECT * FROM jobs WHERE key = ?").get(key);
    if (existing && isHeld(existing)) return toJob(existing);
    const [token, pinned] = [randomUUID(), isResumed ? (existing?.pinned ?? null) : null];
    const { lastInsertRowid } = workspace
      .prepare(`REPLACE INTO jobs VALUES (?, ?, ?, ?, 'running', '{"notes":[]}', 0, ?, ?, ?, ?, ?)`)
      .run(existing?.id ?? null, key, kind, JSON.stringify(params), token, hostname(), process.pid, Date.now(), pinned);
    return {
      jobId: Number(lastInsertRowid),
      token,
      pinned: (JSON.parse(pinned ?? "null") as Pinned | null) ?? undefined,
    };
  });
  return claim.immediate();
}

/** Saves the job's status and renews its lease. False means stop: it was cancelled, or another process has taken it. */
export function reportJob(
  workspace: Workspace,
  { jobId, token }: Lease,
  state: Job["state"],
  status: JobStatus,
): boolean {
  const update = `UPDATE jobs SET state = @state, status = @status, renewed_at = @now, pinned = iif(@state = 'done', NULL, pinned)
    WHERE id = @jobId AND lease_token = @token RETURNING cancel_requested`;
  return (
    workspace
      .prepare(update)
      .pluck()
      .get({ state, status: JSON.stringify(status), now: Date.now(), jobId, token }) === 0
  );
}

export function pinJob(workspace: Workspace, { jobId }: Lease, pinned: Pinned): void {
  workspace.prepare("UPDATE jobs SET pinned = ? WHERE id = ?").run(JSON.stringify(pinned), jobId);
}

export function requestCancel(workspace: Workspace, id: number): Job {
  workspace.prepare("UPDATE jobs SET cancel_requested = 1 WHERE id = ? AND state = 'running'").run(id);
  return getJob(workspace, id);
}

/** Forgets a job that is not running. What it scored stays with its run. */
export function removeJob(workspace: Workspace, id: number): void {
  if (getJob(workspace, id).state === "running") throw new InputError(`Job ${id} is running. Cancel it first.`);
  workspace.prepare("DELETE FROM jobs WHERE id = ?").run(id);
  deleteUnneeded(workspace);
}
