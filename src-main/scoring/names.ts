import { logSumExp } from "../numerics/softmax.ts";
import { range } from "../numerics/vectors.ts";
import type { Reading } from "./reading.ts";

/** The options whose names agree on their first `depth` tokens, and the probability that reaches them. */
interface Branch {
  options: number[];
  depth: number;
  logprob: number;
}

const END = -1;

/** A branch with less of the options' probability than this is not worth a decode. */
export const NEGLIGIBLE_SHARE = 0.01;

/** The tokens that start with a line break: "Ċ" in byte-level vocabularies, "<0x0A>" in SentencePiece. */
export function lineEndTokens(vocabulary: readonly string[]): number[] {
  return range(vocabulary.length).filter((token) => /^(Ċ|\n|<0x0A>$)/.test(vocabulary[token]));
}

/**
 * Walks the tree of the names' tokens, likeliest branch first. The model is asked only where names part, and its
 * answer there is shared out among them. A name that is the start of another gets the probability of an `ends` token.
 * The first fork is not renormalised, so that the results add up to the probability of answering with an option.
 */
export function* readNames(names: number[][], ends: number[]): Reading {
  const logprobs = names.map(() => NaN);
  const waiting: Branch[] = [{ options: range(names.length), depth: 0, logprob: 0 }];
  let mass: number | undefined;
  let best = -Infinity;
  for (let branch; (branch = waiting.sort((first, second) => first.logprob - second.logprob).pop());) {
    const { options, depth, logprob } = branch;
    const forks = [...Map.groupBy(options, (option) => names[option].at(depth) ?? END)];
    // A branch that could still hold the likeliest option is never skipped.
    const isNegligible = logprob < Math.min(best, Math.log(NEGLIGIBLE_SHARE));
    if (options.length === 1 || isNegligible || (forks.length === 1 && forks[0][0] === END)) {
      const each = logprob - Math.log(options.length);
      for (const option of options) logprobs[option] = each;
      best = Math.max(best, each);
    } else if (forks.length === 1) {
      waiting.push({ ...branch, depth: depth + 1 });
    } else {
      const groups = forks.map(([token]) => (token === END ? ends : [token]));
      const next = yield { answered: names[options[0]].slice(0, depth), groups };
      const total = logSumExp(next);
      mass ??= total;
      forks.forEach(([, options], fork) =>
        waiting.push({ options, depth: depth + 1, logprob: logprob + next[fork] - total }),
      );
    }
  }
  return logprobs.map((logprob) => logprob + (mass ?? 0));
}
