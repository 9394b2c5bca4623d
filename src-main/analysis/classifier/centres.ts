import { Matrix, type Matrix32 } from "../../numerics/matrix.ts";
import { rowProducts, weightedSums } from "../../numerics/multiply.ts";
import { softmaxRows } from "../../numerics/softmax.ts";
import { addScaled, dot, mean, range, sum, toUnitLength } from "../../numerics/vectors.ts";
import type { NeighbourGraph } from "./neighbour-graph.ts";
import { classCentres } from "./similarity.ts";

/** A text's score for a class is its cosine with the centre, plus the offset. */
export interface Centres {
  directions: Matrix32;
  offsets: number[];
  /** Each point's probabilities, as it and its neighbours see them. Absent where the centres did not move. */
  beliefs?: Matrix32;
}

// Chosen on training and validation rows: see "The predictor" in docs/promise.md.
const SHARPNESS = 26;
const PULL = 0.35;
const BALANCE = 0.75;
const BALANCE_PASSES = 5;
const ROUNDS = { unlabelled: 14, labelled: 4 };
const USUAL_AGREEMENT = 0.65;
/** Classes count as even where their effective number is this share of all, and as skewed from the second. */
const [EVEN, SKEWED] = [0.78, 0.53];
/** With fewer texts for each class, a cluster is one or two rows, and says nothing. */
const MIN_POINTS_PER_CLASS = 3;

/** Nudges the classes' shares toward the expected ones, in place, and returns each class's factor. */
function balance({ rows, width, values }: Matrix32, expected: number[]): number[] {
  let boosts = expected.map(() => 1);
  for (let pass = 0; ; pass++) {
    const factors = Float64Array.from(boosts, (boost, label) => boost * expected[label]);
    const shares = new Float64Array(width);
    for (let from = 0; from < values.length; from += width) {
      let total = 0;
      for (let label = 0; label < width; label++) total += values[from + label] * factors[label];
      const scale = 1 / total;
      if (pass === BALANCE_PASSES)
        for (let label = 0; label < width; label++) values[from + label] *= factors[label] * scale;
      else for (let label = 0; label < width; label++) shares[label] += values[from + label] * scale;
    }
    if (pass === BALANCE_PASSES) return Array.from(factors);
    boosts = boosts.map((boost, label) => (boost / ((boost * shares[label]) / rows + 1e-3)) ** BALANCE);
  }
}

function meanOfNeighbours({ rows, width, values }: Matrix32, neighbours: number[][]): Matrix32 {
  const smooth = Matrix.float32(rows, width);
  const sums = new Float64Array(width);
  neighbours.forEach((others, row) => {
    sums.fill(0);
    for (const other of others)
      for (let label = 0; label < width; label++) sums[label] += values[other * width + label];
    for (let label = 0; label < width; label++) smooth.values[row * width + label] = sums[label] / others.length;
  });
  return smooth;
}

/** Even shares where the nearest starts allow it, and else their own: evening out a skewed file would ruin it. */
async function expectedShares(
  { points, neighbours }: NeighbourGraph,
  starts: Matrix32,
): Promise<{ expected: number[]; skew: number }> {
  const counts = range(starts.rows).map(() => 0.5);
  for (const label of meanOfNeighbours(
    softmaxRows(await rowProducts(points, starts), 2 * SHARPNESS),
    neighbours,
  ).winners())
    counts[label]++;
  const shares = counts.map((count) => count / sum(counts));
  const evenness = Math.exp(-dot(shares, shares.map(Math.log))) / shares.length;
  const skew = Math.min(1, Math.max(0, (EVEN - evenness) / (EVEN - SKEWED)));
  const tempered = shares.map((share) => share ** skew);
  return { expected: tempered.map((share) => share / sum(tempered)), skew };
}

/**
 * Soft k-means over the file's texts, each of which listens to its neighbours. A centre starts at its class's name and
 * labelled rows, and is pulled back there: harder with more labels, and where the texts do not cluster as the classes do.
 */
export async function movedCentres(
  graph: NeighbourGraph,
  names: Matrix32,
  rows: Matrix32,
  gold: number[],
): Promise<Centres> {
  const { points, neighbours } = graph;
  const starts = classCentres(names, rows, gold);
  const counts = range(starts.rows).map(() => 1);
  if (points.rows < MIN_POINTS_PER_CLASS * starts.rows) return { directions: starts, offsets: counts.map(() => 0) };
  for (const label of gold) counts[label]++;
  const { expected, skew } = await expectedShares(graph, starts);
  let directions = starts;
  for (let round = 0; ; round++) {
    const memberships = softmaxRows(await rowProducts(points, directions), SHARPNESS);
    const factors = balance(memberships, expected);
    const beliefs = meanOfNeighbours(memberships, neighbours);
    if (round === ROUNDS[gold.length < starts.rows ? "unlabelled" : "labelled"])
      return { directions, offsets: factors.map((factor) => Math.log(factor * factors.length) / SHARPNESS), beliefs };
    directions = await weightedSums(beliefs, points);
    const agreement = mean(counts.map((_, label) => dot(toUnitLength(directions.row(label)), starts.row(label))));
    const trust = Math.min(1.5, Math.max(0.01, agreement / USUAL_AGREEMENT) ** 4) / (1 + 2 * skew);
    counts.forEach((count, label) => {
      addScaled(directions.row(label), (PULL * Math.sqrt(count)) / trust, starts.row(label));
      toUnitLength(directions.row(label));
    });
  }
}
