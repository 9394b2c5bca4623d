import { range } from "../../numerics/vectors.ts";

/** `order[i]` is the position at which option i is shown. */
export type Order = number[];

export const MAX_ORDERS = 720;

export function isPermutation(value: unknown, length: number): value is Order {
  return Array.isArray(value) && value.length === length && value.every((_, index) => value.includes(index));
}

export function isIdentity(order: Order): boolean {
  return order.every((position, option) => position === option);
}

/** The option that stands at each position. */
export function shownIn(order: Order): number[] {
  return order.map((_, position) => order.indexOf(position));
}

export function cyclicOrder(optionCount: number, shift: number): Order {
  return range(optionCount).map((option) => (option - shift + optionCount) % optionCount);
}

export function cyclicOrders(optionCount: number): Order[] {
  return range(optionCount).map((shift) => cyclicOrder(optionCount, shift));
}

/** In lexicographic order. */
export function allOrders(optionCount: number): Order[] {
  if (optionCount === 0) return [[]];
  const tails = allOrders(optionCount - 1);
  return range(optionCount).flatMap((first) =>
    tails.map((tail) => [first, ...tail.map((position) => position + Number(position >= first))]),
  );
}

/** Whether every option is shown once in every position. */
export function isLatinSquare(orders: Order[]): boolean {
  const size = orders[0].length;
  return (
    orders.length === size && range(size).every((option) => new Set(orders.map((order) => order[option])).size === size)
  );
}

export function suffixOf(order: Order): string {
  return order.join(order.length > 10 ? "-" : "");
}
