import { Sorted } from "../../numerics/sorted.ts";
import { range } from "../../numerics/vectors.ts";

export const TIERS = 50;

/** The pool's rows in nested sets, from the surest 2% to all. They are fixed before any check label is read. */
export class Tiers {
  readonly thresholds: number[];
  /** Rows at or above each threshold. */
  readonly rows: number[];
  /** The errors that those rows' own confidence expects. */
  readonly claimedErrors: number[];
  readonly #rising: Sorted;

  constructor(confidences: number[]) {
    const { values, length } = new Sorted(confidences);
    this.thresholds = range(TIERS).map((tier) => values[length - Math.ceil(((tier + 1) * length) / TIERS)]);
    this.#rising = new Sorted(this.thresholds);
    this.rows = this.count(confidences);
    this.claimedErrors = this.count(confidences, (confidence) => 1 - confidence);
  }

  get poolRows(): number {
    return this.rows[TIERS - 1];
  }

  /** For each tier, the total weight of those of these rows that reach its threshold. */
  count(confidences: number[], weightOf: (confidence: number, row: number) => number = () => 1): number[] {
    const totals = new Array<number>(TIERS + 1).fill(0);
    confidences.forEach(
      (confidence, row) => (totals[TIERS - this.#rising.countBelow(confidence, true)] += weightOf(confidence, row)),
    );
    for (let tier = 1; tier < TIERS; tier++) totals[tier] += totals[tier - 1];
    return totals.slice(0, TIERS);
  }
}
