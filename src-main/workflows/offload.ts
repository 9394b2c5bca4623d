import { on } from "node:events";
import { extname, join } from "node:path";
import { Worker } from "node:worker_threads";
import { fromFailure } from "../common/errors.ts";
import { SILENT, type Monitor } from "../common/progress.ts";
import type { TaskInput, TaskName, TaskOutput } from "./tasks.ts";
import type { TaskMessage, TaskRequest } from "./worker.ts";

const WORKER_FILE = join(import.meta.dirname, `worker${extname(import.meta.filename)}`);

/** One thread is kept warm between tasks. */
let idle: Worker | undefined;

/** Starts that thread early, so that it loads while the caller does. */
export function warmThread(): void {
  release(new Worker(WORKER_FILE));
}

function release(worker: Worker): void {
  worker.unref();
  if (idle) void worker.terminate();
  else idle = worker;
}

/** Runs a task on a worker thread. Cancelling lets it stop at its next report, never in the middle of a write. */
export async function offload<Name extends TaskName>(
  name: Name,
  input: TaskInput<Name>,
  monitor: Monitor,
): Promise<TaskOutput<Name>> {
  const { signal } = monitor;
  signal.throwIfAborted();
  const worker = idle ?? new Worker(WORKER_FILE);
  idle = undefined;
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
        release(worker);
        if ("failure" in message) throw fromFailure(message.failure);
        return message.output as TaskOutput<Name>;
      }
    }
    throw new Error(`The thread that ran ${name} ended without an answer.`);
  } finally {
    signal.removeEventListener("abort", cancel);
  }
}

export type Help = <Name extends TaskName>(name: Name, input: TaskInput<Name>) => Promise<TaskOutput<Name>>;

/** Lets a task give parts of its work to further threads. They report nothing, and stop when it ends. */
export async function withHelpers<T>(work: (help: Help) => Promise<T>): Promise<T> {
  const ended = new AbortController();
  const monitor = { ...SILENT, signal: ended.signal };
  try {
    return await work((name, input) => {
      const part = offload(name, input, monitor);
      // The task may fail before it comes to await this part.
      part.catch(() => undefined);
      return part;
    });
  } finally {
    ended.abort();
  }
}
