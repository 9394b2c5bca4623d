import { InputError } from "../common/errors.ts";
import { logSumExp } from "../numerics/softmax.ts";
import type { Reading } from "./reading.ts";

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

export function* readLetters(letters: number[][]): Reading {
  return yield { answered: [], groups: letters };
}

export function letterMass(logprobs: readonly number[]): number {
  return Math.min(1, Math.exp(logSumExp(logprobs)));
}
