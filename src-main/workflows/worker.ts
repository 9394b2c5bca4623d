import { enableCompileCache } from "node:module";
import { parentPort, workerData } from "node:worker_threads";
import { CancelledError, toFailure, type Failure } from "../common/errors.ts";
import type { Progress, Reporter } from "../common/progress.ts";
import { TASKS, type TaskName } from "./tasks.ts";

export interface TaskRequest {
  name: TaskName;
  input: unknown;
  /** Shared memory, since a busy thread reads no messages. */
  cancelled: Int32Array;
}

export type TaskMessage = { progress: Progress } | { note: string } | { output: unknown } | { failure: Failure };

const REPORT_MILLISECONDS = 100;

// Each thread has to ask for it.
enableCompileCache();

const send = (message: TaskMessage) => parentPort?.postMessage(message);

async function runTask({ name, input, cancelled }: TaskRequest): Promise<void> {
  let reportedAt = 0;
  const reporter: Reporter = {
    note: (note) => send({ note }),
    progress: (progress) => {
      if (Atomics.load(cancelled, 0)) throw new CancelledError();
      if (Date.now() - reportedAt < REPORT_MILLISECONDS) return;
      reportedAt = Date.now();
      send({ progress });
    },
  };
  try {
    const task = (await TASKS[name]()) as (input: unknown, reporter: Reporter) => unknown;
    send({ output: await task(input, reporter) });
  } catch (error) {
    send({ failure: toFailure(error) });
  }
}

// A failure will show when the task is run.
if (workerData) TASKS[workerData as TaskName]().catch(() => undefined);

parentPort?.on("message", (request: TaskRequest) => void runTask(request));
