import { InputError } from "../../common/errors.ts";
import { quote } from "../../../src-shared/wording.ts";
import { labelKey } from "../labels.ts";
import type { OrderScores } from "./order-scores.ts";
import { isLatinSquare } from "./order.ts";

/** Classification has one mixture for each label, over the orders. MCQ has one for all options, over the positions. */
export type Scenario = "classification" | "mcq";

/** Score files do not say which they hold. Only fixed options have names, and only a Latin square suits MCQ. */
export function likelyScenario({ knownNames, orders, optionCount }: OrderScores): Scenario {
  return knownNames.length === 0 && optionCount > 2 && isLatinSquare(orders) ? "mcq" : "classification";
}

/** What is learned about option i of one table says nothing about another table's option i. */
export function checkSameOptions(fitted: (string | null | undefined)[], applied: OrderScores | undefined): void {
  applied?.knownNames.forEach((name, option) => {
    const other = fitted[option];
    if (!name || !other || labelKey(name) === labelKey(other)) return;
    throw new InputError(
      `Option ${option} is ${quote(other)} in the estimation data but ${quote(name)} in the application data. Score both with the same --options.`,
    );
  });
}
