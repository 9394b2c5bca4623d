import type { Vector } from "./vectors.ts";

/** Values in rising order, for counting those under a threshold. */
export class Sorted {
  readonly values: Float64Array;

  constructor(values: Vector) {
    this.values = new Float64Array(values).sort();
  }

  get length(): number {
    return this.values.length;
  }

  /** By linear interpolation between order statistics (Hyndman and Fan's type 7, numpy's default). */
  quantile(share: number): number {
    const rank = share * (this.length - 1);
    const below = this.values[Math.floor(rank)];
    return below + (this.values[Math.ceil(rank)] - below) * (rank % 1);
  }

  countBelow(limit: number, orEqual = false): number {
    let low = 0,
      high = this.values.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.values[middle] < limit || (orEqual && this.values[middle] === limit)) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

export function quantiles(values: Vector, shares: readonly number[]): number[] {
  const sorted = new Sorted(values);
  return shares.map((share) => sorted.quantile(share));
}
