/** Ctrl+C in a terminal can arrive twice: once directly, and once passed on by npm or the launcher. */
const ECHO_MILLISECONDS = 500;

/** Aborts at the first Ctrl+C, so that the batch in hand is saved. A second one ends the process at once. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  let firstAt: number | undefined;
  const interrupt = () => {
    if (firstAt === undefined) controller.abort();
    else if (Date.now() - firstAt > ECHO_MILLISECONDS) process.kill(process.pid, "SIGKILL");
    firstAt ??= Date.now();
  };
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  if (process.env.CREDENCE_HANDED_OVER) {
    process.on("message", interrupt).on("disconnect", () => process.kill(process.pid, "SIGKILL"));
    process.channel?.unref();
  }
  return controller.signal;
}
