import { createRandom, shuffled } from "../../numerics/random.ts";
import { argMax, range, sum } from "../../numerics/vectors.ts";

/** Each row's part, so that every label is shared out as `shares` are, and copies of a text stay together. */
export function stratify(labels: Int32Array, groups: Int32Array, shares: number[], seed: number): Uint8Array {
  const sizes = new Int32Array(groups.length);
  for (const group of groups) sizes[group]++;
  const firsts = shuffled(
    range(groups.length).filter((row) => groups[row] === row),
    createRandom(seed, "splits"),
  );
  const parts = new Uint8Array(groups.length);
  const owed = shares.map(() => 0);
  const total = sum(shares);
  // What one label's rounding leaves owing is carried to the next, so that many small labels still fill every part.
  for (const own of Map.groupBy(firsts, (row) => labels[row]).values()) {
    for (const row of own) {
      shares.forEach((share, part) => (owed[part] += (sizes[row] * share) / total));
      owed[(parts[row] = argMax(owed))] -= sizes[row];
    }
  }
  return parts.map((_, row) => parts[groups[row]]);
}
