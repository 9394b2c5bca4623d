import { planLook } from "../../analysis/policy/look.ts";
import { Tiers } from "../../analysis/policy/tiers.ts";
import { DEFAULTS } from "../../common/defaults.ts";

export interface Checks {
  /** Of every row of the pool, from a predictor that has seen no check label. */
  confidences: number[];
  /** Rows drawn from the pool at random, without replacement. */
  checks: { row: number; wrong: boolean }[];
  target?: number;
  /** What earlier looks at this pool have left of δ. */
  delta?: number;
}

/** One look. Unchecked rows at or above the threshold are, together, as accurate as the target; null certifies none. */
export function certify({ confidences, checks, target = DEFAULTS.target, delta = DEFAULTS.delta }: Checks): {
  threshold: number | null;
  deltaSpent: number;
} {
  const rows = new Set(checks.map(({ row }) => row));
  if (confidences.length === 0 || !confidences.every(Number.isFinite))
    throw new RangeError("confidences must be one or more finite numbers.");
  if (rows.size < checks.length || rows.values().some((row) => !(row in confidences)))
    throw new RangeError("Each check must name a different row of confidences.");
  if (![target, delta].every((share) => share > 0 && share < 1))
    throw new RangeError("target and delta must lie between 0 and 1.");
  const take = planLook(new Tiers(confidences), checks.length, {
    target,
    deltaLeft: delta,
    isFirst: true,
    evidence: undefined,
  });
  return take({ confidence: checks.map(({ row }) => confidences[row]), wrong: checks.map(({ wrong }) => wrong) });
}
