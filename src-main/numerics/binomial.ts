import binomialCdf from "@stdlib/stats-base-dists-binomial-cdf";
import { Z_95 } from "./normal.ts";

export type Interval = [low: number, high: number];

/** The chance of at least `successes` in `trials`: the p-value of a one-sided exact binomial test. */
export function binomialUpperTail(successes: number, trials: number, chance: number): number {
  return successes === 0 ? 1 : binomialCdf(trials - successes, trials, 1 - chance);
}

/** Wilson's 95% score interval for a proportion. */
export function wilsonInterval(successes: number, trials: number): Interval {
  const centre = successes + Z_95 ** 2 / 2;
  const reach = Z_95 * Math.sqrt((successes * (trials - successes)) / trials + Z_95 ** 2 / 4);
  const scale = trials + Z_95 ** 2;
  return [Math.max(0, (centre - reach) / scale), Math.min(1, (centre + reach) / scale)];
}
