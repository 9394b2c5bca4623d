import { GroupCalibration, type GroupReport } from "../../analysis/calibration/groups.ts";
import type { Decision } from "../../analysis/calibration/decision.ts";
import { DEFAULTS } from "../../common/defaults.ts";

/** Fits each source and type on its validation rows, and measures it on its test rows, as `credence calibrate` does. */
export function calibrate(
  rows: Record<"validation" | "test", Decision[]>,
  seed: number = DEFAULTS.seed,
): GroupReport[] {
  const calibration = new GroupCalibration();
  for (const split of ["validation", "test"] as const) {
    rows[split].forEach((row, index) => {
      const { options, logprobs, gold } = row;
      if (
        logprobs.length < 2 ||
        logprobs.length !== options.length ||
        !logprobs.every(Number.isFinite) ||
        !(gold in options)
      )
        throw new RangeError(
          `${split}[${index}] needs a finite log-probability for each of two or more options, and the index of one as gold.`,
        );
      calibration.add(split, row);
    });
  }
  return calibration.report(seed);
}
