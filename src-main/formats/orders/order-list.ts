import {
  allOrders,
  cyclicOrders,
  isIdentity,
  isPermutation,
  MAX_ORDERS,
  suffixOf,
  type Order,
} from "../../analysis/orders/order.ts";
import { InputError } from "../../common/errors.ts";
import { quote } from "../../../src-shared/wording.ts";
import { range } from "../../numerics/vectors.ts";
import { readLines } from "../tables/text.ts";

export interface OrderFlags {
  allOrdersCsv?: string;
  allOrders?: string;
  numOptions?: number;
}

/** "0123", or numbers with any separator between them. */
export function parseOrder(text: string): Order {
  const parts = text.split(/[\s,;"'[\]()-]+/).filter(Boolean);
  return (parts.length === 1 ? [...parts[0]] : parts).map(Number);
}

function checkOrders(entries: [place: string, text: string][], source: string): Order[] {
  if (entries.length === 0 || entries.length > MAX_ORDERS)
    throw new InputError(`${source} has ${entries.length} orders. Give 1 to ${MAX_ORDERS}.`);
  const size = Math.max(2, parseOrder(entries[0][1]).length);
  const seen = new Set<string>();
  return entries.map(([place, text], index) => {
    const order = parseOrder(text);
    const wrong = (problem: string) => new InputError(`${place}: ${quote(text.trim())} ${problem}`);
    const lacksZero = order.length === size - 1 && !order.includes(0);
    if (!isPermutation(order, size)) {
      const hint = lacksZero ? " A spreadsheet may have dropped its leading 0." : "";
      throw wrong(`is no permutation of ${size} options. Each of 0 to ${size - 1} must stand in it once.${hint}`);
    }
    if (index === 0 && !isIdentity(order))
      throw wrong(`comes first, but the first order must be the identity, ${suffixOf(range(size))}.`);
    if (seen.has(suffixOf(order))) throw wrong("is given twice. Give each order once.");
    seen.add(suffixOf(order));
    return order;
  });
}

function inlineOrders(text: string, flag: string): Order[] {
  return checkOrders(
    text
      .split(";")
      .filter((part) => part.trim())
      .map((part, index) => [`${flag}, order ${index + 1}`, part]),
    flag,
  );
}

/** The orders that the flags name, the highest in precedence first, or undefined where none does. */
export async function ordersFromFlags({
  allOrdersCsv: path,
  allOrders: inline,
  numOptions,
}: OrderFlags): Promise<Order[] | undefined> {
  if (path !== undefined) {
    const lines = await readLines(path);
    const entries = lines
      .map((line, index): [string, string] => [`${path}, line ${index + 1}`, line])
      .filter(([, line]) => /[^\s,;"]/.test(line));
    // Whatever stands above the first line of numbers is a heading.
    return checkOrders(
      entries.slice(
        Math.max(
          0,
          entries.findIndex(([, line]) => !/\p{L}/u.test(line)),
        ),
      ),
      path,
    );
  }
  if (inline !== undefined) return inlineOrders(inline, "--all-orders");
  return numOptions === undefined ? undefined : cyclicOrders(numOptions);
}

/** Reads `score --orders`: all, cyclic, a number of cyclic shifts, or the orders themselves. */
export function ordersToScore(given: string, optionCount: number): Order[] {
  if (given === "cyclic") return cyclicOrders(optionCount);
  if (given === "all") {
    if (optionCount <= 6) return allOrders(optionCount);
    throw new InputError(`${optionCount} options have more than ${MAX_ORDERS} orders. Use --orders cyclic.`);
  }
  if (!/^[1-9]\d*$/.test(given)) return inlineOrders(given, "--orders");
  if (Number(given) <= optionCount) return cyclicOrders(optionCount).slice(0, Number(given));
  throw new InputError(
    `--orders is ${given}, but ${optionCount} options have only ${optionCount} cyclic shifts. Give fewer, or --orders all.`,
  );
}
