import type { Prompt } from "./prompt.ts";
import type { Asked } from "./scorer.ts";

/** Evening out to more new tokens than this would cost more than the passes that it saves. */
const MAX_EVENED_TOKENS = 128;
const BATCHES_SORTED = 16;
/** In a longer one, attention takes the time, and a batch shares none of that. */
const SHORT_PROMPT = 768;

export function sharedLength(first: readonly number[], second: readonly number[]): number {
  let length = 0;
  while (length < first.length && first[length] === second[length]) length++;
  return length;
}

/**
 * How many cached tokens each of a batch's prompts keeps. llama.cpp takes sequences in one pass only while they have
 * equally many new tokens, so those with fewer evaluate some again.
 */
export function tokensToKeep(batch: { held: readonly number[]; tokens: readonly number[] }[]): number[] {
  const needs = batch.map(({ held, tokens }) => Math.max(1, tokens.length - sharedLength(held, tokens)));
  const evened = Math.max(...needs.filter((need) => need <= MAX_EVENED_TOKENS));
  return batch.map(({ tokens }, index) => Math.max(0, tokens.length - Math.max(needs[index], evened)));
}

/** All before the last text of a prompt that is read by names. */
const prefixOf = ({ text }: Prompt) => text.slice(0, text.lastIndexOf("\n", text.lastIndexOf("\n") - 1));

/** Whether they are all read by names after one short prefix. */
export function areNamedAlike(prompts: Prompt[]): boolean {
  return (
    prompts.every(({ readout, tokens }) => readout === "names" && tokens.length <= SHORT_PROMPT) &&
    new Set(prompts.map(prefixOf)).size === 1
  );
}

/** Puts like lengths together, up and then down, and moves nothing far from its turn. */
function byLength<Item extends Asked<Prompt>>(items: Item[], window: number): Item[] {
  return [...Map.groupBy(items, (_, index) => Math.floor(index / window))].flatMap(([turn, some]) =>
    some.sort((first, second) => (-1) ** turn * (first.prompt.tokens.length - second.prompt.tokens.length)),
  );
}

/** Prompts that are read by names differ only in their last text, so they leave their chains and go by prefix. */
export function regrouped<Item extends Asked<Prompt>>(chains: Item[][], lanes: number): Item[][] {
  const isNamed = ({ prompt }: Item) => prompt.readout === "names";
  const groups = Map.groupBy(chains.flat().filter(isNamed), ({ prompt }) => prefixOf(prompt));
  const named = [...groups.values()].flatMap((group) => (lanes > 1 ? byLength(group, BATCHES_SORTED * lanes) : group));
  return [...named.map((item) => [item]), ...chains.map((chain) => chain.filter((item) => !isNamed(item)))].filter(
    ({ length }) => length > 0,
  );
}
