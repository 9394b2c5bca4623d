import { sum } from "../../numerics/vectors.ts";

/** What each split gets from a pool: all it wants or, where the pool is too small, its share of it. */
function quotasOf(wanted: number[], poolSize: number): number[] {
  const total = sum(wanted);
  if (total <= poolSize) return wanted;
  const upTo = (splits: number) => Math.round((sum(wanted.slice(0, splits)) * poolSize) / total);
  return wanted.map((_, split) => upTo(split + 1) - upTo(split));
}

/** Deals a shuffled pool into splits, as [split index, row]. Copies of a text never land in two splits. */
export function* deal<Row>(
  pool: Iterable<Row>,
  poolSize: number,
  wanted: number[],
  keyOf: (row: Row) => unknown,
): Generator<[number, Row]> {
  const quotas = quotasOf(wanted, poolSize);
  const left = [...quotas];
  const homes = new Map<unknown, number>();
  const need = (split: number) => left[split] / Math.max(1, quotas[split]);
  for (const row of pool) {
    const neediest = left.reduce((best, _, split) => (need(split) > need(best) ? split : best), 0);
    if (left[neediest] === 0) return;
    const key = keyOf(row);
    const split = homes.get(key) ?? neediest;
    if (left[split] === 0) continue;
    if (wanted.length > 1) homes.set(key, split);
    left[split]--;
    yield [split, row];
  }
}
