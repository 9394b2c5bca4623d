import { OrderScores } from "../../src-main/analysis/orders/order-scores.ts";
import { Matrix } from "../../src-main/numerics/matrix.ts";
import { fixture, jsonl, scratch } from "./scratch.ts";

export const reference = fixture("orders.json");

/** The scores that numpy was run on, as per-order files. `edit` may change a file's rows, or drop the file. */
export function orderFiles(scenario, edit = (rows) => rows) {
  const { orders, ...splits } = reference[scenario];
  const files = ["train", "test"].flatMap((split) =>
    orders.flatMap((order, index) => {
      const name = `${split}_results_${order.join("")}.jsonl`;
      const { shown, gold } = splits[split];
      const rows = edit(
        shown[index].map((scores, row) => ({
          id: `q${row}`,
          [scenario === "mcq" ? "answer" : "label"]: order[gold[row]],
          scores,
        })),
        name,
      );
      return rows ? [[name, typeof rows === "string" ? rows : jsonl(rows)]] : [];
    }),
  );
  const folder = scratch(Object.fromEntries(files));
  return {
    folder,
    data: { estimationDataPath: `${folder}/train_results_`, applicationDataPath: `${folder}/test_results_` },
  };
}

export function scoresOf(orders, gold, scoreAt) {
  const table = Matrix.from(gold.length * orders.length, orders[0].length, (at, option) =>
    scoreAt(Math.floor(at / orders.length), at % orders.length, option),
  );
  return new OrderScores(orders, table, Int32Array.from(gold));
}

export function largestGap(first, second) {
  const [ours, theirs] = [first, second].map((values) => [values].flat(3));
  if (ours.length !== theirs.length) return Infinity;
  // Null stands for a NaN in a published file.
  return ours.reduce(
    (gap, value, index) => (theirs[index] === null ? gap : Math.max(gap, Math.abs(value - theirs[index]))),
    0,
  );
}
