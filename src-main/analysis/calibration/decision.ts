export const DECISION_TYPES = ["choice", "noul", "score"] as const;

export type DecisionType = (typeof DECISION_TYPES)[number];

/** For an option that a scorer left out or rounded to zero. No log loss can be fitted to −∞. */
export const UNSEEN_LOGPROB = Math.log(1e-6);

/** One scored question with a known answer. Everything is in canonical option order. */
export interface Decision {
  source: string;
  type: DecisionType;
  options: string[];
  gold: number;
  logprobs: number[];
  /** `shown[d]` is the option that stood at position d, where that is known. */
  shown?: number[];
}

/** Many decisions' numbers, flat: row i's options lie from `starts[i]` up to `starts[i + 1]`. */
export class ScoreTable {
  readonly starts = [0];
  readonly logprobs: number[] = [];
  readonly gold: number[] = [];

  get rows(): number {
    return this.gold.length;
  }

  add({ logprobs, gold }: Pick<Decision, "logprobs" | "gold">): void {
    this.starts.push(this.logprobs.push(...logprobs));
    this.gold.push(gold);
  }

  logprobsOf(row: number): number[] {
    return this.logprobs.slice(this.starts[row], this.starts[row + 1]);
  }
}
