/** Something the user can put right. The message gives the rule, the value and the remedy. */
export class InputError extends Error {}

export class CancelledError extends Error {
  constructor() {
    super("Stopped. Finished work is saved: start the same job again to resume it.");
  }
}

/** An error as plain data, for crossing threads, sockets and the workspace. */
export interface Failure {
  kind: "input" | "cancelled" | "other";
  message: string;
}

const SYSTEM_FAILURES = new Map<unknown, [Failure["kind"], string]>([
  ["ENOENT", ["input", "does not exist. Check the path."]],
  ["EACCES", ["input", "cannot be used: permission denied. Change its permissions or choose another place."]],
  ["EPERM", ["input", "cannot be used. Close any program that has it open, or choose another place."]],
  ["EBUSY", ["input", "is in use. Close the program that has it open, and run the command again."]],
  ["EROFS", ["input", "is on a read-only disk. Choose another place."]],
  ["EISDIR", ["input", "is a folder, where a file is needed."]],
  ["ENOTDIR", ["input", "has a file where a folder is needed."]],
  ["EEXIST", ["input", "is a file, where a folder is needed."]],
  ["ENOSPC", ["other", "cannot be written: the disk is full. Free some space and run the command again."]],
]);

export function toFailure(error: unknown): Failure {
  if (error instanceof InputError) return { kind: "input", message: error.message };
  if (error instanceof CancelledError) return { kind: "cancelled", message: error.message };
  if (!(error instanceof Error)) return { kind: "other", message: String(error) };
  if (error.name === "AbortError") return toFailure(new CancelledError());
  const { code, path } = error as NodeJS.ErrnoException;
  if (code === "ERR_WORKER_OUT_OF_MEMORY")
    return {
      kind: "other",
      message:
        "Credence ran out of memory. Split the input, or set NODE_OPTIONS=--max-old-space-size=16000 on a machine that has it.",
    };
  const known = SYSTEM_FAILURES.get(code);
  return known
    ? { kind: known[0], message: `${path ?? "A file"} ${known[1]}` }
    : { kind: "other", message: error.message };
}

export function fromFailure({ kind, message }: Failure): Error {
  if (kind === "cancelled") return new CancelledError();
  return kind === "input" ? new InputError(message) : new Error(message);
}
