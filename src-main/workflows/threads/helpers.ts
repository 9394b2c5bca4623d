import { SILENT } from "../../common/progress.ts";
import type { HELPER_TASKS } from "./helper-tasks.ts";
import type { InputOf, OutputOf } from "./messages.ts";
import { runOnThread } from "./pool.ts";

type Tasks = typeof HELPER_TASKS;

export type Help = <Name extends keyof Tasks>(
  name: Name,
  input: InputOf<Tasks[Name]>,
) => Promise<OutputOf<Tasks[Name]>>;

/** Lets a task give parts of its work to further threads. They report nothing, and stop when it ends. */
export async function withHelpers<T>(work: (help: Help) => Promise<T>): Promise<T> {
  const ended = new AbortController();
  const monitor = { ...SILENT, signal: ended.signal };
  try {
    return await work((name, input) => {
      const part = runOnThread(name, input, monitor);
      // The task may fail before it comes to await this part.
      part.catch(() => undefined);
      return part as Promise<never>;
    });
  } finally {
    ended.abort();
  }
}
