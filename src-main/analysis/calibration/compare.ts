import { wilsonInterval, type Interval } from "../../numerics/binomial.ts";
import { bootstrap } from "../../numerics/bootstrap.ts";
import { discordant, mcNemar, pairedInterval } from "../../numerics/paired.ts";
import { createRandom } from "../../numerics/random.ts";
import { sum } from "../../numerics/vectors.ts";
import type { Outcomes } from "./outcomes.ts";
import { binOf, BINS, eceOf } from "./reliability.ts";

export const COMPARED = ["accuracy", "brier", "ece"] as const;

export type Measures = Record<(typeof COMPARED)[number], { value: number; interval: Interval }>;

const BLOCK = 2 + BINS;

/** The first scorer's measures, less the second's if there is one. Both are resampled by the same rows. */
function measures(scorers: Outcomes[], accuracyInterval: Interval): Measures {
  const addRow = (row: number, sums: Float64Array) =>
    scorers.forEach(({ correct, brier, confidence }, scorer) => {
      sums[scorer * BLOCK] += correct[row];
      sums[scorer * BLOCK + 1] += brier[row];
      sums[scorer * BLOCK + 2 + binOf(confidence[row])] += correct[row] - confidence[row];
    });
  const evaluate = (means: Float64Array) => ({
    accuracy: means[0] - means[BLOCK],
    brier: means[1] - means[BLOCK + 1],
    ece: eceOf(means.subarray(2, BLOCK)) - eceOf(means.subarray(BLOCK + 2)),
  });
  const { values, intervals } = bootstrap(
    { rows: scorers[0].correct.length, width: 2 * BLOCK, addRow, evaluate },
    createRandom("compare"),
  );
  return {
    accuracy: { value: values.accuracy, interval: accuracyInterval },
    brier: { value: values.brier, interval: intervals.brier },
    ece: { value: values.ece, interval: intervals.ece },
  };
}

export function measuresOf(outcomes: Outcomes): Measures {
  return measures([outcomes], wilsonInterval(sum(outcomes.correct), outcomes.correct.length));
}

export function pairedMeasures(
  first: Outcomes,
  second: Outcomes,
): Measures & { onlyFirst: number; onlySecond: number; p: number } {
  const [onlyFirst, onlySecond] = discordant(first.correct, second.correct);
  const interval = pairedInterval(onlyFirst, onlySecond, first.correct.length);
  return { ...measures([first, second], interval), onlyFirst, onlySecond, p: mcNemar(onlyFirst, onlySecond) };
}
