import { join } from "node:path";
import { centred, chooseCentring } from "../src-main/analysis/orders/centring.ts";
import { NO_GOLD, OrderScores } from "../src-main/analysis/orders/order-scores.ts";
import { fitSupervised, unusableLabels } from "../src-main/analysis/orders/supervised.ts";
import { SILENT } from "../src-main/common/progress.ts";
import { figure, percent } from "../src-shared/wording.ts";
import type { Matrix } from "../src-main/numerics/matrix.ts";
import { createRandom, randomOrder } from "../src-main/numerics/random.ts";
import { mean, range } from "../src-main/numerics/vectors.ts";
import { abstain } from "../src-main/workflows/orders/abstain.ts";
import type { GmmResult } from "../src-main/workflows/orders/gmm.ts";
import { loadOrderData } from "../src-main/workflows/orders/data.ts";
import { scratch, type Finding } from "./measure.ts";
import { requireCells, runCell } from "./published-cells.ts";

const points = (gain: number) => `${gain < 0 ? "" : "+"}${figure(100 * gain, 2)}`;

function accuracyOf(scores: Pick<Matrix, "winners">, { gold }: OrderScores): number {
  return mean(Array.from(scores.winners(), (pick, row) => Number(pick === gold[row])));
}

function keepingLabels({ orders, scores, gold }: OrderScores, count: number, seed: number): OrderScores {
  const kept = new Set(randomOrder(gold.length, createRandom(seed)).take(count));
  return new OrderScores(
    orders,
    scores,
    gold.map((label, row) => (kept.has(row) ? label : NO_GOLD)),
  );
}

/** Rows drawn with replacement, 90% of them from one class. */
function skewed(data: OrderScores, major: number): OrderScores {
  const random = createRandom("skew", major);
  const [common, rare] = [true, false].map((isMajor) =>
    range(data.rows).filter((row) => (data.gold[row] === major) === isMajor),
  );
  return data.subset(
    range(2000)
      .map((row) => (row % 10 === 0 ? rare : common))
      .map((pool) => pool[random.integer(0, pool.length - 1)]),
  );
}

/** Not timings: how well each method answers on the published test splits. */
export async function accuracy(): Promise<Finding[]> {
  const results: GmmResult[] = [];
  const aurocs: Record<string, number>[] = [];
  const supervised: Record<"chosen" | "random", number>[] = [];
  const skew: Record<"guarded" | "forced", number>[] = [];
  for (const cell of requireCells()) {
    const folder = scratch();
    const result = await runCell(cell, folder);
    results.push(result);
    if (cell.request.scenario === "mcq") {
      const { comparison } = await abstain(
        { ...cell.request, estimationDataPath: undefined, gmmResultPath: join(folder, "gmm.json") },
        SILENT,
      );
      aurocs.push(
        Object.fromEntries(comparison.map(({ method, byOrder }) => [method, byOrder[0].auroc?.value ?? NaN])),
      );
      continue;
    }
    const { estimation, application } = await loadOrderData(cell.request, SILENT);
    if (!estimation || !application || unusableLabels(estimation)) continue;
    const withLabels = async (of: (seed: number) => OrderScores) =>
      mean(
        await Array.fromAsync(range(10), async (seed) =>
          accuracyOf(await (await fitSupervised(of(seed), 200, seed)).scoresOf(application), application),
        ),
      );
    const baseline = result.Centred_acc ?? NaN;
    supervised.push({
      chosen: (await withLabels(() => estimation)) - baseline,
      random: (await withLabels((seed) => keepingLabels(estimation, 200, seed))) - baseline,
    });
    for (const major of range(estimation.optionCount)) {
      const [fitted, reported] = [skewed(estimation, major), skewed(application, major)];
      const gain = (force: boolean) =>
        accuracyOf(centred(reported, chooseCentring(fitted, force).bias), reported) -
        accuracyOf(reported.pooled, reported);
      skew.push({ guarded: gain(false), forced: gain(true) });
    }
  }

  const classification = results.filter(({ config }) => config.scenario === "classification");
  const meanAccuracy = (method: string) =>
    mean(classification.map(({ comparison }) => comparison?.find((row) => row.method === method)?.accuracy ?? NaN));
  const adaptive = results.filter(({ orders_str }) => orders_str.length >= 4);
  const shares = adaptive.map(({ adaptive_share }) => adaptive_share ?? NaN);
  const changes = adaptive.map(({ Adaptive_acc, Pooled_acc }) => (Adaptive_acc ?? NaN) - (Pooled_acc ?? NaN));
  const column = <Key extends string>(rows: Record<Key, number>[], key: Key) => rows.map((row) => row[key]);
  return [
    [
      `mean accuracy, ${classification.length} classification cells`,
      ["One order", "PriDe", "MV", "Avg", "Pooled", "GMM", "Centred"]
        .map((method) => `${method} ${figure(meanAccuracy(method), 4)}`)
        .join(", "),
    ],
    [
      `200 labels, ${supervised.length} cells, mean of 10 draws`,
      `${points(mean(column(supervised, "chosen")))} points on Centred where Credence picks the rows, ${points(mean(column(supervised, "random")))} where they are random`,
    ],
    [
      `centring on ${skew.length} 90/10 resamples, against Pooled`,
      `${points(mean(column(skew, "guarded")))} points on average, ${points(Math.min(...column(skew, "guarded")))} at worst; forced, ${points(mean(column(skew, "forced")))}`,
    ],
    [
      `mean AUROC for the first order, ${aurocs.length} MCQ cells`,
      Object.keys(aurocs[0])
        .map((method) => `${method} ${figure(mean(column(aurocs, method)))}`)
        .join(", "),
    ],
    [
      `adaptive against all orders, ${adaptive.length} cells`,
      `${points(Math.min(...changes))} to ${points(Math.max(...changes))} points, with ${percent(Math.min(...shares))} to ${percent(Math.max(...shares))} of the evaluations`,
    ],
  ];
}
