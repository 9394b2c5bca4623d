import { logSumExp } from "../numerics/softmax.ts";

/** Asks how likely each group of tokens is to come next, after the prompt and the `answered` tokens. */
export interface Probe {
  answered: number[];
  groups: number[][];
}

/** Yields probes, is given each one's log-probabilities, and returns the options'. */
export type Reading = Generator<Probe, number[], number[]>;

/**
 * Each group's log-probability over the whole vocabulary. `logits` must include the largest logit, and `totalWeight`
 * is the vocabulary's Σ exp(logit − largest).
 */
export function groupLogprobs(logits: ReadonlyMap<number, number>, totalWeight: number, groups: number[][]): number[] {
  const normaliser = Math.max(...logits.values()) + Math.log(totalWeight);
  const logprobs = groups.map((tokens) => logSumExp(tokens.map((token) => logits.get(token) ?? NaN)) - normaliser);
  if (!logprobs.every(Number.isFinite))
    throw new Error(
      "The model gave no finite score for an option. Its file may be damaged: download or convert it again.",
    );
  return logprobs;
}
