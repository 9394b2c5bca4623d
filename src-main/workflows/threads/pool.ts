import { on } from "node:events";
import { extname, join } from "node:path";
import { Worker } from "node:worker_threads";
import { fromFailure } from "../../common/errors.ts";
import type { Monitor } from "../../common/progress.ts";
import type { TaskMessage, TaskRequest } from "./messages.ts";

const WORKER_FILE = join(import.meta.dirname, `worker${extname(import.meta.filename)}`);

/** V8 would let each thread's short-lived objects pile up to 200 MB, and be no quicker for it. */
const resourceLimits = { maxYoungGenerationSizeMb: 48 };

const DATASETS_KEPT = 2;

/** One thread is kept warm for each home, and one for all other tasks. The last used comes last. */
const idle = new Map<string | undefined, Worker>();

/** Starts the thread for all other tasks early, so that it loads, with the task if that is known, while the caller does. */
export function warmThread(task?: string): void {
  release(new Worker(WORKER_FILE, { workerData: task, resourceLimits }), undefined);
}

function release(worker: Worker, home: string | undefined): void {
  worker.unref();
  if (idle.has(home)) void worker.terminate();
  else idle.set(home, worker);
  for (const oldest of [...idle.keys()].filter((each) => each?.startsWith("dataset")).slice(0, -DATASETS_KEPT)) {
    void idle.get(oldest)?.terminate();
    idle.delete(oldest);
  }
}

/** Cancelling lets a task stop at its next report, never in the middle of a write. */
export async function runOnThread(name: string, input: unknown, monitor: Monitor, home?: string): Promise<unknown> {
  const { signal } = monitor;
  signal.throwIfAborted();
  const worker = idle.get(home) ?? new Worker(WORKER_FILE, { resourceLimits });
  idle.delete(home);
  const cancelled = new Int32Array(new SharedArrayBuffer(4));
  const cancel = () => Atomics.store(cancelled, 0, 1);
  signal.addEventListener("abort", cancel);
  try {
    worker.ref();
    worker.postMessage({ name, input, cancelled } satisfies TaskRequest);
    for await (const [message] of on(worker, "message", { close: ["exit"] }) as AsyncIterable<[TaskMessage]>) {
      if ("progress" in message) {
        if (!signal.aborted) monitor.progress(message.progress);
      } else if ("note" in message) {
        monitor.note(message.note);
      } else {
        release(worker, home);
        if ("failure" in message) throw fromFailure(message.failure);
        return message.output;
      }
    }
    throw new Error(`The thread that ran ${name} ended without an answer.`);
  } finally {
    signal.removeEventListener("abort", cancel);
  }
}
