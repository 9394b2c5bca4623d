import type { Interval } from "./binomial.ts";
import { quantiles } from "./sorted.ts";
import type { Random } from "./random.ts";
import { Matrix } from "./matrix.ts";
import { dot, range } from "./vectors.ts";

export const RESAMPLES = 1000;
/** Up to this many rows are simulated one by one. */
export const MAX_DRAWS = 5000;
const BLOCKS = 1000;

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

/** The means of each resample. */
function resampleWhole({ rows, width, addRow }: MeanStatistics<string>, random: Random): Float64Array[] {
  return Array.from({ length: RESAMPLES }, () => {
    const sums = new Float64Array(width);
    for (let draw = 0; draw < rows; draw++) addRow(Math.floor(random.float() * rows), sums);
    return sums.map((total) => total / rows);
  });
}

/**
 * The same for many rows, at a flat cost: they are dealt at random into blocks, and the blocks are resampled. That leaves
 * the means' covariance as it is, to about 2% of an interval's width.
 */
function resampleBlocks({ rows, width, addRow }: MeanStatistics<string>, random: Random): Float64Array[] {
  // Each block's sums, and after them its size.
  const blocks = new Matrix(BLOCKS, width + 1);
  const views = range(BLOCKS).map((block) => blocks.row(block));
  for (let row = 0; row < rows; row++) {
    const block = views[Math.floor(random.float() * BLOCKS)];
    addRow(row, block);
    block[width]++;
  }
  const columns = range(width + 1).map((column) => blocks.column(column));
  const counts = new Float64Array(BLOCKS);
  return range(RESAMPLES).map(() => {
    counts.fill(0);
    for (let draw = 0; draw < BLOCKS; draw++) counts[Math.floor(random.float() * BLOCKS)]++;
    const size = dot(counts, columns[width]);
    return Float64Array.from(columns.slice(0, width), (column) => dot(counts, column) / size);
  });
}

/** Each statistic with its 95% percentile bootstrap interval. */
export function bootstrap<Name extends string>(statistics: MeanStatistics<Name>, random: Random): Estimates<Name> {
  const { rows, width, addRow, evaluate } = statistics;
  const totals = new Float64Array(width);
  for (let row = 0; row < rows; row++) addRow(row, totals);
  const means = totals.map((total) => total / rows);
  const resampled = (rows > MAX_DRAWS ? resampleBlocks(statistics, random) : resampleWhole(statistics, random)).map(
    evaluate,
  );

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
