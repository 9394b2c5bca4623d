import { InputError } from "../common/errors.ts";
import { logSumExp } from "../numerics/softmax.ts";

export const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];

/**
 * Each letter's tokens, bare and after a space ("Ġ" in byte-level vocabularies, "▁" in SentencePiece). They are
 * looked up, not tokenized: a tokenizer may split " A" in two, and the space would then count for every letter.
 */
export function letterTokens(vocabulary: readonly string[]): number[][] {
  const tokens = LETTERS.map((): number[] => []);
  vocabulary.forEach((piece, token) => {
    const letter = /^[Ġ▁ ]?([A-Z])$/.exec(piece)?.[1];
    if (letter) tokens[LETTERS.indexOf(letter)].push(token);
  });
  const missing = LETTERS.find((_, index) => tokens[index].length === 0);
  if (missing)
    throw new InputError(
      `The model has no token for the letter ${missing}, so its answers cannot be read. Choose another model.`,
    );
  return tokens;
}

/**
 * Each letter's log-probability over the whole vocabulary. `logits` must include the largest logit, and `totalWeight`
 * is the vocabulary's Σ exp(logit − largest).
 */
export function letterLogprobs(
  logits: ReadonlyMap<number, number>,
  totalWeight: number,
  letters: number[][],
): number[] {
  const normaliser = Math.max(...logits.values()) + Math.log(totalWeight);
  const logprobs = letters.map((tokens) => logSumExp(tokens.map((token) => logits.get(token) ?? NaN)) - normaliser);
  if (!logprobs.every(Number.isFinite))
    throw new Error(
      "The model gave no finite score for a letter. Its file may be damaged: download or convert it again.",
    );
  return logprobs;
}

export function letterMass(logprobs: readonly number[]): number {
  return Math.min(1, Math.exp(logSumExp(logprobs)));
}
