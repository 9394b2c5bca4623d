import { Matrix } from "../../numerics/matrix.ts";
import { range } from "../../numerics/vectors.ts";
import { shownIn, type Order } from "./order.ts";

export const NO_GOLD = -1;

/** What a probability of exactly 0 or 1 is moved by, so that its z-score is finite. */
const EDGE = 1e-6;

/** Raw scores of rows under the same K orders of C options, with what follows from them alone. */
export class OrderScores {
  readonly orders: Order[];
  /** Row n under order k is row n · K + k, in canonical option order. */
  readonly scores: Matrix;
  readonly gold: Int32Array;
  /** Of fixed options, as far as they are known. */
  readonly knownNames: (string | undefined)[];
  #probabilities: Matrix | undefined;
  #winners: Int32Array | undefined;
  #pooled: Matrix | undefined;

  constructor(orders: Order[], scores: Matrix, gold: Int32Array, knownNames: (string | undefined)[] = []) {
    this.orders = orders;
    this.scores = scores;
    this.gold = gold;
    this.knownNames = knownNames;
  }

  get names(): string[] {
    return range(this.optionCount).map((option) => this.knownNames[option] || String(option));
  }

  get rows(): number {
    return this.gold.length;
  }

  get optionCount(): number {
    return this.scores.width;
  }

  get labelledRows(): number[] {
    return range(this.rows).filter((row) => this.gold[row] !== NO_GOLD);
  }

  /** Laid out as `scores`. */
  get probabilities(): Matrix {
    return (this.#probabilities ??= softmaxAsShown(this.scores, this.orders));
  }

  /** The mean score over the orders, less its mean over the options: log-probabilities but for a constant. */
  get pooled(): Matrix {
    return (this.#pooled ??= withoutRowMeans(this.meanOverOrders(this.scores)));
  }

  probability(row: number, order: number, option: number): number {
    return this.probabilities.at(row * this.orders.length + order, option);
  }

  /** The option that one order alone would answer. */
  winner(row: number, order: number): number {
    return (this.#winners ??= this.scores.winners())[row * this.orders.length + order];
  }

  meanOverOrders(table: Matrix): Matrix {
    const count = this.orders.length;
    return Matrix.from(this.rows, table.width, (row, column) => {
      let total = 0;
      for (let order = 0; order < count; order++) total += table.at(row * count + order, column);
      return total / count;
    });
  }

  subset(rows: number[]): OrderScores {
    const count = this.orders.length;
    const scores = Matrix.from(rows.length * count, this.optionCount, (at, option) =>
      this.scores.at(rows[Math.floor(at / count)] * count + (at % count), option),
    );
    return new OrderScores(
      this.orders,
      scores,
      Int32Array.from(rows, (row) => this.gold[row]),
      this.knownNames,
    );
  }
}

export function withoutRowMeans({ rows, width, values }: Matrix): Matrix {
  const result = new Float64Array(values.length);
  for (let from = 0; from < values.length; from += width) {
    let total = 0;
    for (let at = from; at < from + width; at++) total += values[at];
    for (let at = from; at < from + width; at++) result[at] = values[at] - total / width;
  }
  return new Matrix(rows, width, result);
}

/** Summed in the order shown, as the published results were: near 1, a z-score feels the last bit. */
function softmaxAsShown({ rows, width, values }: Matrix, orders: Order[]): Matrix {
  const shown = orders.map(shownIn);
  const result = new Float64Array(values.length);
  for (let row = 0, from = 0; row < rows; row++, from += width) {
    let largest = -Infinity,
      total = 0;
    for (let at = from; at < from + width; at++) largest = Math.max(largest, values[at]);
    const options = shown[row % orders.length];
    for (let position = 0; position < width; position++) {
      const at = from + options[position];
      total += result[at] = values[at] === largest ? 1 : Math.exp(values[at] - largest);
    }
    for (let at = from; at < from + width; at++) {
      const probability = result[at] / total;
      result[at] = probability === 1 ? 1 - EDGE : probability === 0 ? EDGE : probability;
    }
  }
  return new Matrix(rows, width, result);
}
