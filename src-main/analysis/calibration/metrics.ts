import { wilsonInterval } from "../../numerics/binomial.ts";
import { bootstrap, type Estimates } from "../../numerics/bootstrap.ts";
import type { Random } from "../../numerics/random.ts";
import { sum } from "../../numerics/vectors.ts";
import type { Outcomes } from "./outcomes.ts";
import { binOf, BINS, eceOf } from "./reliability.ts";

export const METRICS = [
  "accRaw",
  "accCalibrated",
  "eceRaw",
  "eceDialOnly",
  "eceCalibrated",
  "logLossRaw",
  "logLossCalibrated",
  "brierRaw",
  "brierCalibrated",
] as const;

export type Metric = (typeof METRICS)[number];

// Each calibrator has one block of means: accuracy, log loss, Brier score, then each bin's gap.
const ACCURACY = 0,
  LOG_LOSS = 1,
  BRIER = 2,
  GAPS = 3;
const BLOCK = GAPS + BINS;

export function estimateMetrics(
  raw: Outcomes,
  dialOnly: Outcomes,
  calibrated: Outcomes,
  random: Random,
): Estimates<Metric> {
  const scalings = [raw, dialOnly, calibrated];
  const rows = raw.correct.length;
  const addRow = (row: number, sums: Float64Array) => {
    for (let block = 0; block < scalings.length; block++) {
      const { confidence, correct, logLoss, brier } = scalings[block];
      sums[block * BLOCK + ACCURACY] += correct[row];
      sums[block * BLOCK + LOG_LOSS] += logLoss[row];
      sums[block * BLOCK + BRIER] += brier[row];
      sums[block * BLOCK + GAPS + binOf(confidence[row])] += correct[row] - confidence[row];
    }
  };
  const evaluate = (means: Float64Array) => {
    const [before, dial, after] = scalings.map((_, block) => means.subarray(block * BLOCK, (block + 1) * BLOCK));
    return {
      accRaw: before[ACCURACY],
      accCalibrated: after[ACCURACY],
      eceRaw: eceOf(before.subarray(GAPS)),
      eceDialOnly: eceOf(dial.subarray(GAPS)),
      eceCalibrated: eceOf(after.subarray(GAPS)),
      logLossRaw: before[LOG_LOSS],
      logLossCalibrated: after[LOG_LOSS],
      brierRaw: before[BRIER],
      brierCalibrated: after[BRIER],
    };
  };
  const { values, intervals } = bootstrap({ rows, width: scalings.length * BLOCK, addRow, evaluate }, random);
  // Resampling rows that are all right would give their accuracy an interval of no width.
  const [accRaw, accCalibrated] = [raw, calibrated].map(({ correct }) => wilsonInterval(sum(correct), rows));
  return { values, intervals: { ...intervals, accRaw, accCalibrated } };
}
