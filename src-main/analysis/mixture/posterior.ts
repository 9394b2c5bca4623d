import { expNegative } from "../../numerics/exp-negative.ts";
import { logDensityOf, type LogDensity } from "./component.ts";
import { FREE, TIED, type Mixture } from "./mixture.ts";
import type { Dimension } from "./observations.ts";

function relativeTo(base: LogDensity, { square, linear, constant, left, right }: LogDensity): LogDensity {
  return {
    square: square - base.square,
    linear: linear - base.linear,
    constant: constant - base.constant,
    left: left - base.left,
    right: right - base.right,
  };
}

/**
 * The hidden states of every row. This is the inner loop of a fit, so it goes one dimension at a time and reuses its
 * arrays. Densities are relative to that of the free part with every dimension in state 1, which saves a quarter of the work.
 */
export class Posterior {
  readonly dimensions: Dimension[];
  /** At 2 · row + state: the log of the row's joint density with the tied part. */
  readonly logTied: Float64Array;
  /** The free part's joint density is e^logPath, that of its likeliest states, times `otherPaths`. */
  readonly logPath: Float64Array;
  readonly otherPaths: Float64Array;
  /** Posterior probabilities of the tied part, at 2 · row + state, and of the free part. */
  readonly tied: Float64Array;
  readonly free: Float64Array;
  /** For each dimension, at 2 · row + state: the state's probability given the free part. Only `freeRows` are filled. */
  readonly states: Float64Array[];
  /** The rows whose free part is not negligible. */
  freeRows: Int32Array;
  readonly #rowList: Int32Array;

  constructor(dimensions: Dimension[]) {
    const rows = dimensions[0].z.length;
    this.dimensions = dimensions;
    [this.logPath, this.otherPaths, this.free] = [0, 1, 2].map(() => new Float64Array(rows));
    [this.logTied, this.tied] = [0, 1].map(() => new Float64Array(2 * rows));
    this.states = dimensions.map(() => new Float64Array(2 * rows));
    this.freeRows = this.#rowList = new Int32Array(rows);
  }

  /** Returns the mean log-likelihood. A free part that surely weighs under e^logNegligible is taken as 0, which is quicker. */
  update(mixture: Mixture, logNegligible = -Infinity): number {
    const { lambda, pi } = mixture;
    const rows = this.free.length;
    const logStarts = pi.map((share) => Math.log(lambda * share));
    let logBase = 0;
    this.logTied.fill(0);
    this.logPath.fill(Math.log(1 - lambda));
    this.dimensions.forEach((dimension, k) => {
      const [tied0, tied1, free0, base] = [TIED, FREE].flatMap((part) =>
        [0, 1].map((state) => logDensityOf(mixture, part, state, k)),
      );
      const [first, second, odds] = [tied0, tied1, free0].map((density) => relativeTo(base, density));
      const { left, right, sum, sumOfSquares } = dimension;
      logBase +=
        base.square * sumOfSquares +
        base.linear * sum +
        base.constant * (rows - left.length - right.length) +
        base.left * left.length +
        base.right * right.length;
      logStarts[0] += first.constant;
      logStarts[1] += second.constant;
      this.#addWithinBounds(
        dimension.z,
        this.states[k],
        first.square,
        first.linear,
        second.square,
        second.linear,
        odds.square,
        odds.linear,
        odds.constant,
      );
      for (const side of ["left", "right"] as const) {
        this.#correctCensored(
          dimension[side],
          this.states[k],
          first[side] - first.constant,
          second[side] - second.constant,
          odds[side],
        );
      }
    });
    this.#findFreeRows(logStarts[0], logStarts[1], logNegligible - this.dimensions.length * Math.LN2);
    for (const states of this.states) this.#weighStates(states);
    return (logBase + this.#weighParts()) / rows;
  }

  /** Leaves the log-odds of free state 0 in its place in `states`. The tied part's constants are added once, later. */
  #addWithinBounds(
    column: Float64Array,
    states: Float64Array,
    square0: number,
    linear0: number,
    square1: number,
    linear1: number,
    square: number,
    linear: number,
    constant: number,
  ): void {
    const { logTied, logPath } = this;
    for (let row = 0; row < column.length; row++) {
      const z = column[row];
      const logOdds = (square * z + linear) * z + constant;
      logTied[2 * row] += (square0 * z + linear0) * z;
      logTied[2 * row + 1] += (square1 * z + linear1) * z;
      states[2 * row] = logOdds;
      // max(logOdds, 0), without a branch that cannot be predicted.
      logPath[row] += 0.5 * (logOdds + Math.abs(logOdds));
    }
  }

  #correctCensored(rows: number[], states: Float64Array, tied0: number, tied1: number, logOdds: number): void {
    for (const row of rows) {
      this.logTied[2 * row] += tied0;
      this.logTied[2 * row + 1] += tied1;
      this.logPath[row] += Math.max(logOdds, 0) - Math.max(states[2 * row], 0);
      states[2 * row] = logOdds;
    }
  }

  #findFreeRows(logStart0: number, logStart1: number, logLimit: number): void {
    const { logTied, logPath, otherPaths } = this;
    const rows = this.#rowList;
    let count = 0;
    for (let row = 0; row < rows.length; row++) {
      const first = (logTied[2 * row] += logStart0),
        second = (logTied[2 * row + 1] += logStart1);
      const matters = +(logPath[row] >= first + logLimit) & +(logPath[row] >= second + logLimit);
      otherPaths[row] = matters;
      rows[count] = row;
      count += matters;
    }
    this.freeRows = rows.subarray(0, count);
  }

  #weighStates(states: Float64Array): void {
    const { freeRows, otherPaths } = this;
    for (let index = 0; index < freeRows.length; index++) {
      const row = freeRows[index];
      const logOdds = states[2 * row];
      const ratio = expNegative(Math.abs(logOdds));
      const likelier = 2 * row + +(logOdds < 0),
        share = 1 / (1 + ratio);
      states[likelier] = share;
      states[likelier ^ 1] = ratio * share;
      otherPaths[row] *= 1 + ratio;
    }
  }

  #weighParts(): number {
    const { logTied, tied, logPath, otherPaths, free } = this;
    // Each total lies between 1 and about 2^K, so many can be multiplied for one logarithm.
    let logLikelihood = 0,
      totals = 1;
    for (let row = 0; row < free.length; row++) {
      const largest = Math.max(logTied[2 * row], logTied[2 * row + 1], logPath[row]);
      const first = expNegative(largest - logTied[2 * row]),
        second = expNegative(largest - logTied[2 * row + 1]);
      const third = expNegative(largest - logPath[row]) * otherPaths[row];
      const total = first + second + third,
        scale = 1 / total;
      tied[2 * row] = first * scale;
      tied[2 * row + 1] = second * scale;
      free[row] = third * scale;
      logLikelihood += largest;
      totals *= total;
      if (totals < 1e50 && row < free.length - 1) continue;
      logLikelihood += Math.log(totals);
      totals = 1;
    }
    return logLikelihood;
  }
}
