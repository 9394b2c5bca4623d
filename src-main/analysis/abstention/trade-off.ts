import { placementsOf, type Placements } from "../../numerics/auroc.ts";
import { quantiles, Sorted } from "../../numerics/sorted.ts";
import { argMax, range } from "../../numerics/vectors.ts";

/** What declining at one threshold does to the labelled rows. */
export interface OperatingPoint {
  threshold: number;
  /** The share of rows that are kept. */
  coverage: number;
  /** The error among those, so R-Acc is 1 − risk. Null where none is kept. */
  risk: number | null;
  /** F1 of "declined" against "wrong". */
  f1: number;
}

const PERCENTILES = range(100).map((index) => (index + 1) / 100);

/** `sign` is −1 for a confidence and 1 for a measure of doubt. */
export function declines(feature: number, threshold: number, sign: number): boolean {
  return sign * feature >= sign * threshold;
}

/** One feature on labelled rows, split into those that the model got right and wrong. */
export class TradeOff {
  readonly #feature: number[];
  readonly #sign: number;
  readonly #doubts: { right: Float64Array; wrong: Float64Array };
  readonly #right: Sorted;
  readonly #wrong: Sorted;

  constructor(feature: Float64Array, sign: number, rows: number[], isRight: (row: number) => boolean) {
    const doubtsOf = (right: boolean) =>
      new Float64Array(rows.filter((row) => isRight(row) === right).map((row) => sign * feature[row]));
    this.#feature = rows.map((row) => feature[row]);
    this.#sign = sign;
    this.#doubts = { right: doubtsOf(true), wrong: doubtsOf(false) };
    this.#right = new Sorted(this.#doubts.right);
    this.#wrong = new Sorted(this.#doubts.wrong);
  }

  at(threshold: number): OperatingPoint {
    const [keptRight, keptWrong] = this.#kept(threshold);
    const kept = keptRight + keptWrong;
    const declinedOrWrong = this.#feature.length - kept + this.#wrong.length;
    return {
      threshold,
      coverage: kept / this.#feature.length,
      risk: kept > 0 ? keptWrong / kept : null,
      f1: declinedOrWrong > 0 ? (2 * (this.#wrong.length - keptWrong)) / declinedOrWrong : 0,
    };
  }

  /** The first of the feature's 1st to 100th percentiles at which keeping agrees best with being right. */
  searchThreshold(): number {
    const candidates = quantiles(this.#feature, PERCENTILES);
    return candidates[
      argMax(candidates.map((threshold) => this.#kept(threshold)).map(([right, wrong]) => right - wrong))
    ];
  }

  /** The risk–coverage curve, from the fewest rows kept to all of them. Equal features are kept or declined together. */
  curve(): OperatingPoint[] {
    const { values } = new Sorted(this.#feature.map((value) => this.#sign * value));
    const largest = values[values.length - 1];
    const doubts = PERCENTILES.map(
      (share) => values[Math.round(share * values.length)] ?? largest + Math.max(Math.abs(largest), 1) * 1e-9,
    );
    return [...new Set(doubts)].map((doubt) => this.at(this.#sign * doubt)).filter(({ risk }) => risk !== null);
  }

  /** Undefined where the rows are all right or all wrong. */
  placements(): Placements | undefined {
    const { right, wrong } = this.#doubts;
    return right.length > 0 && wrong.length > 0 ? placementsOf(wrong, right) : undefined;
  }

  #kept(threshold: number): [right: number, wrong: number] {
    return [this.#right.countBelow(this.#sign * threshold), this.#wrong.countBelow(this.#sign * threshold)];
  }
}
