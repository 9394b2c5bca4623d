import type { Failure } from "../../common/errors.ts";
import type { Progress } from "../../common/progress.ts";

export interface TaskRequest {
  name: string;
  input: unknown;
  /** Shared memory, since a busy thread reads no messages. */
  cancelled: Int32Array;
}

export type TaskMessage = { progress: Progress } | { note: string } | { output: unknown } | { failure: Failure };

/** A table of tasks holds a function that loads each. */
type Loader = () => Promise<(input: never, reporter: never) => unknown>;

export type InputOf<Load extends Loader> = Parameters<Awaited<ReturnType<Load>>>[0];
export type OutputOf<Load extends Loader> = Awaited<ReturnType<Awaited<ReturnType<Load>>>>;
