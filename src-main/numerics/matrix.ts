export type Matrix32 = Matrix<Float32Array>;

/** A table of numbers, stored row after row. */
export class Matrix<Values extends Float32Array | Float64Array = Float64Array> {
  readonly rows: number;
  readonly width: number;
  readonly values: Values;

  constructor(rows: number, width: number, values?: Values) {
    this.rows = rows;
    this.width = width;
    this.values = values ?? (new Float64Array(rows * width) as Values);
  }

  static float32(rows: number, width: number): Matrix32 {
    return new Matrix(rows, width, new Float32Array(rows * width));
  }

  static from(rows: number, width: number, valueAt: (row: number, column: number) => number): Matrix {
    return new Matrix(rows, width).fill(valueAt);
  }

  /** The first one's rows, then the second's. */
  static stack(first: Matrix32, second: Matrix32): Matrix32 {
    const both = Matrix.float32(first.rows + second.rows, first.width);
    both.values.set(first.values);
    both.values.set(second.values, first.values.length);
    return both;
  }

  fill(valueAt: (row: number, column: number) => number): this {
    const { rows, width, values } = this;
    for (let row = 0; row < rows; row++)
      for (let column = 0; column < width; column++) values[row * width + column] = valueAt(row, column);
    return this;
  }

  at(row: number, column: number): number {
    return this.values[row * this.width + column];
  }

  /** A view, not a copy. */
  row(row: number): Values {
    return this.values.subarray(row * this.width, (row + 1) * this.width) as Values;
  }

  /** A view of the rows from `from` up to `to`. */
  between(from: number, to = this.rows): Matrix<Values> {
    const end = Math.min(to, this.rows);
    return new Matrix(end - from, this.width, this.values.subarray(from * this.width, end * this.width) as Values);
  }

  /** A copy of these rows. */
  pick(this: Matrix32, rows: ArrayLike<number>): Matrix32 {
    const picked = Matrix.float32(rows.length, this.width);
    for (let row = 0; row < rows.length; row++) picked.values.set(this.row(rows[row]), row * this.width);
    return picked;
  }

  column(column: number): Float64Array {
    const values = new Float64Array(this.rows);
    for (let row = 0; row < this.rows; row++) values[row] = this.at(row, column);
    return values;
  }

  columnMeans(): number[] {
    const sums = new Array<number>(this.width).fill(0);
    for (let row = 0; row < this.rows; row++)
      for (let column = 0; column < this.width; column++) sums[column] += this.at(row, column);
    return sums.map((total) => total / this.rows);
  }

  /** Each row's largest column; a tie goes to the first. */
  winners(): Int32Array {
    const winners = new Int32Array(this.rows);
    for (let row = 0; row < this.rows; row++) {
      for (let column = 1; column < this.width; column++)
        if (this.at(row, column) > this.at(row, winners[row])) winners[row] = column;
    }
    return winners;
  }

  toLists(): number[][] {
    return Array.from({ length: this.rows }, (_, row) => Array.from(this.row(row)));
  }
}
