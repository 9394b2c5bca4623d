import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { batcher } from "../../src-main/workflows/serving/batcher.ts";

test("what waits is batched, a hang-up leaves the line, and a batch that nobody wants is stopped", async () => {
  const batches = [];
  const { ask } = batcher(3, async (tickets, signal) => {
    batches.push(tickets.map(({ input }) => input));
    if (batches.length === 1) await once(signal, "abort");
    tickets.forEach(({ input, resolve }) => resolve(input.toUpperCase()));
  });
  const [gone, stays] = [new AbortController(), new AbortController().signal];
  const first = ask("a", gone.signal);
  await delay(10);
  const rest = ["b", "c", "d", "e", "f"].map((input) => ask(input, input === "c" ? gone.signal : stays));
  gone.abort();
  expect((await Promise.allSettled([first, ...rest])).map(({ value }) => value ?? "-").join("")).toBe("-B-DEF");
  expect(batches).toEqual([["a"], ["b", "d", "e"], ["f"]]);
});
