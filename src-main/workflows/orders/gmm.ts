import type { FitStage } from "../../analysis/mixture/fit.ts";
import type { Centring } from "../../analysis/orders/centring.ts";
import { compareMethods, confusionMatrix, orderAccuracies, type Comparison } from "../../analysis/orders/compare.ts";
import type { OrderScores } from "../../analysis/orders/order-scores.ts";
import { suffixOf } from "../../analysis/orders/order.ts";
import { PREDICTORS, type AnswerMethod } from "../../analysis/orders/methods.ts";
import type { Predictions } from "../../analysis/orders/predict.ts";
import type { Scenario } from "../../analysis/orders/scenario.ts";
import {
  fitSupervised,
  rowsWorthLabelling,
  unusableLabels,
  type Supervised,
} from "../../analysis/orders/supervised.ts";
import { InputError } from "../../common/errors.ts";
import type { Reporter } from "../../common/progress.ts";
import { readParameters, toCoefs } from "../../formats/orders/saved-parameters.ts";
import { writeJsonFiles } from "../../formats/whole-files.ts";
import { range } from "../../numerics/vectors.ts";
import { estimate, predictAll, type Estimate, type MixtureOptions } from "./mixtures.ts";
import { configOf, digestOf, loadOrderData, type OrderSources } from "./data.ts";

export interface GmmRequest extends OrderSources, MixtureOptions {
  savedParamsPath?: string;
  saveParamsPath?: string;
  resultPath?: string;
  labels: number | "all";
  seed: number;
}

/** The keys that Python users know keep their spelling. */
interface Applied extends Record<`${Exclude<AnswerMethod, "One order">}_acc`, number | null> {
  raw_accs: number[] | null;
  confusion_matrix: number[][] | null;
  GMM_scores: number[][];
  inconsistent_scores: number[][];
  thresholds: number | number[];
  comparison: Comparison[];
  recommended: AnswerMethod;
  predictions: Partial<Record<AnswerMethod, number[]>>;
  adaptive_share: number;
  supervised: { labels: number; converged: boolean } | null;
  label_names: string[];
  application_digest: string;
}

export interface GmmResult extends Partial<Applied> {
  orders_str: string[];
  coefs: object;
  centring: Centring | null;
  /** For each mixture that was estimated here. */
  fits: FitStage[][];
  /** Where the estimation rows have no labels: those to label first, counted from 0. */
  rows_to_label?: number[];
  config: Record<string, unknown>;
}

function report(
  data: OrderScores,
  scenario: Scenario,
  predictions: Predictions,
  supervised: Supervised | undefined,
): Applied {
  const { answers, recommended, thresholds } = predictions;
  const comparison = compareMethods(data, predictions);
  const accuracies = PREDICTORS.slice(1).map((name) => [
    `${name}_acc`,
    comparison.find(({ method }) => method === name)?.accuracy ?? null,
  ]);
  const kept = [...answers].filter(([name]) => ["GMM", "Supervised", recommended].includes(name));
  return {
    ...(Object.fromEntries(accuracies) as Pick<Applied, `${Exclude<AnswerMethod, "One order">}_acc`>),
    raw_accs: orderAccuracies(data)?.map(({ accuracy }) => accuracy) ?? null,
    confusion_matrix: confusionMatrix(data, answers.get("GMM")),
    GMM_scores: predictions.majority.toLists(),
    inconsistent_scores: predictions.inconsistent.toLists(),
    thresholds: scenario === "mcq" ? thresholds[0] : thresholds,
    comparison,
    recommended,
    predictions: Object.fromEntries(kept.map(([name, picks]) => [name, Array.from(picks)])),
    adaptive_share: predictions.adaptiveShare,
    supervised: supervised ? { labels: supervised.labels, converged: supervised.converged } : null,
    label_names: scenario === "mcq" ? data.names.map((_, option) => String(option)) : data.names,
    application_digest: digestOf(data),
  };
}

export async function gmm(request: GmmRequest, reporter: Reporter): Promise<GmmResult> {
  const { scenario, savedParamsPath: saved, labels } = request;
  const { orders, estimation, application, inSample, files } = await loadOrderData(request, reporter);
  let learned: Estimate;
  if (saved !== undefined) {
    if (estimation)
      reporter.note(
        "The mixture comes from the saved parameters; the estimation data serves only the supervised predictor.",
      );
    learned = { parameters: await readParameters(saved, scenario, orders, request.useCensor), fits: [] };
  } else if (estimation) {
    learned = await estimate(estimation, request, reporter);
  } else {
    throw new InputError(
      "Give --estimation-data-path (or --estimation-run) to fit the mixture, or --saved-params-path to reuse one.",
    );
  }

  let supervised: Supervised | undefined;
  if (estimation && application && labels !== 0) {
    const obstacle = inSample ? "The estimation rows are the ones reported on" : unusableLabels(estimation);
    if (obstacle) reporter.note(`${obstacle}, so there is no supervised predictor.`);
    else supervised = await fitSupervised(estimation, labels === "all" ? Infinity : labels, request.seed);
  }

  const toLabel =
    estimation?.labelledRows.length === 0 && labels !== "all"
      ? rowsWorthLabelling(estimation, range(estimation.rows), labels, request.seed)
      : undefined;

  const { parameters, fits } = learned;
  const coefs = toCoefs(parameters, scenario, orders);
  const result = {
    ...(application &&
      report(application, scenario, await predictAll(application, scenario, parameters, supervised), supervised)),
    orders_str: orders.map(suffixOf),
    coefs,
    centring: parameters.centring ?? null,
    fits,
    rows_to_label: toLabel?.sort((first, second) => first - second),
    config: { ...configOf(request), all_orders: orders },
  };
  await writeJsonFiles(
    [
      [request.saveParamsPath, coefs],
      [request.resultPath, result],
    ],
    [...files, saved],
  );
  return result;
}
