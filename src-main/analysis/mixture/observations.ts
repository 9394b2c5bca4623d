import { dot, sum } from "../../numerics/vectors.ts";
import type { Columns, Mixture } from "./mixture.ts";

/** One dimension's z-scores. A censored one is held as 0, so that the inner loops need not ask which it is. */
export interface Dimension {
  z: Float64Array;
  /** The rows at or beyond each bound. */
  left: number[];
  right: number[];
  /** Σz and Σz² within the bounds. */
  sum: number;
  sumOfSquares: number;
}

export function observe(columns: Columns, { left_censor, right_censor }: Mixture): Dimension[] {
  return columns.map((column, k) => {
    const [lowest, highest] = [left_censor?.[k] ?? -Infinity, right_censor?.[k] ?? Infinity];
    const [z, left, right] = [new Float64Array(column.length), [] as number[], [] as number[]];
    for (let row = 0; row < z.length; row++) {
      if (column[row] <= lowest) left.push(row);
      else if (column[row] >= highest) right.push(row);
      else z[row] = column[row];
    }
    return { z, left, right, sum: sum(z), sumOfSquares: dot(z, z) };
  });
}
