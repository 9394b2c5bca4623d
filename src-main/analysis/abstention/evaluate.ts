import { auroc, aurocDifference, type Placements } from "../../numerics/auroc.ts";
import { Matrix } from "../../numerics/matrix.ts";
import { averageProbabilities } from "../orders/baselines.ts";
import { ABSTENTION_METHODS, type AbstentionMethod } from "../orders/methods.ts";
import type { OrderScores } from "../orders/order-scores.ts";
import { CONFIDENCES, mixtureFeature, scoreFeatures, type Feature, type Inconsistency } from "./features.ts";
import { declines, TradeOff, type OperatingPoint } from "./trade-off.ts";

/** One method, judging one order's answers. What needs labels that are not there is null. */
export interface AbstentionOutcome {
  method: AbstentionMethod;
  threshold: number | null;
  /** The share of all rows that are kept, labelled or not. */
  coverage: number | null;
  retainedAccuracy: number | null;
  f1: number | null;
  auroc: ReturnType<typeof auroc> | null;
  versusGmm: ReturnType<typeof aurocDifference> | null;
  curve: OperatingPoint[];
}

const FOR_ONE_ORDER: AbstentionMethod[] = ["Conf", "Ent", "Pooled"];

const signOf = (method: AbstentionMethod) => (CONFIDENCES.includes(method) ? -1 : 1);

/** Chooses thresholds on the estimation rows, which must have usable labels, and measures them on the application rows. */
export class Abstention {
  /** Without a mixture, which needs several orders, only those that read one order's answer. */
  readonly methods: readonly AbstentionMethod[];
  readonly features: Record<AbstentionMethod, Feature>;
  readonly #data: OrderScores;
  readonly #mixtureThreshold: number;
  readonly #estimation:
    { data: OrderScores; features: ReturnType<typeof scoreFeatures>; averageWinners: Int32Array } | undefined;

  constructor(application: OrderScores, inconsistency: Inconsistency | undefined, estimation: OrderScores | undefined) {
    const { feature, threshold } = mixtureFeature(inconsistency ?? { scores: new Matrix(0, 1), thresholds: [] });
    this.methods = inconsistency ? ABSTENTION_METHODS : FOR_ONE_ORDER;
    this.features = { GMM: feature, ...scoreFeatures(application) };
    this.#data = application;
    this.#mixtureThreshold = threshold;
    this.#estimation = estimation && {
      data: estimation,
      features: scoreFeatures(estimation),
      averageWinners: averageProbabilities(estimation).winners(),
    };
  }

  declinedRows(method: AbstentionMethod, order: number, threshold: number): number[] {
    const rows: number[] = [];
    this.features[method](order).forEach((value, row) => declines(value, threshold, signOf(method)) && rows.push(row));
    return rows;
  }

  outcomes(order: number): AbstentionOutcome[] {
    const data = this.#data;
    const labelled = data.labelledRows;
    let mixturePlacements: Placements | undefined;
    return this.methods.map((method) => {
      const threshold = this.#threshold(method, order);
      const isRight = (row: number) => data.winner(row, order) === data.gold[row];
      const tradeOff =
        labelled.length > 0 ? new TradeOff(this.features[method](order), signOf(method), labelled, isRight) : undefined;
      const point = threshold === null ? undefined : tradeOff?.at(threshold);
      const placements = tradeOff?.placements();
      if (method === "GMM") mixturePlacements = placements;
      return {
        method,
        threshold,
        coverage: threshold === null ? null : 1 - this.declinedRows(method, order, threshold).length / data.rows,
        retainedAccuracy: typeof point?.risk === "number" ? 1 - point.risk : null,
        f1: point?.f1 ?? null,
        auroc: placements ? auroc(placements) : null,
        versusGmm: placements && mixturePlacements ? aurocDifference(placements, mixturePlacements) : null,
        curve: tradeOff?.curve() ?? [],
      };
    });
  }

  #threshold(method: AbstentionMethod, order: number): number | null {
    if (method === "GMM") return this.#mixtureThreshold;
    if (method === "Cons Pre") return 1;
    if (!this.#estimation) return null;
    const { data, features, averageWinners } = this.#estimation;
    const isRight = (row: number) =>
      (method === "Avg Conf" ? averageWinners[row] : data.winner(row, order)) === data.gold[row];
    return new TradeOff(features[method](order), signOf(method), data.labelledRows, isRight).searchThreshold();
  }
}
