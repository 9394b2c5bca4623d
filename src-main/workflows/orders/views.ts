import type { AbstentionOutcome } from "../../analysis/abstention/evaluate.ts";
import { CONFIDENCES } from "../../analysis/abstention/features.ts";
import { applyMixture } from "../../analysis/mixture/apply.ts";
import { zScores, type FitStage } from "../../analysis/mixture/fit.ts";
import { yesState, type Mixture } from "../../analysis/mixture/mixture.ts";
import { orderBias, type OrderBias } from "../../analysis/orders/bias.ts";
import type { Centring } from "../../analysis/orders/centring.ts";
import { compareMethods, confusionMatrix, type Comparison } from "../../analysis/orders/compare.ts";
import { mixtureInput } from "../../analysis/orders/estimate.ts";
import { suffixOf } from "../../analysis/orders/order.ts";
import type { AnswerMethod } from "../../analysis/orders/methods.ts";
import { InputError } from "../../common/errors.ts";
import type { Reporter } from "../../common/progress.ts";
import { quantiles } from "../../numerics/sorted.ts";
import { range } from "../../numerics/vectors.ts";
import { studyOf, type StudySetup } from "./study.ts";

export interface Overview {
  orders: string[];
  names: string[];
  rows: number;
  estimationRows: number;
  bias: OrderBias;
  comparison: Comparison[];
  confusion: Partial<Record<AnswerMethod, number[][] | null>>;
  recommended: AnswerMethod;
  centring: Centring | undefined;
  adaptiveShare: number;
  supervisedLabels: number | undefined;
  labelObstacle: string | undefined;
}

export async function orderOverview({ setup }: { setup: StudySetup }, reporter: Reporter): Promise<Overview> {
  const { application, estimation, predictions, parameters, supervised, labelObstacle } = await studyOf(
    setup,
    reporter,
  );
  return {
    orders: application.orders.map(suffixOf),
    names: application.names,
    rows: application.rows,
    estimationRows: estimation.rows,
    bias: orderBias(application),
    comparison: compareMethods(application, predictions),
    confusion: Object.fromEntries(
      predictions.answers.entries().map(([name, picks]) => [name, confusionMatrix(application, picks)]),
    ),
    recommended: predictions.recommended,
    centring: parameters.centring,
    adaptiveShare: predictions.adaptiveShare,
    supervisedLabels: supervised?.labels,
    labelObstacle,
  };
}

export interface MixturePicture {
  mixture: Mixture;
  yes: number;
  stages: FitStage[];
  /** Of dimension x. A bin holds `from` up to, but not, `to`. */
  bins: { from: number; to: number; rows: number; density: number }[];
  /** Evenly spaced estimation rows, in dimensions x and y. */
  points: { row: number; x: number; y: number; tied: number }[];
}

const BINS = 40;
const MAX_POINTS = 1200;

export async function mixturePicture(
  { setup, option, x, y }: { setup: StudySetup; option: number; x: number; y: number },
  reporter: Reporter,
): Promise<MixturePicture> {
  const { estimation, parameters, fits } = await studyOf(setup, reporter);
  const mixture = parameters.mixtures.at(option);
  if (!mixture || Math.max(x, y) >= estimation.orders.length)
    throw new InputError("The study has no such mixture or order.");
  const probabilities = mixtureInput(estimation, setup.scenario, option);
  const z = zScores(probabilities);
  const column = z[x];
  const [lowest, highest] = quantiles(column, [0, 1]);
  const width = (highest - lowest + 1e-6) / BINS;
  const bins = range(BINS).map((bin) => {
    const [from, to] = [lowest + bin * width, lowest + (bin + 1) * width];
    const rows = column.reduce((count, value) => count + Number(value >= from && value < to), 0);
    return { from, to, rows, density: rows / (column.length * width) };
  });
  const { free } = applyMixture(mixture, probabilities);
  const shown = Math.min(column.length, MAX_POINTS);
  const points = range(shown)
    .map((point) => Math.floor((point * column.length) / shown))
    .map((row) => ({ row, x: z[x][row], y: z[y][row], tied: 1 - free[row] }));
  return { mixture, yes: yesState(mixture), stages: fits[option], bins, points };
}

export async function abstentionPicture(
  { setup, order }: { setup: StudySetup; order: number },
  reporter: Reporter,
): Promise<(AbstentionOutcome & { isConfidence: boolean })[]> {
  const { abstention, application } = await studyOf(setup, reporter);
  if (order >= application.orders.length) throw new InputError("The study has no such order.");
  return abstention
    .outcomes(order)
    .map((outcome) => ({ ...outcome, isConfidence: CONFIDENCES.includes(outcome.method) }));
}
