import { setTimeout as delay } from "node:timers/promises";
import { digest } from "../common/digest.ts";
import { toFailure } from "../common/errors.ts";
import { progressTimer, type Monitor } from "../common/progress.ts";
import { claimJob, pinJob, reportJob, type Job, type JobStatus, type Lease } from "../store/jobs.ts";
import { whenFree, withWorkspace, type Workspace } from "../store/workspace.ts";

export interface JobContext extends Monitor {
  /** The workspace's file. */
  workspace: string;
  /** Called as soon as the job has an id, whether it starts or has to wait. */
  onJob?: (id: number) => void;
  /** The job goes on with the inputs that it began with. */
  isResumed?: boolean;
}

export interface JobMonitor extends Monitor {
  /** Finds the job's inputs, which hold these datasets, or gives those that it found before it was stopped. */
  pin: <Inputs>(find: () => Promise<Inputs>, datasetsOf: (inputs: Inputs) => number[]) => Promise<Inputs>;
}

export interface JobRequest {
  kind: string;
  params: object;
  /** The parameters that make two requests the same work. */
  identity: unknown;
}

const RENEW_MILLISECONDS = 500;

async function takeLease(
  workspace: Workspace,
  { kind, params, identity }: JobRequest,
  context: JobContext,
): Promise<Lease> {
  for (let waited = false; ; waited = true) {
    const claim = await whenFree(workspace, () =>
      claimJob(workspace, digest(kind, identity), kind, params, context.isResumed),
    );
    context.onJob?.("token" in claim ? claim.jobId : claim.id);
    if ("token" in claim) return claim;
    if (!waited) context.note(`The same work is already running as job ${claim.id}. Waiting for it to end.`);
    if (claim.progress) context.progress(claim.progress);
    await delay(RENEW_MILLISECONDS, undefined, { signal: context.signal });
  }
}

/** Renews until the work ends, and stops the work where a renewal is refused. None is under way once this returns. */
async function renewing<T>(renew: () => Promise<boolean>, stop: AbortController, work: Promise<T>): Promise<T> {
  let renewal: Promise<unknown> | undefined;
  const timer = setInterval(() => {
    renewal ??= renew()
      .then(
        (isHeld) => isHeld || stop.abort(),
        (error: unknown) => stop.abort(error),
      )
      .finally(() => (renewal = undefined));
  }, RENEW_MILLISECONDS);
  return work.finally(() => (clearInterval(timer), renewal));
}

/** Runs work under a lease in the workspace, where any other process can watch it and ask it to stop. */
export function runJob<Result extends Pick<JobStatus, "runId" | "studyId" | "labellingId" | "datasetId">>(
  request: JobRequest,
  context: JobContext,
  work: (workspace: Workspace, monitor: JobMonitor) => Promise<Result>,
): Promise<Result> {
  return withWorkspace(context.workspace, async (workspace) => {
    const lease = await takeLease(workspace, request, context);
    const stop = new AbortController();
    const signal = AbortSignal.any([context.signal, stop.signal]);
    const status: JobStatus = { notes: [] };
    const timed = progressTimer();
    const monitor: JobMonitor = {
      signal,
      pin: async (find, datasetsOf) => {
        if (lease.pinned) return lease.pinned.inputs as Awaited<ReturnType<typeof find>>;
        const inputs = await find();
        await whenFree(workspace, () => pinJob(workspace, lease, { inputs, datasets: datasetsOf(inputs) }));
        return inputs;
      },
      progress: (progress) => {
        signal.throwIfAborted();
        status.progress = timed(progress);
        context.progress(progress);
      },
      note: (message) => {
        status.notes.push(message);
        context.note(message);
      },
    };
    const report = (state: Job["state"], shown: JobStatus) =>
      whenFree(workspace, () => reportJob(workspace, lease, state, shown));

    try {
      const result = await renewing(() => report("running", status), stop, work(workspace, monitor));
      const { runId, studyId, labellingId, datasetId } = result;
      await report("done", { notes: status.notes, runId, studyId, labellingId, datasetId });
      return result;
    } catch (error) {
      const failure = toFailure(error);
      await report(failure.kind === "cancelled" ? "cancelled" : "failed", { ...status, failure });
      throw error;
    }
  });
}
