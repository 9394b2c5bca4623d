import { readdir } from "node:fs/promises";
import { join } from "node:path";
import {
  cyclicOrder,
  cyclicOrders,
  isIdentity,
  isPermutation,
  MAX_ORDERS,
  suffixOf,
  type Order,
} from "../../analysis/orders/order.ts";
import { InputError } from "../../common/errors.ts";
import { joinPrefix, splitPrefix } from "../../common/paths.ts";
import { range } from "../../numerics/vectors.ts";
import { parseOrder } from "./order-list.ts";

const MAX_DEPTH = 5;

export function ordersAmong(names: string[], start: string): Order[] {
  return names
    .flatMap((name) => {
      const found =
        name.startsWith(start) && /^(?:(\d[\d-]+)|shift(\d{1,3})of(\d{1,3}))\.jsonl$/.exec(name.slice(start.length));
      if (!found) return [];
      const [, spelled, shift, optionCount] = found;
      return [spelled ? parseOrder(spelled) : cyclicOrder(Number(optionCount), Number(shift))];
    })
    .filter((order) => isPermutation(order, order.length));
}

export async function ordersPresent(prefix: string): Promise<Order[]> {
  const { folder, start } = splitPrefix(prefix);
  return ordersAmong((await readdir(folder)).sort(), start);
}

/** The orders whose files stand at a prefix: as cyclic shifts where they are just those, else in lexicographic order. */
export async function findOrders(prefix: string): Promise<Order[]> {
  const found = await ordersPresent(prefix);
  const [identity, ...others] = found.filter(isIdentity);
  if (!identity)
    throw new InputError(
      `There is no file for the identity order at this prefix, such as ${prefix}0123.jsonl. Check the prefix.`,
    );
  if (others.length > 0 || found.length > MAX_ORDERS)
    throw new InputError(`The files at ${prefix} are not of one set of orders. Name the orders with --all-orders.`);
  const shifts = cyclicOrders(identity.length).filter((shift) =>
    found.some((order) => suffixOf(order) === suffixOf(shift)),
  );
  return shifts.length === found.length ? shifts : [identity, ...found.filter((order) => order !== identity)];
}

/** Every prefix of per-order files in a folder, or anywhere in the tree below it. */
export async function findPrefixes(folder: string, depth = MAX_DEPTH): Promise<string[]> {
  const entries = (await readdir(folder, { withFileTypes: true })).filter(
    ({ name }) => !/^(\.|__MACOSX$|node_modules$)/.test(name),
  );
  const names = entries.map(({ name }) => name).sort();
  // A prefix may itself end in digits, as in llama3-01.jsonl, so the longest ending that is an order is taken off.
  const startOf = (name: string) =>
    range(name.length)
      .map((end) => name.slice(0, end))
      .find((start) => ordersAmong([name], start).length > 0);
  const starts = new Set(names.flatMap((name) => startOf(name) ?? []));
  const here = [...starts].map((start) => joinPrefix(folder, start));
  const folders =
    depth > 0
      ? entries
          .filter((entry) => entry.isDirectory())
          .map(({ name }) => name)
          .sort()
      : [];
  return [...here, ...(await Promise.all(folders.map((name) => findPrefixes(join(folder, name), depth - 1)))).flat()];
}
