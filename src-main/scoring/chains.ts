import { sum } from "../numerics/vectors.ts";
import type { Prompt } from "./prompt.ts";
import type { Asked } from "./scorer.ts";

/** On a CPU, another sequence is worth evaluating the prefix again only for this many times as much work. */
const WORK_PER_PREFIX = 20;

export function sharedLength(first: readonly number[], second: readonly number[]): number {
  let length = 0;
  while (length < first.length && first[length] === second[length]) length++;
  return length;
}

/** Prompts that are read by names differ only in their last text, so they are chained by prefix instead. */
export function regrouped<Item extends Asked<Prompt>>(chains: Item[][], sequences: number, onGpu: boolean): Item[][] {
  const isNamed = ({ prompt }: Item) => prompt.readout === "names";
  const groups = Map.groupBy(chains.flat().filter(isNamed), ({ prompt: { text } }) =>
    text.slice(0, text.lastIndexOf("\n", text.lastIndexOf("\n") - 1)),
  );
  const named = [...groups].flatMap(([prefix, group]) => {
    const work = sum(group.map(({ prompt }) => prompt.text.length - prefix.length));
    const repaid = Math.max(1, Math.floor(work / (WORK_PER_PREFIX * prefix.length)));
    return [...Map.groupBy(group, (_, index) => index % Math.min(sequences, onGpu ? Infinity : repaid)).values()];
  });
  return [...named, ...chains.map((chain) => chain.filter((item) => !isNamed(item)))].filter(
    ({ length }) => length > 0,
  );
}
