import { Sorted } from "../../numerics/sorted.ts";
import { range } from "../../numerics/vectors.ts";

export const GRID_STEPS = 50;

/** Thresholds that take in the surest 2% of the pool, then 4%, and so on to all. They are fixed before any check label is read. */
export class ThresholdGrid {
  readonly thresholds: number[];
  /** Rows at or above each threshold. */
  readonly rows: number[];
  /** The errors that those rows' own confidence expects. */
  readonly claimedErrors: number[];
  readonly #rising: Sorted;

  constructor(confidences: number[]) {
    const { values, length } = new Sorted(confidences);
    this.thresholds = range(GRID_STEPS).map((step) => values[length - Math.ceil(((step + 1) * length) / GRID_STEPS)]);
    this.#rising = new Sorted(this.thresholds);
    this.rows = this.count(confidences);
    this.claimedErrors = this.count(confidences, (confidence) => 1 - confidence);
  }

  get poolRows(): number {
    return this.rows[GRID_STEPS - 1];
  }

  /** For each step, the total weight of those of these rows that reach its threshold. */
  count(confidences: number[], weightOf: (confidence: number, row: number) => number = () => 1): number[] {
    const totals = new Array<number>(GRID_STEPS + 1).fill(0);
    confidences.forEach(
      (confidence, row) =>
        (totals[GRID_STEPS - this.#rising.countBelow(confidence, true)] += weightOf(confidence, row)),
    );
    for (let step = 1; step < GRID_STEPS; step++) totals[step] += totals[step - 1];
    return totals.slice(0, GRID_STEPS);
  }
}
