import { CollapseWatch } from "../calibration/collapse.ts";
import { binOf, BINS } from "../calibration/reliability.ts";
import type { Answers } from "../classifier/answers.ts";
import { OUT_OF_SCOPE } from "./draws.ts";

export interface Mistakes {
  /** The commonest pairs of a right and a given answer, by index. */
  confusions: { gold: number; answer: number; rows: number }[];
  /** An answer that is given to a large part of the rows that it does not fit. */
  collapse: { label: string; rows: number } | null;
  /** Rows in each tenth of confidence. */
  histogram: { inScope: number[]; outOfScope: number[] };
}

const PAIRS = 10;

export function mistakesOf({ picks, confidence }: Answers, gold: number[], names: string[]): Mistakes {
  const [inScope, outOfScope] = [0, 1].map(() => new Array<number>(BINS).fill(0));
  const pairs = new Map<number, Mistakes["confusions"][number]>();
  const watch = new CollapseWatch();
  picks.forEach((answer, row) => {
    (gold[row] === OUT_OF_SCOPE ? outOfScope : inScope)[binOf(confidence[row])]++;
    if (gold[row] === OUT_OF_SCOPE) return;
    watch.add(names, answer, gold[row]);
    if (answer === gold[row]) return;
    const key = gold[row] * names.length + answer;
    pairs.set(key, { gold: gold[row], answer, rows: (pairs.get(key)?.rows ?? 0) + 1 });
  });
  // A quarter of the rows beyond an even share.
  const label = watch.worst(0.25 + 1 / names.length)?.answer;
  return {
    confusions: [...pairs.values()].sort((first, second) => second.rows - first.rows).slice(0, PAIRS),
    collapse: label === undefined ? null : { label, rows: picks.filter((answer) => names[answer] === label).length },
    histogram: { inScope, outOfScope },
  };
}
