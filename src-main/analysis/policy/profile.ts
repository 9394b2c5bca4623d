import { hypergeometricCdf } from "../../numerics/hypergeometric.ts";
import { quantiles } from "../../numerics/sorted.ts";

/** What a predictor made of each of some rows. */
export interface Readings {
  picks: number[];
  confidence: number[];
  /** The top logit: low for a text that is like no class. */
  familiarity: number[];
}

const MEASURES = ["confidence", "familiarity"] as const;

type Measure = (typeof MEASURES)[number];

/** Enough of those rows to tell whether others are like them. It holds no text. */
export interface Profile {
  rows: number;
  picks: number[];
  /** Some low quantiles, each with the number of rows below it. */
  cuts: Record<Measure, [cut: number, below: number][]>;
}

export interface Difference {
  /** A class, or the low end of a measure. */
  in: number | Measure;
  /** The share of the profiled rows there, and of the others. */
  shares: [number, number];
}

const SHARES = [0.02, 0.05, 0.1, 0.25, 0.5];
const SIGNIFICANCE = 0.002;
/** Large files differ significantly in ways that matter to nobody. */
const MIN_RATIO = 1.2;

const countBelow = (values: number[], cut: number) => values.reduce((count, value) => count + Number(value < cut), 0);

function countPicks(picks: number[], classes: number): number[] {
  const counts = new Array<number>(classes).fill(0);
  for (const pick of picks) counts[pick]++;
  return counts;
}

export function profileOf(readings: Readings, classes: number): Profile {
  const cutsOf = (values: number[]) =>
    quantiles(values, SHARES).map((cut): [number, number] => [cut, countBelow(values, cut)]);
  return {
    rows: readings.picks.length,
    picks: countPicks(readings.picks, classes),
    cuts: { confidence: cutsOf(readings.confidence), familiarity: cutsOf(readings.familiarity) },
  };
}

/**
 * The plainest way in which these rows differ from the profiled ones, by Fisher's exact tests under Bonferroni's bound.
 * With `onlyWorse`, fewer doubtful or unfamiliar rows are no difference.
 */
export function differenceFrom(profile: Profile, readings: Readings, onlyWorse = false): Difference | undefined {
  const [own, other] = [profile.rows, readings.picks.length];
  const picks = countPicks(readings.picks, profile.picks.length);
  const families = [
    profile.picks.map((count, label) => ({ in: label, counts: [count, picks[label]] })),
    MEASURES.flatMap((measure) =>
      profile.cuts[measure].map(([cut, below]) => ({
        in: measure,
        counts: [below, countBelow(readings[measure], cut)],
      })),
    ),
  ];
  const tests = families.flatMap((family) =>
    family.map(({ counts: [first, second], in: place }): Difference & { p: number } => {
      const atMost = (count: number, draws: number) => hypergeometricCdf(count, own + other, first + second, draws);
      return {
        in: place,
        shares: [first / own, second / other],
        p: 4 * family.length * Math.min(atMost(first, own), atMost(second, other)),
      };
    }),
  );
  const [plainest] = tests
    .filter(({ p, shares }) => p < SIGNIFICANCE && Math.max(...shares) > MIN_RATIO * Math.min(...shares))
    .filter(({ in: place, shares }) => !onlyWorse || typeof place === "number" || shares[1] > shares[0])
    .sort((first, second) => first.p - second.p);
  return plainest && { in: plainest.in, shares: plainest.shares };
}
