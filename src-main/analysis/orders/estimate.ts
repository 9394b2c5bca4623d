import { InputError } from "../../common/errors.ts";
import { Matrix } from "../../numerics/matrix.ts";
import { range } from "../../numerics/vectors.ts";
import { fitMixture, type FitSettings, type FitStage } from "../mixture/fit.ts";
import type { Mixture } from "../mixture/mixture.ts";
import { positionPrior } from "./baselines.ts";
import { chooseCentring, type Centring } from "./centring.ts";
import type { OrderScores } from "./order-scores.ts";
import { isLatinSquare, suffixOf } from "./order.ts";

/** Classification has one mixture for each label, over the orders. MCQ has one for all options, over the positions. */
export type Scenario = "classification" | "mcq";

/** Everything that is learned without labels, and so can be saved and carried to other rows. */
export interface OrderParameters {
  mixtures: Mixture[];
  prior: number[] | undefined;
  centring: Centring | undefined;
}

export interface EstimateSettings extends FitSettings {
  scenario: Scenario;
  /** The user knows the classes to be about equally common. */
  balanced: boolean;
}

/** The K probabilities of one option that its mixture sees in each row. */
export function mixtureInput(data: OrderScores, scenario: Scenario, option: number): Matrix {
  const { orders } = data;
  if (scenario === "mcq" && !isLatinSquare(orders)) {
    throw new InputError(
      `The multiple-choice mixture needs orders that show each option once in each position, and ${orders.map(suffixOf).join(";")} do not. Use the cyclic shifts: --num-options ${data.optionCount}.`,
    );
  }
  const orderOf = range(orders.length).map((k) =>
    scenario === "mcq" ? orders.findIndex((order) => order[option] === k) : k,
  );
  return Matrix.from(data.rows, orders.length, (row, k) => data.probability(row, orderOf[k], option));
}

export function estimateParameters(
  data: OrderScores,
  settings: EstimateSettings,
  onProgress: (share: number) => void,
): { parameters: OrderParameters; fits: FitStage[][] } {
  const fitted = range(settings.scenario === "mcq" ? 1 : data.optionCount);
  const fits = fitted.map((option) =>
    fitMixture(mixtureInput(data, settings.scenario, option), data.optionCount, settings, () =>
      onProgress(option / fitted.length),
    ),
  );
  return {
    parameters: {
      mixtures: fits.map(({ mixture }) => mixture),
      prior: positionPrior(data),
      centring: chooseCentring(data, settings.balanced),
    },
    fits: fits.map(({ stages }) => stages),
  };
}
