import { z } from "zod";
import { InputError } from "../common/errors.ts";
import { describeProgress } from "../common/progress.ts";
import type { Job } from "../store/jobs.ts";
import { checkInput } from "./check-input.ts";
import { datasetHandlers } from "./datasets.ts";
import { decisionHandlers } from "./decisions.ts";
import { change, handler, id, query, type Context, type Handler } from "./handler.ts";
import { labellingHandlers } from "./labelling.ts";
import { machineHandlers } from "./machine.ts";
import { orderHandlers } from "./orders.ts";
import { storedHandlers } from "./stored.ts";
import { worthHandlers } from "./worth.ts";

const JOBS = new Map<string, unknown>([
  ["build", decisionHandlers.build],
  ["score", orderHandlers.score],
  ["worth", worthHandlers.worth],
  ["label", labellingHandlers.label],
  ["import", datasetHandlers["datasets.add"]],
  ["importScores", storedHandlers["runs.add"]],
  ["pull", machineHandlers["models.add"]],
]);

const running = new Set<Promise<unknown>>();

/** Resolves once the jobs that this process started in the background have stopped and saved their state. */
export async function jobsSettled(): Promise<void> {
  await Promise.allSettled(running);
}

/** Answers as soon as the job has an id. From then on its progress and any failure are in the workspace. */
function startJob(kind: string, params: unknown, context: Context): Promise<{ id: number }> {
  const job = JOBS.get(kind) as Handler<z.ZodType, unknown> | undefined;
  if (!job) throw new InputError(`There is no kind of job called "${kind}".`);
  const input = checkInput(job.input, params);
  return new Promise((resolve, reject) => {
    const work = job
      .run(input, { ...context, onJob: (id) => resolve({ id }) })
      .catch(reject)
      .finally(() => running.delete(work));
    running.add(work);
  });
}

export function describeJobs(jobs: Job[]): (Job & { detail: string })[] {
  return jobs.map((job) => ({
    ...job,
    detail: job.failure?.message ?? (job.progress ? describeProgress(job.progress) : ""),
  }));
}

const store = () => import("../store/jobs.ts");

export const jobHandlers = {
  "jobs.list": handler({}, (_, context) =>
    query(context, store(), ({ listJobs }, workspace) => ({
      jobs: describeJobs(listJobs(workspace)),
    })),
  ),
  "jobs.start": handler({ kind: z.string(), params: z.unknown() }, async ({ kind, params }, context) =>
    startJob(kind, params, context),
  ),
  "jobs.resume": handler({ id }, async ({ id }, context) => {
    const { kind, params, failure } = await query(context, store(), ({ getJob }, workspace) => getJob(workspace, id));
    // Input that was refused is read again, since it may have been put right.
    return startJob(kind, params, { ...context, isResumed: failure?.kind !== "input" });
  }),
  "jobs.cancel": handler({ id }, ({ id }, context) =>
    change(context, store(), ({ requestCancel }, workspace) => requestCancel(workspace, id)),
  ),
  "jobs.remove": handler({ id }, ({ id }, context) =>
    change(context, store(), ({ removeJob }, workspace) => removeJob(workspace, id)),
  ),
};
