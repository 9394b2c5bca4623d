import type { Interval } from "./binomial.ts";
import { quantiles } from "./sorted.ts";
import type { Random } from "./random.ts";

export const RESAMPLES = 1000;
export const MAX_DRAWS = 5000;

/** Statistics that are functions of a few means over rows. */
export interface MeanStatistics<Name extends string> {
  rows: number;
  /** How many means there are. */
  width: number;
  addRow: (row: number, sums: Float64Array) => void;
  evaluate: (means: Float64Array) => Record<Name, number>;
}

export interface Estimates<Name extends string> {
  values: Record<Name, number>;
  intervals: Record<Name, Interval>;
}

/**
 * Each statistic with its 95% percentile bootstrap interval. Past MAX_DRAWS rows, a resample holds m = MAX_DRAWS rows
 * and its means' deviations shrink by √(m/n), which leaves their covariance as it is and the cost flat.
 */
export function bootstrap<Name extends string>(statistics: MeanStatistics<Name>, random: Random): Estimates<Name> {
  const { rows, width, addRow, evaluate } = statistics;
  const totals = new Float64Array(width);
  for (let row = 0; row < rows; row++) addRow(row, totals);
  const means = totals.map((total) => total / rows);

  const draws = Math.min(rows, MAX_DRAWS);
  const shrink = Math.sqrt(draws / rows);
  const resampled = Array.from({ length: RESAMPLES }, () => {
    const sums = new Float64Array(width);
    for (let draw = 0; draw < draws; draw++) addRow(Math.floor(random.float() * rows), sums);
    return evaluate(means.map((centre, index) => centre + shrink * (sums[index] / draws - centre)));
  });

  const values = evaluate(means);
  const intervals = (Object.keys(values) as Name[]).map((name) => [
    name,
    quantiles(
      resampled.map((resample) => resample[name]),
      [0.025, 0.975],
    ),
  ]);
  return { values, intervals: Object.fromEntries(intervals) as Record<Name, Interval> };
}
