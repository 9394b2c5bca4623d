import { wilsonInterval, type Interval } from "../../numerics/binomial.ts";
import { MAX_DRAWS, RESAMPLES } from "../../numerics/bootstrap.ts";
import { normalQuantile } from "../../numerics/normal-quantile.ts";
import { quantiles } from "../../numerics/sorted.ts";
import type { Random } from "../../numerics/random.ts";
import { mean, range } from "../../numerics/vectors.ts";
import type { Outcomes } from "./outcomes.ts";

export const BINS = 10;

export interface ReliabilityBin {
  from: number;
  to: number;
  n: number;
  confidence: number;
  accuracy: number;
  interval: Interval;
}

/** Equal-width bins, the last one closed at 1. */
export function binOf(confidence: number): number {
  return Math.min(BINS - 1, Math.floor(confidence * BINS));
}

/** Expected calibration error, from each bin's Σ(correct − confidence) / n. */
export function eceOf(binGaps: Float64Array): number {
  let total = 0;
  for (const gap of binGaps) total += Math.abs(gap);
  return total;
}

export function eceAmong({ confidence, correct }: Pick<Outcomes, "confidence" | "correct">, rows: number[]): number {
  const gaps = new Float64Array(BINS);
  for (const row of rows) gaps[binOf(confidence[row])] += correct[row] - confidence[row];
  return eceOf(gaps) / rows.length;
}

/** The bins that hold rows. */
export function reliabilityOf({ confidence, correct }: Outcomes): ReliabilityBin[] {
  const bins = range(BINS).map((bin) => ({ bin, n: 0, claimed: 0, right: 0 }));
  confidence.forEach((claimed, row) => {
    const bin = bins[binOf(claimed)];
    bin.n++;
    bin.claimed += claimed;
    bin.right += correct[row];
  });
  return bins
    .filter(({ n }) => n > 0)
    .map(({ bin, n, claimed, right }) => ({
      from: bin / BINS,
      to: (bin + 1) / BINS,
      n,
      confidence: claimed / n,
      accuracy: right / n,
      interval: wilsonInterval(right, n),
    }));
}

/** The ECE that noise alone gives: each row is redrawn as right with exactly the probability that it claims. */
export function eceIfPerfect(confidence: Float64Array, random: Random): { mean: number; upper: number } {
  const variances = new Float64Array(BINS);
  for (const claim of confidence) variances[binOf(claim)] += claim * (1 - claim);
  const gaps = new Float64Array(BINS);
  const simulated = range(RESAMPLES).map(() => {
    gaps.fill(0);
    // Over many rows, a bin's gap is normal.
    if (confidence.length > MAX_DRAWS)
      variances.forEach((variance, bin) => (gaps[bin] = Math.sqrt(variance) * normalQuantile(random.float() || 0.5)));
    else for (const claim of confidence) gaps[binOf(claim)] += Number(random.float() < claim) - claim;
    return eceOf(gaps) / confidence.length;
  });
  return { mean: mean(simulated), upper: quantiles(simulated, [0.95])[0] };
}
