import { setImmediate as breathe } from "node:timers/promises";

export interface Ticket<Input, Output> {
  input: Input;
  /** Aborts when nobody waits for it any more. */
  signal: AbortSignal;
  resolve: (output: Output) => void;
  reject: (error: unknown) => void;
}

/** What arrives while one batch runs makes the next. `run` settles its tickets, and its signal aborts once all of theirs have. */
export function batcher<Input, Output>(
  size: number,
  run: (tickets: Ticket<Input, Output>[], signal: AbortSignal) => Promise<void>,
): { ask: (input: Input, signal: AbortSignal) => Promise<Output>; idle: () => Promise<void> } {
  const waiting = new Set<Ticket<Input, Output>>();
  let running: { tickets: Ticket<Input, Output>[]; stop: AbortController } | undefined;
  let draining: Promise<void> | undefined;

  async function drain(): Promise<void> {
    for (await breathe(); waiting.size > 0; await breathe()) {
      const tickets = waiting.values().take(size).toArray();
      for (const ticket of tickets) waiting.delete(ticket);
      running = { tickets, stop: new AbortController() };
      await run(tickets, running.stop.signal).catch((error: unknown) => tickets.forEach(({ reject }) => reject(error)));
      running = undefined;
    }
    draining = undefined;
  }

  async function ask(input: Input, signal: AbortSignal): Promise<Output> {
    signal.throwIfAborted();
    const { promise, resolve, reject } = Promise.withResolvers<Output>();
    const ticket = { input, signal, resolve, reject };
    const drop = () => {
      waiting.delete(ticket);
      reject(signal.reason);
      if (running?.tickets.every(({ signal }) => signal.aborted)) running.stop.abort();
    };
    signal.addEventListener("abort", drop);
    waiting.add(ticket);
    draining ??= drain();
    return promise.finally(() => signal.removeEventListener("abort", drop));
  }

  return { ask, idle: () => draining ?? Promise.resolve() };
}
