import { Matrix, type Matrix32 } from "../../numerics/matrix.ts";
import { addScaled, range, toUnitLength, type Vector } from "../../numerics/vectors.ts";

/** Each class's direction: the sum of its name's vector and its rows', at length 1. */
export function classCentres(names: Matrix32, rows: Matrix32, gold: ArrayLike<number>): Matrix32 {
  const centres = new Matrix(names.rows, names.width, names.values.slice());
  for (let row = 0; row < rows.rows; row++) addScaled(centres.row(gold[row]), 1, rows.row(row));
  for (let label = 0; label < centres.rows; label++) toUnitLength(centres.row(label));
  return centres;
}

/** The indexes of the `count` largest scores, the largest first. */
export function topOf(scores: Vector, count: number): number[] {
  return range(scores.length)
    .sort((first, second) => scores[second] - scores[first])
    .slice(0, count);
}
