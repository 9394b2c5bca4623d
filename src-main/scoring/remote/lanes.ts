import { EventEmitter, on } from "node:events";
import { NO_USAGE, type Asked, type Usage } from "../scorer.ts";
import type { Lane, ServerPool } from "./pool.ts";

/** Keeps a pool full of questions, and counts what it does. */
export class Lanes {
  readonly usage: Usage = { ...NO_USAGE };
  readonly #width: number;
  #open = 0;
  #countedTo = 0;

  constructor({ connection }: ServerPool) {
    this.#width = connection.concurrency * connection.addresses.length;
  }

  /** Chains run side by side, and each one's items in turn. Answers that are in by then are yielded together. */
  async *read<Item extends Asked<unknown>>(
    chains: Item[][],
    signal: AbortSignal,
    ask: (prompt: Item["prompt"], lane: Lane) => Promise<number[]>,
  ): AsyncGenerator<[Item, number[]][]> {
    const ended = new AbortController();
    const either = AbortSignal.any([signal, ended.signal]);
    const events = new EventEmitter();
    const changes = on(events, "answer", { close: ["end"] });
    const waiting = chains.values();
    const answers: [Item, number[]][] = [];
    let failure: { error: unknown } | undefined;
    const work = async () => {
      const lane = { signal: either };
      for (const chain of waiting) {
        for (const item of chain) {
          answers.push([item, await this.#timed(ask(item.prompt, lane))]);
          events.emit("answer");
        }
      }
    };
    void Promise.all(Array.from({ length: Math.min(this.#width, chains.length) }, work))
      .catch((error: unknown) => (failure = { error }))
      .then(() => events.emit("end"));
    try {
      while (!(await changes.next()).done) if (answers.length > 0) yield answers.splice(0);
      if (failure) throw failure.error;
    } finally {
      ended.abort();
    }
  }

  /** Seconds count once, however many questions are open. */
  async #timed<T>(answer: Promise<T>): Promise<T> {
    if (this.#open++ === 0) this.#countedTo = performance.now();
    try {
      return await answer;
    } finally {
      this.#open--;
      this.usage.seconds += (performance.now() - this.#countedTo) / 1000;
      this.#countedTo = performance.now();
    }
  }
}
