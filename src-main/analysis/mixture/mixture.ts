import { mean } from "../../numerics/vectors.ts";

/**
 * A mixture over K z-scores, each in one of two hidden states. With probability λ all share a state (the tied part);
 * otherwise each draws its own (the free part). The keys are those of the saved-parameter files.
 */
export interface Mixture {
  lambda: number;
  /** [state], in the tied part. */
  pi: number[];
  /** [state][k], in the free part. */
  rho: number[][];
  /** [part][state][k], the tied part first. */
  mu: number[][][];
  /** Variances, laid out as `mu`. */
  sigma: number[][][];
  /** A z-score at or beyond a bound counts only as lying in that tail. */
  left_censor?: number[];
  right_censor?: number[];
}

/** For each of the K dimensions, every row's value. */
export type Columns = Float64Array[];

export const TIED = 0;
export const FREE = 1;

/** The state that means "this is the answer": the higher one, in whichever part has the more weight. */
export function yesState({ lambda, mu }: Mixture): 0 | 1 {
  const [first, second] = mu[lambda > 0.5 ? TIED : FREE];
  return mean(first) > mean(second) ? 0 : 1;
}

/** The share of rows that the mixture expects to be inconsistent. */
export function inconsistencyThreshold({ lambda, rho }: Mixture): number {
  const [allFirst, allSecond] = rho.map((shares) => shares.reduce((product, share) => product * share, 1));
  return (1 - lambda) * (1 - allFirst - allSecond);
}

export function uncensored({ lambda, pi, rho, mu, sigma }: Mixture): Mixture {
  return { lambda, pi, rho, mu, sigma };
}
