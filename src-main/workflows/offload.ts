import { on } from "node:events";
import { extname, join } from "node:path";
import { Worker } from "node:worker_threads";
import { fromFailure } from "../common/errors.ts";
import { SILENT, type Monitor } from "../common/progress.ts";
import type { TaskInput, TaskName, TaskOutput } from "./tasks.ts";
import type { TaskMessage, TaskRequest } from "./worker.ts";

const WORKER_FILE = join(import.meta.dirname, `worker${extname(import.meta.filename)}`);

/** V8 would let each thread's short-lived objects pile up to 200 MB, and be no quicker for it. */
const resourceLimits = { maxYoungGenerationSizeMb: 48 };

/** Tasks that keep something in memory between calls take turns on a thread of their own. */
const HOMES: Partial<Record<TaskName, string>> = {
  browseDataset: "dataset",
  editDataset: "dataset",
  datasetAsFile: "dataset",
  planConsultation: "labelling",
  settleLabelling: "labelling",
  orderOverview: "orders",
  mixturePicture: "orders",
  abstentionPicture: "orders",
  orderRows: "orders",
};

/** Each dataset has its own, so that indexing a new one does not hold up the one on the screen. */
function homeOf(name: TaskName, input: unknown): string | undefined {
  return HOMES[name] === "dataset" ? `dataset ${(input as { id: number }).id}` : HOMES[name];
}

const DATASETS_KEPT = 2;

/** One thread is kept warm for each home, and one for all other tasks. The last used comes last. */
const idle = new Map<string | undefined, Worker>();
const lastInLine = new Map<string, Promise<unknown>>();

/** Starts the thread for all other tasks early, so that it loads, with the task if that is known, while the caller does. */
export function warmThread(task?: TaskName): void {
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

/** Runs a task on a worker thread. Cancelling lets it stop at its next report, never in the middle of a write. */
export function offload<Name extends TaskName>(
  name: Name,
  input: TaskInput<Name>,
  monitor: Monitor,
): Promise<TaskOutput<Name>> {
  const home = homeOf(name, input);
  if (!home) return runOnThread(name, input, monitor);
  const turn = Promise.allSettled([lastInLine.get(home)]).then(() => runOnThread(name, input, monitor));
  lastInLine.set(
    home,
    turn.then(
      () => undefined,
      () => undefined,
    ),
  );
  return turn;
}

async function runOnThread<Name extends TaskName>(
  name: Name,
  input: TaskInput<Name>,
  monitor: Monitor,
): Promise<TaskOutput<Name>> {
  const { signal } = monitor;
  signal.throwIfAborted();
  const home = homeOf(name, input);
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
