/** A table of numbers, stored row after row. */
export class Matrix {
  readonly rows: number;
  readonly width: number;
  readonly values: Float64Array;

  constructor(rows: number, width: number, values: Float64Array = new Float64Array(rows * width)) {
    this.rows = rows;
    this.width = width;
    this.values = values;
  }

  static from(rows: number, width: number, valueAt: (row: number, column: number) => number): Matrix {
    const matrix = new Matrix(rows, width);
    for (let row = 0; row < rows; row++)
      for (let column = 0; column < width; column++) matrix.values[row * width + column] = valueAt(row, column);
    return matrix;
  }

  at(row: number, column: number): number {
    return this.values[row * this.width + column];
  }

  /** A view, not a copy. */
  row(row: number): Float64Array {
    return this.values.subarray(row * this.width, (row + 1) * this.width);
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
