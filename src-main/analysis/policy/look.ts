import { laxestCertified, testTiers, USUAL_STARTS } from "./certificate.ts";
import { expectedErrors, forecastLook, type Evidence } from "./forecast.ts";
import type { Tiers } from "./tiers.ts";

export interface LookPlan {
  target: number;
  /** What earlier looks have left. */
  deltaLeft: number;
  isFirst: boolean;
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
const SHARE_FOR_A_LONG_SHOT = 0.1;
/** The forecast chance under which a first look is a long shot, and a later one. */
const LONG_SHOT = { first: 0.1, later: 0.5 };

/** Gives the function that takes the look, so that nothing in the plan can depend on a check label. */
export function planLook(
  tiers: Tiers,
  checkRows: number,
  { target, deltaLeft, isFirst, evidence }: LookPlan,
): (checks: Evidence, withdrawn?: number[]) => LookOutcome {
  const forecast =
    evidence && forecastLook(tiers, expectedErrors(tiers, evidence), checkRows, target, SHARE_OF_DELTA * deltaLeft);
  const isLikely = forecast !== undefined && forecast.chance >= LONG_SHOT[isFirst ? "first" : "later"];
  const share = isLikely || (isFirst && !forecast) ? SHARE_OF_DELTA : SHARE_FOR_A_LONG_SHOT;
  // So few check rows that even with no errors they would show nothing cost nothing.
  const flawless = tiers.rows.map((rows) => Math.round((rows * checkRows) / tiers.poolRows));
  const canPass = testTiers({ rows: tiers.rows, checked: flawless, wrong: flawless.map(() => 0) }, target).some(
    ({ p }) => p <= share * deltaLeft,
  );
  const deltaSpent = canPass ? share * deltaLeft : 0;
  return ({ confidence, wrong }, withdrawn = []) => {
    const tally = {
      rows: tiers.rows,
      checked: tiers.count(confidence),
      wrong: tiers.count(confidence, (_, row) => Number(wrong[row])),
      withdrawn: tiers.count(withdrawn),
    };
    const tier = laxestCertified(
      testTiers(tally, target),
      forecast?.chance ? forecast.starts : USUAL_STARTS,
      deltaSpent,
    );
    return { deltaSpent, threshold: tier === undefined ? null : tiers.thresholds[tier] };
  };
}
