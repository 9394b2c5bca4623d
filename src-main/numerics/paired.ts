import { binomialUpperTail, type Interval } from "./binomial.ts";
import { Z_95 } from "./normal.ts";

/** Two-sided exact McNemar test on the rows that only one of two systems got right. */
export function mcNemar(onlyFirst: number, onlySecond: number): number {
  return Math.min(1, 2 * binomialUpperTail(Math.max(onlyFirst, onlySecond), onlyFirst + onlySecond, 0.5));
}

/** 95% interval for the first system's accuracy minus the second's. Agresti and Min (2005) add half a row to each cell. */
export function pairedInterval(onlyFirst: number, onlySecond: number, rows: number): Interval {
  const padded = rows + 2;
  const gap = onlyFirst - onlySecond;
  const reach = Z_95 * Math.sqrt(onlyFirst + onlySecond + 1 - (gap * gap) / padded);
  return [Math.max(-1, (gap - reach) / padded), Math.min(1, (gap + reach) / padded)];
}

/** The rows that only the first of two systems got right, and only the second. Each holds 1 for a row that is right. */
export function discordant(
  first: ArrayLike<number>,
  second: ArrayLike<number>,
): [onlyFirst: number, onlySecond: number] {
  const counts: [number, number] = [0, 0];
  for (let row = 0; row < first.length; row++) if (first[row] !== second[row]) counts[second[row]]++;
  return counts;
}
