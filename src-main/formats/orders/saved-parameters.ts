import { z } from "zod";
import type { Inconsistency } from "../../analysis/abstention/features.ts";
import { uncensored } from "../../analysis/mixture/mixture.ts";
import type { OrderParameters } from "../../analysis/orders/estimate.ts";
import type { OrderScores } from "../../analysis/orders/order-scores.ts";
import { suffixOf, type Order } from "../../analysis/orders/order.ts";
import type { Scenario } from "../../analysis/orders/scenario.ts";
import { InputError } from "../../common/errors.ts";
import { counted } from "../../../src-shared/wording.ts";
import { Matrix } from "../../numerics/matrix.ts";
import { describeIssue, readCheckedJson } from "../checked-json.ts";
import { readJsonFile } from "../tables/json.ts";
import { isFields } from "../tables/table.ts";

const share = z
  .number()
  .min(0)
  .max(1 + 1e-9)
  .transform((value) => Math.min(1, value));
const listOf = <Item extends z.ZodType>(item: Item, length: number, what: string) =>
  z.array(item).length(length, `must hold ${length} values, one for each ${what}`);
const byState = <Item extends z.ZodType>(item: Item) => listOf(item, 2, "state");

function mixtureSchema(orders: Order[]) {
  const byOrder = <Item extends z.ZodType>(item: Item) => listOf(item, orders.length, "order");
  const byOption = (item: z.ZodNumber) => listOf(item, orders[0].length, "option");
  return z.object({
    lambda: share,
    pi: byState(share),
    rho: byState(byOrder(share)),
    mu: listOf(byState(byOrder(z.number())), 2, "part"),
    sigma: listOf(byState(byOrder(z.number().positive())), 2, "part"),
    left_censor: byOrder(z.number()).nullish(),
    right_censor: byOrder(z.number()).nullish(),
    orders: z.array(z.string()).optional(),
    label_names: z.array(z.string().nullable()).default([]),
    pride_prior: byOption(z.number().positive()).nullish(),
    centring: z.object({ bias: byOption(z.number()), applied: z.boolean(), reason: z.string() }).optional(),
  });
}

/** One object for MCQ, and a list with one for each label for classification. What all labels share stands in each. */
export function toCoefs(
  { mixtures, prior, centring, names }: OrderParameters,
  scenario: Scenario,
  orders: Order[],
): object {
  const coefs = mixtures.map((mixture) => ({
    ...mixture,
    orders: orders.map(suffixOf),
    label_names: names,
    pride_prior: prior,
    centring,
  }));
  return scenario === "mcq" ? coefs[0] : coefs;
}

/** Reads a parameter file, or the parameters inside a result file. */
export async function readParameters(
  path: string,
  scenario: Scenario,
  orders: Order[],
  useCensor: boolean,
): Promise<OrderParameters> {
  const file = await readJsonFile(path);
  const coefs = isFields(file) ? (file.coefs ?? file.GMM_coefs ?? file) : file;
  const entries = [coefs].flat();
  const needed = scenario === "mcq" ? 1 : orders[0].length;
  if (entries.length !== needed) {
    throw new InputError(
      `${path} holds ${counted(entries.length, "mixture")}, but "gmm ${scenario}" on ${orders[0].length} options needs ${needed}. Use parameters of the same scenario and options.`,
    );
  }
  const checked = z.array(mixtureSchema(orders)).safeParse(entries);
  if (!checked.success)
    throw new InputError(`${path} does not fit these scores. In mixture ${describeIssue(checked.error)}.`);

  const [{ orders: savedOrders, label_names: names, pride_prior, centring }] = checked.data;
  if (scenario === "classification" && savedOrders && savedOrders.join() !== orders.map(suffixOf).join()) {
    throw new InputError(`${path} was fitted on other orders. Give --all-orders "${savedOrders.join(";")}".`);
  }
  const mixtures = checked.data.map(({ left_censor, right_censor, ...rest }) => {
    if (!useCensor) return uncensored(rest);
    if (left_censor && right_censor) return { ...uncensored(rest), left_censor, right_censor };
    throw new InputError(
      `${path} has no left_censor and right_censor, and with --use-censor the left and right censoring bounds must be provided. Leave the flag out, or estimate with it.`,
    );
  });
  return { mixtures, prior: pride_prior ?? undefined, centring, names };
}

/** The mixture's part of an abstention study, from the result of `gmm`. */
export async function readInconsistency(
  path: string,
  application: OrderScores,
  digest: string,
): Promise<Inconsistency> {
  const { rows, optionCount } = application;
  const result = await readCheckedJson(
    path,
    z.object({
      inconsistent_scores: z.array(
        listOf(z.number('must be a finite number; "credence gmm" writes no others'), optionCount, "option"),
        "is missing: give the result of a gmm command that had application data",
      ),
      thresholds: z.union([z.number(), listOf(z.number(), optionCount, "label")]),
      application_digest: z.string().optional(),
    }),
  );
  const scores = result.inconsistent_scores;
  const remedy = "Give the same application data and orders as gmm had.";
  if (scores.length !== rows)
    throw new InputError(
      `${path} has ${counted(scores.length, "row")} but the application data has ${rows}. ${remedy}`,
    );
  if ((result.application_digest ?? digest) !== digest)
    throw new InputError(`${path} was made from other scores. ${remedy}`);
  return {
    scores: Matrix.from(rows, optionCount, (row, option) => scores[row][option]),
    thresholds: [result.thresholds].flat(),
  };
}
