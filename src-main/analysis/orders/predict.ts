import { Matrix, type Matrix32 } from "../../numerics/matrix.ts";
import { range } from "../../numerics/vectors.ts";
import type { MixtureScores } from "../mixture/apply.ts";
import { inconsistencyThreshold, type Columns, type Mixture } from "../mixture/mixture.ts";
import { replayAdaptive } from "./adaptive.ts";
import { averageProbabilities, dividedByPrior, votes } from "./baselines.ts";
import { centred } from "./centring.ts";
import { mixtureInput, type OrderParameters } from "./estimate.ts";
import { PREDICTORS, type AnswerMethod } from "./methods.ts";
import type { OrderScores } from "./order-scores.ts";
import { checkSameOptions, type Scenario } from "./scenario.ts";

export interface Predictions {
  /** Each row's answer. A predictor that lacks its parameters is absent. */
  answers: Map<AnswerMethod, Int32Array>;
  /** The best of those that need no labels. */
  recommended: AnswerMethod;
  majority: Matrix;
  inconsistent: Matrix;
  /** One for each mixture. */
  thresholds: number[];
  /** The share of all evaluations that adaptive scoring needs. */
  adaptiveShare: number;
}

/** For each option, its mixture and what that mixture sees of it. */
export function applications(
  data: OrderScores,
  scenario: Scenario,
  { mixtures, names }: OrderParameters,
): { mixture: Mixture; input: Columns }[] {
  checkSameOptions(names, data);
  return range(data.optionCount).map((option) => ({
    mixture: mixtures[scenario === "mcq" ? 0 : option],
    input: mixtureInput(data, scenario, option),
  }));
}

/** `byOption` holds the results of the `applications`. */
export function predict(
  data: OrderScores,
  scenario: Scenario,
  { mixtures, prior, centring }: OrderParameters,
  byOption: MixtureScores[],
  supervised?: Matrix32,
): Predictions {
  const table = (key: keyof MixtureScores) =>
    Matrix.from(data.rows, data.optionCount, (row, option) => byOption[option][key][row]);
  const adaptive = replayAdaptive(data);
  const scores: Record<AnswerMethod, Matrix | Matrix32 | undefined> = {
    "One order": Matrix.from(data.rows, data.optionCount, (row, option) =>
      data.scores.at(row * data.orders.length, option),
    ),
    PriDe: prior && dividedByPrior(data, prior),
    MV: votes(data),
    Avg: averageProbabilities(data),
    GMM: table("logOdds"),
    Pooled: data.pooled,
    Adaptive: adaptive.sums,
    Centred: centring && centred(data, centring.bias),
    Supervised: supervised,
  };
  return {
    answers: new Map(PREDICTORS.flatMap((name) => (scores[name] ? [[name, scores[name].winners()]] : []))),
    // A multiple-choice option's index means nothing, so it has no bias to remove.
    recommended: scenario === "classification" && centring ? "Centred" : "Pooled",
    majority: table("majority"),
    inconsistent: table("inconsistent"),
    thresholds: mixtures.map(inconsistencyThreshold),
    adaptiveShare: adaptive.share,
  };
}
