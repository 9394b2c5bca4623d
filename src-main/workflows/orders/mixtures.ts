import type { FitStage } from "../../analysis/mixture/fit.ts";
import { fittingInputs, parametersOf, type OrderParameters } from "../../analysis/orders/estimate.ts";
import type { OrderScores } from "../../analysis/orders/order-scores.ts";
import { applications, predict, type Predictions } from "../../analysis/orders/predict.ts";
import type { Scenario } from "../../analysis/orders/scenario.ts";
import type { Supervised } from "../../analysis/orders/supervised.ts";
import { InputError } from "../../common/errors.ts";
import type { Reporter } from "../../common/progress.ts";
import { range } from "../../numerics/vectors.ts";
import { threadLimit } from "../../numerics/threads.ts";
import { withHelpers, type Help } from "../threads/helpers.ts";
import { applyMixtures, fitMixtures } from "./mixture-parts.ts";

export interface MixtureOptions {
  scenario: Scenario;
  useCensor: boolean;
  censorRatio: number;
  steps: number;
  untilConverged: boolean;
  balanced: boolean;
}

export interface Estimate {
  parameters: OrderParameters;
  /** For each mixture that was fitted here. */
  fits: FitStage[][];
}

/** With fewer scores than this, a thread costs more than it saves. */
const SCORES_PER_THREAD = 50_000;

/** Shares the parts out between this thread and as many helpers as the data is worth. */
async function acrossCores<Part, Result>(
  data: OrderScores,
  parts: Part[],
  here: (parts: Part[]) => Result[],
  elsewhere: (help: Help, parts: Part[]) => Promise<Result[]>,
): Promise<Result[]> {
  const threads = Math.max(
    1,
    Math.min(threadLimit(), parts.length, Math.floor(data.scores.values.length / SCORES_PER_THREAD)),
  );
  const [own, ...others] = range(threads).map((thread) => parts.filter((_, index) => index % threads === thread));
  const byThread = await withHelpers(async (help) => {
    const helping = others.map((share) => elsewhere(help, share));
    return [here(own), ...(await Promise.all(helping))];
  });
  return parts.map((_, index) => byThread[index % threads][Math.floor(index / threads)]);
}

/** Learns all that needs no labels. */
export async function estimate(data: OrderScores, options: MixtureOptions, reporter: Reporter): Promise<Estimate> {
  if (data.orders.length < 2)
    throw new InputError("The mixture compares orders, so it needs at least two. Score more of them.");
  const settings = {
    steps: options.untilConverged ? null : options.steps,
    censorRatio: options.useCensor ? options.censorRatio : null,
  };
  const parts = fittingInputs(data, options.scenario).map((input) => ({
    input,
    optionCount: data.optionCount,
    settings,
  }));
  const fits = await acrossCores(
    data,
    parts,
    (own) => fitMixtures(own, reporter),
    (help, share) => help("fitMixtures", share),
  );
  const mixtures = fits.map(({ mixture }) => mixture);
  return {
    parameters: parametersOf(data, options.scenario, mixtures, options.balanced),
    fits: fits.map(({ stages }) => stages),
  };
}

export async function predictAll(
  data: OrderScores,
  scenario: Scenario,
  parameters: OrderParameters,
  supervised?: Supervised,
): Promise<Predictions> {
  const byOption = await acrossCores(data, applications(data, scenario, parameters), applyMixtures, (help, share) =>
    help("applyMixtures", share),
  );
  return predict(data, scenario, parameters, byOption, await supervised?.scoresOf(data));
}
