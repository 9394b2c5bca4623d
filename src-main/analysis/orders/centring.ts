import { percent, quote } from "../../../src-shared/wording.ts";
import { Matrix } from "../../numerics/matrix.ts";
import { argMax, dot, mean, range, variance } from "../../numerics/vectors.ts";
import { votes } from "./baselines.ts";
import type { OrderScores } from "./order-scores.ts";

export interface Centring {
  /** Subtracted from each option's pooled score. All zero where centring would be unsafe. */
  bias: number[];
  applied: boolean;
  reason: string;
}

const MIN_ROWS_PER_OPTION = 10;
const BALANCING_ROUNDS = 12;

// Chosen on the estimation splits of the published classification scores, as they are and resampled to 90/10 and 70/30.
const SOME_LEAN = 0.2;
const STRONG_LEAN = 0.5;
const LONG_LOWER_TAIL = -0.2;
const HIGH_AGREEMENT = 0.6;

export function centred({ pooled }: OrderScores, bias: number[]): Matrix {
  return Matrix.from(pooled.rows, pooled.width, (row, option) => pooled.at(row, option) - bias[option]);
}

/**
 * Starts from each label's mean score, and moves until the labels' soft shares are equal (Sinkhorn's iteration). The
 * softness is the scores' own spread: sharper gains more on balanced classes, but loses on slightly uneven ones.
 */
function balancingBias(data: OrderScores, means: number[]): number[] {
  const { rows, width, values } = centred(data, means);
  const softness = Math.sqrt(variance(values));
  if (softness === 0) return means;
  const weights = new Matrix(
    rows,
    width,
    values.map((value) => Math.exp(Math.max(-300, Math.min(300, value / softness)))),
  );
  let factors = means.map(() => 1);
  for (let round = 0; round < BALANCING_ROUNDS; round++) {
    const shares = means.map(() => 0);
    for (let row = 0; row < rows; row++) {
      let total = 0;
      for (let option = 0; option < width; option++) total += weights.at(row, option) * factors[option];
      for (let option = 0; option < width; option++)
        shares[option] += (weights.at(row, option) * factors[option]) / total;
    }
    factors = factors.map((factor, option) => (factor * rows) / (width * shares[option]));
  }
  return means.map((centre, option) => centre - softness * Math.log(factors[option]));
}

function winnerShares(scores: Matrix): number[] {
  const shares = range(scores.width).fill(0);
  for (const winner of scores.winners()) shares[winner] += 1 / scores.rows;
  return shares;
}

function skewness(values: Float64Array): number {
  const centre = mean(values);
  return mean(values.map((value) => (value - centre) ** 3)) / variance(values) ** 1.5;
}

/** Fleiss' kappa, with the orders as raters. */
function orderAgreement(data: OrderScores): number {
  const counts = votes(data);
  const raters = data.orders.length;
  const shares = counts.columnMeans().map((count) => count / raters);
  const observed = (dot(counts.values, counts.values) / data.rows - raters) / (raters * (raters - 1));
  return (observed - dot(shares, shares)) / (1 - dot(shares, shares));
}

/**
 * A label's mean score is the model's bias only if the classes are about equally common. A bias moves all of a label's
 * scores alike; a truly common class also changes their shape. So a lean to one label is read as skew, and left alone,
 * when it survives centring, when that label's scores have a long lower tail, or when it is strong and the orders agree
 * on which rows are the exceptions.
 */
export function chooseCentring(data: OrderScores, force: boolean): Centring {
  const { pooled, optionCount } = data;
  const means = pooled.columnMeans();
  const apply = (reason: string) => ({ bias: balancingBias(data, means), applied: true, reason });
  const leaveAlone = (reason: string) => ({ bias: means.map(() => 0), applied: false, reason });
  if (force) return apply("The classes were declared balanced, so each label's bias is removed.");
  if (data.rows < MIN_ROWS_PER_OPTION * optionCount)
    return leaveAlone("There are too few estimation rows to measure a label bias, so none is removed.");

  const shares = winnerShares(pooled);
  const favourite = argMax(shares);
  const leanOf = (share: number) => (share - 1 / optionCount) / (1 - 1 / optionCount);
  const lean = leanOf(shares[favourite]);
  const isSkewed =
    lean >= SOME_LEAN &&
    (leanOf(winnerShares(centred(data, means))[favourite]) >= SOME_LEAN ||
      skewness(pooled.column(favourite)) <= LONG_LOWER_TAIL ||
      (lean >= STRONG_LEAN && orderAgreement(data) >= HIGH_AGREEMENT));
  if (!isSkewed) return apply("The classes look balanced, so each label's bias is removed.");
  return leaveAlone(
    `The classes look skewed (${quote(data.names[favourite])} wins ${percent(shares[favourite])} of the rows), so no label bias is removed.`,
  );
}
