import { Abstention } from "../../analysis/abstention/evaluate.ts";
import type { FitStage } from "../../analysis/mixture/fit.ts";
import type { OrderParameters } from "../../analysis/orders/estimate.ts";
import type { OrderScores } from "../../analysis/orders/order-scores.ts";
import type { Predictions } from "../../analysis/orders/predict.ts";
import { fitSupervised, unusableLabels, type Supervised } from "../../analysis/orders/supervised.ts";
import { DEFAULTS } from "../../common/defaults.ts";
import { lastOf } from "../../common/last-of.ts";
import type { Reporter } from "../../common/progress.ts";
import { range } from "../../numerics/vectors.ts";
import { withWorkspace } from "../../store/workspace.ts";
import { estimate, predictAll, type MixtureOptions } from "./mixtures.ts";
import { halves, runScores } from "./data.ts";

export interface StudySetup extends MixtureOptions {
  workspace: string;
  id: number;
  /** The run to fit on. Without one, a random half of the rows is fitted on and the other half reported. */
  estimationId?: number;
}

/** Everything that the window's views of one run are drawn from. */
export interface OrderStudy {
  estimation: OrderScores;
  application: OrderScores;
  /** Where each of those rows stands in its run. */
  positions: Record<"estimation" | "application", number[]>;
  parameters: OrderParameters;
  fits: FitStage[][];
  supervised: Supervised | undefined;
  /** Why nothing could be learned from the estimation labels. */
  labelObstacle: string | undefined;
  predictions: Predictions;
  abstention: Abstention;
}

async function runStudy(setup: StudySetup, reporter: Reporter): Promise<OrderStudy> {
  const { estimation, application, positions } = await withWorkspace(setup.workspace, (workspace) => {
    const data = runScores(workspace, setup.id);
    if (setup.estimationId === undefined || setup.estimationId === setup.id) return halves(data);
    const other = runScores(workspace, setup.estimationId, data.orders);
    return {
      estimation: other,
      application: data,
      positions: { estimation: range(other.rows), application: range(data.rows) },
    };
  });
  const { parameters, fits } = await estimate(estimation, setup, reporter);
  const labelObstacle = unusableLabels(estimation);
  const supervised = labelObstacle
    ? undefined
    : await fitSupervised(estimation, DEFAULTS.supervisedLabels, DEFAULTS.seed);
  const predictions = await predictAll(application, setup.scenario, parameters, supervised);
  const inconsistency = { scores: predictions.inconsistent, thresholds: predictions.thresholds };
  const abstention = new Abstention(application, inconsistency, labelObstacle ? undefined : estimation);
  return { estimation, application, positions, parameters, fits, supervised, labelObstacle, predictions, abstention };
}

const lastStudy = lastOf<OrderStudy>();

/** The views ask about one study many times, and a fully scored run never changes, so the last study is kept. */
export function studyOf(setup: StudySetup, reporter: Reporter): Promise<OrderStudy> {
  return lastStudy(JSON.stringify(setup), () => runStudy(setup, reporter));
}
