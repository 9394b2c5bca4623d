import type { Vector } from "./vectors.ts";

/** Values in rising order, for counting those under a threshold. */
export class Sorted {
  readonly values: Float64Array;

  constructor(values: Vector) {
    this.values = Float64Array.from(values).sort();
  }

  get length(): number {
    return this.values.length;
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
