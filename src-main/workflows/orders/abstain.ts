import { Abstention, type AbstentionOutcome } from "../../analysis/abstention/evaluate.ts";
import type { AbstentionMethod } from "../../analysis/orders/methods.ts";
import type { Inconsistency } from "../../analysis/abstention/features.ts";
import { orderAccuracies } from "../../analysis/orders/compare.ts";
import type { OrderScores } from "../../analysis/orders/order-scores.ts";
import { suffixOf, type Order } from "../../analysis/orders/order.ts";
import { likelyScenario } from "../../analysis/orders/scenario.ts";
import { unusableLabels } from "../../analysis/orders/supervised.ts";
import { DEFAULTS } from "../../common/defaults.ts";
import { InputError } from "../../common/errors.ts";
import type { Reporter } from "../../common/progress.ts";
import { readInconsistency } from "../../formats/orders/saved-parameters.ts";
import { writeJsonFiles } from "../../formats/whole-files.ts";
import { mean } from "../../numerics/vectors.ts";
import { estimate, predictAll } from "./mixtures.ts";
import { configOf, digestOf, loadOrderData, type OrderSources } from "./data.ts";

export interface AbstainRequest extends OrderSources {
  gmmResultPath?: string;
  resultPath?: string;
}

type Figure = number | null;

export interface MethodSummary {
  method: AbstentionMethod;
  /** Means over the orders that have the figure. */
  mean: Record<"coverage" | "retainedAccuracy" | "f1" | "auroc", Figure>;
  byOrder: AbstentionOutcome[];
  /** From 0: the rows whose answer under the first order it declines. */
  declinedRows: number[] | null;
}

/** The first keys hold the paper's seven methods alone, as Python users expect. `comparison` has all. */
export interface AbstainResult {
  methods: AbstentionMethod[];
  orders: Order[];
  orders_str: string[];
  R_Acc: Figure[][];
  A_F1: Figure[][];
  R_Acc_mean_over_orders: Figure[];
  A_F1_mean_over_orders: Figure[];
  raw_accs: number[] | null;
  recommended: AbstentionMethod;
  comparison: MethodSummary[];
  /** For each row, the pooled probability of the first order's answer. */
  pooled_scores: number[];
  config: Record<string, unknown>;
}

function summarise(abstention: Abstention, method: AbstentionMethod, byOrder: AbstentionOutcome[]): MethodSummary {
  const meanOf = (figure: (outcome: AbstentionOutcome) => Figure | undefined) => {
    const known = byOrder.flatMap((outcome) => figure(outcome) ?? []);
    return known.length > 0 ? mean(known) : null;
  };
  const [{ threshold }] = byOrder;
  return {
    method,
    mean: {
      coverage: meanOf(({ coverage }) => coverage),
      retainedAccuracy: meanOf(({ retainedAccuracy }) => retainedAccuracy),
      f1: meanOf(({ f1 }) => f1),
      auroc: meanOf(({ auroc }) => auroc?.value),
    },
    byOrder,
    declinedRows: threshold === null ? null : abstention.declinedRows(method, 0, threshold),
  };
}

async function fitInconsistency(
  estimation: OrderScores | undefined,
  application: OrderScores,
  reporter: Reporter,
): Promise<Inconsistency | undefined> {
  if (application.orders.length === 1) return undefined;
  if (!estimation) throw new InputError("Give --gmm-result-path, or estimation data to fit the mixture on.");
  const scenario = likelyScenario(application);
  reporter.note(`With no --gmm-result-path, the mixture is fitted as "gmm ${scenario}" fits it by default.`);
  const options = {
    scenario,
    useCensor: false,
    censorRatio: DEFAULTS.censorRatio,
    steps: DEFAULTS.mixtureSteps,
    untilConverged: false,
    balanced: false,
  } as const;
  const { inconsistent, thresholds } = await predictAll(
    application,
    scenario,
    (await estimate(estimation, options, reporter)).parameters,
  );
  return { scores: inconsistent, thresholds };
}

export async function abstain(request: AbstainRequest, reporter: Reporter): Promise<AbstainResult> {
  const { orders, estimation, application, inSample, files } = await loadOrderData(request, reporter);
  if (!application) throw new InputError("Give --application-data-path or --application-run: the rows to judge.");
  const { gmmResultPath } = request;
  const inconsistency =
    gmmResultPath === undefined
      ? await fitInconsistency(estimation, application, reporter)
      : await readInconsistency(gmmResultPath, application, digestOf(application));
  const obstacle = estimation ? unusableLabels(estimation) : "There is no estimation data";
  if (obstacle)
    reporter.note(
      `${obstacle}, so no threshold can be searched. ${inconsistency ? "Only GMM and Cons Pre decline" : "No method declines"} rows.`,
    );
  else if (inSample)
    reporter.note("The thresholds are searched on the rows that are reported, which flatters R-Acc and A-F1.");

  const abstention = new Abstention(application, inconsistency, obstacle ? undefined : estimation);
  const outcomes = orders.map((_, order) => {
    reporter.progress({
      stage: "Judging orders",
      done: order * application.rows,
      total: orders.length * application.rows,
      unit: "rows",
    });
    return abstention.outcomes(order);
  });
  const comparison = abstention.methods.map((method, index) =>
    summarise(
      abstention,
      method,
      outcomes.map((ofOrder) => ofOrder[index]),
    ),
  );
  const published = comparison.filter(({ method }) => method !== "Pooled");
  const result: AbstainResult = {
    methods: published.map(({ method }) => method),
    orders,
    orders_str: orders.map(suffixOf),
    R_Acc: published.map(({ byOrder }) => byOrder.map(({ retainedAccuracy }) => retainedAccuracy)),
    A_F1: published.map(({ byOrder }) => byOrder.map(({ f1 }) => f1)),
    R_Acc_mean_over_orders: published.map(({ mean }) => mean.retainedAccuracy),
    A_F1_mean_over_orders: published.map(({ mean }) => mean.f1),
    raw_accs: orderAccuracies(application)?.map(({ accuracy }) => accuracy) ?? null,
    recommended: "Pooled",
    comparison,
    pooled_scores: Array.from(abstention.features.Pooled(0)),
    config: { ...configOf(request), all_orders: orders },
  };
  await writeJsonFiles([[request.resultPath, result]], [...files, gmmResultPath]);
  return result;
}
