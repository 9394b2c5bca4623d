import { Matrix } from "../../numerics/matrix.ts";
import { leadOf, range, type Vector } from "../../numerics/vectors.ts";
import type { OrderScores } from "./order-scores.ts";
import type { Order } from "./order.ts";

/** In nats. Chosen on the estimation splits of the published scores, where it takes at most 45% of the evaluations. */
const SETTLED = 2;

/** 0, 4, 2, 6, 1, … of 8: each shift as far as it can be from those before it (van der Corput's sequence). */
function spreadShifts(count: number): number[] {
  let shares = [0];
  while (shares.length < count) shares = [...shares, ...shares.map((share) => share + 0.5 / shares.length)];
  return [...new Set(shares.map((share) => Math.floor(share * count)))];
}

/** The orders' indexes in the sequence to try them: whole rounds of cyclic shifts, since a round cancels position bias. */
export function adaptiveSequence(orders: Order[]): number[] {
  const size = orders[0].length;
  const shifts = spreadShifts(size);
  const turnOf = (index: number) => shifts.indexOf((size - orders[index][0]) % size);
  const roundOf = (index: number) =>
    orders[index].map((position) => (position - orders[index][0] + size) % size).join();
  return [...Map.groupBy(range(orders.length), roundOf).values()].flatMap((round) =>
    round.sort((first, second) => turnOf(first) - turnOf(second)),
  );
}

/**
 * Whether the orders still to come are unlikely to change the answer. After m of K orders, the best option's lead in
 * summed score is measured against the noise left in the final sum, which grows as √(m(K − m)/K).
 */
export function isSettled(sums: Vector, used: number, orderCount: number): boolean {
  return used > 0 && leadOf(sums) >= SETTLED * Math.sqrt((used * (orderCount - used)) / orderCount);
}

/** What adaptive scoring would have found, and the share of the evaluations that it would have needed. */
export function replayAdaptive({ scores, rows, orders, optionCount }: OrderScores): { sums: Matrix; share: number } {
  const sequence = adaptiveSequence(orders);
  const sums = new Matrix(rows, optionCount);
  let evaluations = 0;
  for (let row = 0; row < rows; row++) {
    const own = sums.row(row);
    for (let used = 0; !isSettled(own, used, orders.length); used++, evaluations++) {
      for (let option = 0; option < optionCount; option++)
        own[option] += scores.at(row * orders.length + sequence[used], option);
    }
  }
  return { sums, share: evaluations / scores.rows };
}
