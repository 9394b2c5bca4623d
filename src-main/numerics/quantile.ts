import type { Vector } from "./vectors.ts";

/** Quantiles by linear interpolation between order statistics (Hyndman and Fan's type 7, numpy's default). */
export function quantiles(values: Vector, shares: readonly number[]): number[] {
  const sorted = Float64Array.from(values).sort();
  return shares.map((share) => {
    const rank = share * (sorted.length - 1);
    const below = sorted[Math.floor(rank)];
    return below + (sorted[Math.ceil(rank)] - below) * (rank % 1);
  });
}
