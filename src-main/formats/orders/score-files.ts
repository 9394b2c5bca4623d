import { existsSync } from "node:fs";
import { NO_GOLD, OrderScores } from "../../analysis/orders/order-scores.ts";
import { cyclicOrder, suffixOf, type Order } from "../../analysis/orders/order.ts";
import { InputError } from "../../common/errors.ts";
import type { Reporter } from "../../common/progress.ts";
import { counted, quote } from "../../../src-shared/wording.ts";
import { Matrix } from "../../numerics/matrix.ts";
import { readTable } from "../tables/read.ts";
import { isBlank, lineError, type Fields, type TableRow } from "../tables/table.ts";

/** A longer order would not fit in a file's name. */
const MAX_SPELLED_OPTIONS = 80;

export function scoreFile(prefix: string, order: Order): string {
  if (order.length <= MAX_SPELLED_OPTIONS) return `${prefix}${suffixOf(order)}.jsonl`;
  const shift = order.indexOf(0);
  if (suffixOf(order) !== suffixOf(cyclicOrder(order.length, shift)))
    throw new InputError(`Past ${MAX_SPELLED_OPTIONS} options, every order must be a cyclic shift. Use --orders N.`);
  return `${prefix}shift${shift}of${order.length}.jsonl`;
}

function scoresOf(path: string, { line, fields: { scores } }: TableRow, optionCount: number): number[] {
  if (Array.isArray(scores) && scores.length === optionCount && scores.every((score) => Number.isFinite(score)))
    return scores as number[];
  const remedy = scores === null ? " Adaptive scoring leaves orders out: score again without --adaptive." : "";
  throw lineError(
    path,
    line,
    `scores must be a list of ${optionCount} finite numbers, one for each option, but is ${quote(scores)}.${remedy}`,
  );
}

function goldOf(path: string, { line, fields }: TableRow, optionCount: number): number {
  const field =
    fields.label !== null && typeof fields.label !== "number" && !isBlank(fields.answer) ? "answer" : "label";
  const given = fields[field];
  if (isBlank(given)) return NO_GOLD;
  const gold = typeof given === "string" || typeof given === "number" ? Number(given) : NaN;
  // Hub datasets write −1 where the answer is withheld.
  if (Number.isInteger(gold) && gold >= NO_GOLD && gold < optionCount) return gold;
  throw lineError(
    path,
    line,
    `${field} must be the index of the right option, from 0 to ${optionCount - 1}, but is ${quote(given)}.`,
  );
}

async function* rowsOf(path: string): AsyncGenerator<TableRow[]> {
  if (!existsSync(path))
    throw new InputError(`${path} is missing. Every order needs its file: check the path prefix and the orders.`);
  yield* readTable(path);
}

/** Reads one file for each order. `onRow` sees the fields of the identity order's rows. */
export async function readScoreFiles(
  prefix: string,
  orders: Order[],
  reporter: Reporter,
  onRow?: (fields: Fields) => void,
): Promise<OrderScores> {
  const optionCount = orders[0].length;
  const first = scoreFile(prefix, orders[0]);
  const [gold, ids, names, firstScores] = [[] as number[], [] as unknown[], [] as string[], [] as number[]];
  let stated: string[] | undefined;
  for await (const batch of rowsOf(first)) {
    for (const row of batch) {
      firstScores.push(...scoresOf(first, row, optionCount));
      const answer = goldOf(first, row, optionCount);
      gold.push(answer);
      ids.push(row.fields.id);
      const { label_text: name, option_names: all } = row.fields;
      if (all !== undefined) stated = Array.isArray(all) ? all.map(String) : [];
      // Multiple-choice rows have a label_text too, but not the same one for the same index.
      if (answer !== NO_GOLD && typeof name === "string" && name !== (names[answer] ??= name)) stated ??= [];
      onRow?.(row.fields);
    }
  }
  if (gold.length === 0) throw new InputError(`${first} has no rows.`);

  const table = new Matrix(gold.length * orders.length, optionCount);
  firstScores.forEach(
    (score, at) =>
      (table.values[Math.floor(at / optionCount) * orders.length * optionCount + (at % optionCount)] = score),
  );
  for (const [index, order] of orders.entries().drop(1)) {
    const path = scoreFile(prefix, order);
    let count = 0;
    for await (const batch of rowsOf(path)) {
      for (const row of batch) {
        const { id } = row.fields;
        if (count < ids.length && id !== ids[count] && JSON.stringify(id) !== JSON.stringify(ids[count])) {
          throw lineError(
            path,
            row.line,
            `the id is ${quote(id)}, where ${first} has ${quote(ids[count])}. Every order must hold the same questions in the same sequence.`,
          );
        }
        const scores = scoresOf(path, row, optionCount);
        const from = (count++ * orders.length + index) * optionCount;
        if (count <= gold.length)
          for (let option = 0; option < optionCount; option++) table.values[from + option] = scores[order[option]];
      }
      reporter.progress({
        stage: "Reading scores",
        done: index * gold.length + count,
        total: table.rows,
        unit: "rows",
      });
    }
    if (count !== gold.length)
      throw new InputError(
        `${path} has ${counted(count, "row")} but ${first} has ${gold.length}. Every order must hold the same questions.`,
      );
  }
  return new OrderScores(orders, table, Int32Array.from(gold), stated ?? names);
}
