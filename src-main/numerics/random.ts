import { hash } from "node:crypto";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";

export interface Random {
  /** Uniform on [0, 1). */
  float: () => number;
  /** Uniform on the whole numbers from `low` to `high`, both included. */
  integer: (low: number, high: number) => number;
}

/** A stream that depends on its keys alone, so that drawing from one never moves another. */
export function createRandom(...keys: (string | number)[]): Random {
  const bytes = hash("sha256", JSON.stringify(keys), "buffer");
  const generator = xoroshiro128plusFromState([0, 4, 8, 12].map((offset) => bytes.readInt32LE(offset)));
  return {
    float: () => (generator.next() >>> 0) / 2 ** 32,
    integer: (low, high) => uniformInt(generator, low, high),
  };
}

/** 0 … count − 1 in random order. A lazy Fisher–Yates shuffle: it costs only what is taken. */
export function* randomOrder(count: number, random: Random): Generator<number> {
  const moved = new Map<number, number>();
  for (let next = 0; next < count; next++) {
    const pick = random.integer(next, count - 1);
    yield moved.get(pick) ?? pick;
    moved.set(pick, moved.get(next) ?? next);
    moved.delete(next);
  }
}

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  return Array.from(randomOrder(items.length, random), (index) => items[index]);
}
