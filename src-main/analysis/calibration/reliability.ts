import { wilsonInterval, type Interval } from "../../numerics/binomial.ts";
import { MAX_DRAWS, RESAMPLES } from "../../numerics/bootstrap.ts";
import { quantiles } from "../../numerics/sorted.ts";
import type { Random } from "../../numerics/random.ts";
import { mean, range, sum } from "../../numerics/vectors.ts";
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
  return sum(binGaps.map(Math.abs));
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
  const draws = Math.min(confidence.length, MAX_DRAWS);
  const claims =
    draws < confidence.length
      ? quantiles(
          confidence,
          range(draws).map((draw) => (draw + 0.5) / draws),
        )
      : confidence;
  const scale = 1 / Math.sqrt(draws * confidence.length);
  const simulated = Array.from({ length: RESAMPLES }, () => {
    const gaps = new Float64Array(BINS);
    for (let draw = 0; draw < draws; draw++)
      gaps[binOf(claims[draw])] += Number(random.float() < claims[draw]) - claims[draw];
    return eceOf(gaps) * scale;
  });
  return { mean: mean(simulated), upper: quantiles(simulated, [0.95])[0] };
}
