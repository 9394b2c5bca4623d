import { mixtureFeature, scoreFeatures } from "../../analysis/abstention/features.ts";
import { applyMixture } from "../../analysis/mixture/apply.ts";
import { fitMixture } from "../../analysis/mixture/fit.ts";
import type { Mixture } from "../../analysis/mixture/mixture.ts";
import { fittingInputs, parametersOf } from "../../analysis/orders/estimate.ts";
import { ABSTENTION_METHODS, type AbstentionMethod, type AnswerMethod } from "../../analysis/orders/methods.ts";
import { NO_GOLD, OrderScores } from "../../analysis/orders/order-scores.ts";
import { isIdentity, isPermutation } from "../../analysis/orders/order.ts";
import { applications, predict } from "../../analysis/orders/predict.ts";
import type { Scenario } from "../../analysis/orders/scenario.ts";
import { DEFAULTS } from "../../common/defaults.ts";
import { Matrix } from "../../numerics/matrix.ts";

export interface OrderInput {
  scenario: Scenario;
  /** `orders[k][option]` is where order k shows that option. The first is the identity. */
  orders: number[][];
  /** Log-probabilities by row, order and option, with the options in their own order. */
  estimation: number[][][];
  application: number[][][];
  useCensor?: boolean;
}

export interface CombinedOrders {
  answers: Partial<Record<AnswerMethod, number[]>>;
  recommended: AnswerMethod;
  /** By row and option. */
  majority: number[][];
  inconsistent: number[][];
  /** What each way to abstain sees in each row, for the first order's answer. */
  abstention: Record<AbstentionMethod, number[]>;
  mixtures: Mixture[];
}

function scoresOf(name: string, rows: number[][][], orders: number[][]): OrderScores {
  const width = orders[0].length;
  const isWhole = (row: number[][]) =>
    row.length === orders.length && row.every((scores) => scores.length === width && scores.every(Number.isFinite));
  if (rows.length === 0 || !rows.every(isWhole))
    throw new RangeError(`${name} needs one or more rows of ${orders.length} lists of ${width} finite numbers.`);
  return new OrderScores(
    orders,
    new Matrix(rows.length * orders.length, width, Float64Array.from(rows.flat(2))),
    new Int32Array(rows.length).fill(NO_GOLD),
  );
}

/** Fits the mixture on the estimation rows and answers the application rows, as `credence gmm` does. It needs no labels. */
export function combineOrders({ scenario, orders, useCensor, ...rows }: OrderInput): CombinedOrders {
  if (orders.length < 2 || !orders.every((order) => isPermutation(order, orders[0].length)) || !isIdentity(orders[0]))
    throw new RangeError("orders must be two or more permutations of the options, the identity first.");
  const [estimation, application] = (["estimation", "application"] as const).map((role) =>
    scoresOf(role, rows[role], orders),
  );
  const settings = { steps: DEFAULTS.mixtureSteps, censorRatio: useCensor ? DEFAULTS.censorRatio : null };
  const mixtures = fittingInputs(estimation, scenario).map(
    (input) => fitMixture(input, estimation.optionCount, settings, () => undefined).mixture,
  );
  const parameters = parametersOf(estimation, scenario, mixtures, false);
  const byOption = applications(application, scenario, parameters).map(({ mixture, input }) =>
    applyMixture(mixture, input),
  );
  const { answers, recommended, majority, inconsistent, thresholds } = predict(
    application,
    scenario,
    parameters,
    byOption,
  );
  const features = { ...scoreFeatures(application), GMM: mixtureFeature({ scores: inconsistent, thresholds }).feature };
  return {
    answers: Object.fromEntries([...answers].map(([name, picks]) => [name, Array.from(picks)])),
    recommended,
    majority: majority.toLists(),
    inconsistent: inconsistent.toLists(),
    abstention: Object.fromEntries(
      ABSTENTION_METHODS.map((method) => [method, Array.from(features[method](0))]),
    ) as CombinedOrders["abstention"],
    mixtures,
  };
}
