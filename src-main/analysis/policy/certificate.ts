import { hypergeometricCdf } from "../../numerics/hypergeometric.ts";
import { TIERS } from "./tiers.ts";

/** Counts for each tier. */
export interface Tally {
  rows: number[];
  checked: number[];
  wrong: number[];
  /** Unchecked rows that can no longer be accepted: labelled by hand since the draw, or gone from the file. */
  withdrawn?: number[];
}

/** Where along the tiers, from 0 to 1, each part of δ comes into play. */
export type Starts = [coverage: number, share: number][];

export const USUAL_STARTS: Starts = [[0.2, 1 / 3], [0.4, 1 / 3], [0.7, 1 / 3]]; // prettier-ignore

export interface TierTest {
  p: number;
  /** Whether passing would leave the rows to accept within the target, and any to accept. */
  suffices: boolean;
  acceptable: number;
}

/** 1 − 0.95 is a hair over 0.05, and 1 − 0.9 a hair under 0.1. */
const ROUNDING = 1e-9;

/**
 * Tests each tier for holding more wrong rows than the target allows. The test is hypergeometric, since the promise is
 * about this file's rows. Withdrawn rows are taken to have been right, which leaves all the errors among the rest.
 */
export function testTiers({ rows, checked, wrong, withdrawn }: Tally, target: number): TierTest[] {
  const alpha = 1 - target;
  const uncheckedShare = 1 - checked[TIERS - 1] / rows[TIERS - 1];
  return rows.map((population, tier) => {
    const gone = withdrawn?.[tier] ?? 0;
    const allowed = Math.floor(alpha * (population * uncheckedShare - gone) + ROUNDING);
    const acceptable = population - checked[tier] - gone;
    return {
      p: allowed < 0 ? 1 : hypergeometricCdf(wrong[tier], population, Math.min(population, allowed + 1), checked[tier]),
      suffices: acceptable > 0 && allowed - wrong[tier] <= alpha * acceptable + ROUNDING,
      acceptable,
    };
  });
}

/** Learn then Test (Angelopoulos et al. 2021) with the fallback procedure: the laxest tier that is certified, if any. */
export function laxestCertified(tests: TierTest[], starts: Starts, delta: number): number | undefined {
  let allowance = 0;
  let laxest: number | undefined;
  tests.forEach(({ p, suffices }, tier) => {
    for (const [coverage, share] of starts)
      if (Math.max(1, Math.round(coverage * TIERS)) === tier + 1) allowance += share * delta;
    if (allowance === 0 || p > allowance) allowance = 0;
    else if (suffices) laxest = tier;
  });
  return laxest;
}
