import { planTest } from "../../analysis/audit/test-plan.ts";
import { ThresholdGrid } from "../../analysis/audit/threshold-grid.ts";
import { laxestCertified, testThresholds } from "../../analysis/audit/threshold-tests.ts";
import { DEFAULTS } from "../../common/defaults.ts";

export interface Checks {
  /** Of every row of the pool, from a predictor that has seen no check label. */
  confidences: number[];
  /** Rows drawn from the pool at random, without replacement. */
  checks: { row: number; wrong: boolean }[];
  target?: number;
  /** What earlier tests at this pool have left of δ. */
  delta?: number;
}

/** One test. Unchecked rows at or above the threshold are, together, as accurate as the target; null certifies none. */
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
  const grid = new ThresholdGrid(confidences);
  const { deltaSpent, starts } = planTest({
    grid,
    checkRows: checks.length,
    target,
    deltaLeft: delta,
    isFirst: true,
    prospects: undefined,
  });
  const sampled = checks.map(({ row }) => confidences[row]);
  const wrong = grid.count(sampled, (_, check) => Number(checks[check].wrong));
  const step = laxestCertified(
    testThresholds({ rows: grid.rows, checked: grid.count(sampled), wrong }, target),
    starts,
    deltaSpent,
  );
  return { deltaSpent, threshold: step === undefined ? null : grid.thresholds[step] };
}
