import type { LlamaContextSequence, Token } from "node-llama-cpp";
import { argMax } from "../numerics/vectors.ts";
import { sharedLength } from "./chains.ts";

export interface Placed {
  sequence: LlamaContextSequence;
  tokens: Token[];
}

/** The public way between sequences is a file, which would put users' examples on disk. This is what `decide()` uses. */
interface Copying {
  _copyStateFromOtherSequence: (from: LlamaContextSequence, length: number) => Promise<boolean>;
}

/** A copy moves a sequence's whole cache, so it must save this share of the context. */
const WORTH_COPYING = 1 / 16;
/** Tokens. A shorter prefix is evaluated in each sequence that lacks it, all in one pass. */
const WORTH_A_PASS = 64;

/** Evaluates a prefix that several prompts lack only once, by `advance`, and copies it to the others' sequences. */
export async function sharePrefixes(
  batch: Placed[],
  sequences: LlamaContextSequence[],
  advance: (placed: Placed) => Promise<void>,
): Promise<void> {
  for (const [index, { sequence, tokens }] of batch.entries()) {
    const usableOf = (other: Token[]) => Math.min(tokens.length - 1, sharedLength(other, tokens));
    const gainOf = (length: number) => length - usableOf(sequence.contextTokens);
    if (gainOf(tokens.length) < Math.min(WORTH_A_PASS, WORTH_COPYING * sequence.contextSize)) continue;
    const held = sequences.map(({ contextTokens }) => usableOf(contextTokens));
    const donor = argMax(held);
    if (gainOf(held[donor]) >= WORTH_COPYING * sequence.contextSize) {
      const isCopied = await (sequence as unknown as Copying)._copyStateFromOtherSequence(
        sequences[donor],
        held[donor],
      );
      if (!isCopied) await sequence.clearHistory();
    }
    const common = Math.max(0, ...batch.slice(index + 1).map((later) => usableOf(later.tokens)));
    if (gainOf(common) < WORTH_A_PASS) continue;
    await sequence.adaptStateToTokens(tokens.slice(0, common), false);
    await advance({ sequence, tokens: tokens.slice(0, common) });
  }
}
