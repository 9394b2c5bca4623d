import { laxestCertified, testTiers, USUAL_STARTS } from "./certificate.ts";
import { expectedErrors, forecastLook, type Evidence } from "./forecast.ts";
import type { Tiers } from "./tiers.ts";

export interface LookPlan {
  target: number;
  /** What earlier looks have left. */
  deltaLeft: number;
  /** From training rows alone. Absent where there are too few. */
  evidence: Evidence | undefined;
}

export interface LookOutcome {
  deltaSpent: number;
  /** Null where nothing is certified. */
  threshold: number | null;
}

/** A look never spends all that is left, so that a file can always be tried again. */
export const SHARE_OF_DELTA = 0.8;
const SHARE_FOR_A_LONG_SHOT = 0.4;
const LONG_SHOT = 0.1;

/** Gives the function that takes the look, so that nothing in the plan can depend on a check label. */
export function planLook(
  tiers: Tiers,
  checkRows: number,
  { target, deltaLeft, evidence }: LookPlan,
): (checks: Evidence, withdrawn?: number[]) => LookOutcome {
  const forecast =
    evidence && forecastLook(tiers, expectedErrors(tiers, evidence), checkRows, target, SHARE_OF_DELTA * deltaLeft);
  const isLikely = forecast !== undefined && forecast.chance >= LONG_SHOT;
  const deltaSpent = deltaLeft * (forecast && !isLikely ? SHARE_FOR_A_LONG_SHOT : SHARE_OF_DELTA);
  return ({ confidence, wrong }, withdrawn = []) => {
    const tally = {
      rows: tiers.rows,
      checked: tiers.count(confidence),
      wrong: tiers.count(confidence, (_, row) => Number(wrong[row])),
      withdrawn: tiers.count(withdrawn),
    };
    const tier = laxestCertified(testTiers(tally, target), isLikely ? forecast.starts : USUAL_STARTS, deltaSpent);
    return { deltaSpent, threshold: tier === undefined ? null : tiers.thresholds[tier] };
  };
}
