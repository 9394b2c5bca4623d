import { enableCompileCache } from "node:module";
import { parentPort, workerData } from "node:worker_threads";
import { CancelledError, toFailure } from "../../common/errors.ts";
import type { Reporter } from "../../common/progress.ts";
import { HELPER_TASKS } from "./helper-tasks.ts";
import type { TaskMessage, TaskRequest } from "./messages.ts";
import { TASKS } from "./tasks.ts";

const LOADERS: Record<string, () => Promise<unknown>> = { ...TASKS, ...HELPER_TASKS };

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
    const task = (await LOADERS[name]()) as (input: unknown, reporter: Reporter) => unknown;
    send({ output: await task(input, reporter) });
  } catch (error) {
    send({ failure: toFailure(error) });
  }
}

// A failure will show when the task is run.
if (workerData) LOADERS[workerData as string]().catch(() => undefined);

parentPort?.on("message", (request: TaskRequest) => void runTask(request));
