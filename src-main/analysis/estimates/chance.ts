import { binomialUpperTail } from "../../numerics/binomial.ts";
import { sum } from "../../numerics/vectors.ts";

export interface Skill {
  rows: number;
  accuracy: number;
  /** What the same guesses would get if they were dealt to the rows at random. */
  chance: number;
}

const MIN_ROWS = 30;
const SIGNIFICANCE = 0.01;
/** Cohen's κ under which agreement is called slight, and one under which it is of no use however many rows show it. */
const KAPPA = { slight: 0.2, useless: 0.05 };

/** The figures, where guesses agree with their labels no more than luck would have it. */
export function atChance(pairs: [guess: number, label: number][]): Skill | undefined {
  const rows = pairs.length;
  const [guesses, labels] = [0, 1].map((side) => Map.groupBy(pairs, (pair) => pair[side]));
  if (rows < MIN_ROWS || labels.size < 2) return undefined;
  const chance = sum([...guesses].map(([label, { length }]) => length * (labels.get(label)?.length ?? 0))) / rows ** 2;
  const right = pairs.filter(([guess, label]) => guess === label).length;
  const kappa = (right / rows - chance) / (1 - chance);
  const isLuck =
    kappa < KAPPA.useless || (kappa < KAPPA.slight && binomialUpperTail(right, rows, chance) > SIGNIFICANCE);
  return isLuck ? { rows, accuracy: right / rows, chance } : undefined;
}
