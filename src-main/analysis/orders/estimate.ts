import { InputError } from "../../common/errors.ts";
import { Matrix } from "../../numerics/matrix.ts";
import { range } from "../../numerics/vectors.ts";
import type { Columns, Mixture } from "../mixture/mixture.ts";
import { positionPrior } from "./baselines.ts";
import { chooseCentring, type Centring } from "./centring.ts";
import type { OrderScores } from "./order-scores.ts";
import { isLatinSquare, suffixOf } from "./order.ts";
import type { Scenario } from "./scenario.ts";

/** Everything that is learned without labels, and so can be saved and carried to other rows. */
export interface OrderParameters {
  mixtures: Mixture[];
  prior: number[] | undefined;
  centring: Centring | undefined;
  /** The labels that the mixtures belong to, where they are known. */
  names: (string | null | undefined)[];
}

/** The K probabilities of one option that its mixture sees in each row. */
export function mixtureInput(data: OrderScores, scenario: Scenario, option: number): Columns {
  const { orders } = data;
  if (scenario === "mcq" && !isLatinSquare(orders)) {
    throw new InputError(
      `The multiple-choice mixture needs orders that show each option once in each position, and ${orders.map(suffixOf).join(";")} do not. Use the cyclic shifts: --num-options ${data.optionCount}.`,
    );
  }
  const orderOf = range(orders.length).map((k) =>
    scenario === "mcq" ? orders.findIndex((order) => order[option] === k) : k,
  );
  const { values, width } = data.probabilities;
  const byRow = new Matrix(data.rows, orders.length * width, values);
  return orderOf.map((order) => byRow.column(order * width + option));
}

/** What each mixture is fitted on. */
export function fittingInputs(data: OrderScores, scenario: Scenario): Columns[] {
  return range(scenario === "mcq" ? 1 : data.optionCount).map((option) => mixtureInput(data, scenario, option));
}

/** `balanced` is the user's word that the classes are about equally common. */
export function parametersOf(
  data: OrderScores,
  scenario: Scenario,
  mixtures: Mixture[],
  balanced: boolean,
): OrderParameters {
  return {
    mixtures,
    prior: positionPrior(data),
    centring: chooseCentring(data, balanced),
    names: scenario === "mcq" ? [] : data.knownNames,
  };
}
