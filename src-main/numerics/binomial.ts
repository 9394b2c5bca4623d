import { Z_95 } from "./normal.ts";

export type Interval = [low: number, high: number];

/** The chance of at least `successes` in `trials`: the p-value of a one-sided exact binomial test. */
export function binomialUpperTail(successes: number, trials: number, chance: number): number {
  if (successes === 0) return 1;
  const logOddsAgainst = Math.log((1 - chance) / chance);
  let tail = 0;
  for (let count = trials, logTerm = trials * Math.log(chance); count >= successes; count--) {
    tail += Math.exp(logTerm);
    logTerm += Math.log(count / (trials - count + 1)) + logOddsAgainst;
  }
  return Math.min(1, tail);
}

/** Wilson's 95% score interval for a proportion. */
export function wilsonInterval(successes: number, trials: number): Interval {
  const centre = successes + Z_95 ** 2 / 2;
  const reach = Z_95 * Math.sqrt((successes * (trials - successes)) / trials + Z_95 ** 2 / 4);
  const scale = trials + Z_95 ** 2;
  return [Math.max(0, (centre - reach) / scale), Math.min(1, (centre + reach) / scale)];
}
