import type { Interval } from "./binomial.ts";
import { normalLogCdf, Z_95 } from "./normal.ts";
import { Sorted } from "./sorted.ts";
import { mean, variance } from "./vectors.ts";

/** For each row, the share of the other class that it is ranked rightly against, a tie counting half (DeLong et al. 1988). */
export interface Placements {
  positives: Float64Array;
  negatives: Float64Array;
}

export function placementsOf(positives: Float64Array, negatives: Float64Array): Placements {
  const shareBelow = (others: Sorted) => (value: number) =>
    (others.countBelow(value) + others.countBelow(value, true)) / (2 * others.length);
  return {
    positives: positives.map(shareBelow(new Sorted(negatives))),
    negatives: negatives.map(shareBelow(new Sorted(positives))).map((share) => 1 - share),
  };
}

function standardError({ positives, negatives }: Placements): number {
  const ofMean = (values: Float64Array) => variance(values) / Math.max(1, values.length - 1);
  return Math.sqrt(ofMean(positives) + ofMean(negatives));
}

export function auroc(placements: Placements): { value: number; interval: Interval } {
  const value = mean(placements.positives);
  const reach = Z_95 * standardError(placements);
  return { value, interval: [Math.max(0, value - reach), Math.min(1, value + reach)] };
}

/** DeLong's paired test of two scores on the same rows. */
export function aurocDifference(
  first: Placements,
  second: Placements,
): { difference: number; interval: Interval; p: number } {
  const gaps = (kind: keyof Placements) => first[kind].map((value, row) => value - second[kind][row]);
  const paired = { positives: gaps("positives"), negatives: gaps("negatives") };
  const difference = mean(paired.positives);
  const error = standardError(paired);
  const p = difference === 0 ? 1 : 2 * Math.exp(normalLogCdf(-Math.abs(difference) / error));
  return { difference, interval: [difference - Z_95 * error, difference + Z_95 * error], p };
}
