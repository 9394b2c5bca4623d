import { Matrix, type Matrix32 } from "../../numerics/matrix.ts";
import { rowProducts } from "../../numerics/multiply.ts";
import { createRandom, shuffled } from "../../numerics/random.ts";
import { softmaxRows } from "../../numerics/softmax.ts";
import { argMax, leadOf, range } from "../../numerics/vectors.ts";
import { around } from "./neighbour-graph.ts";
import { predictLogits, type Predictor } from "./predictor.ts";
import { classCentres, topOf } from "./similarity.ts";

const MAX_CANDIDATES = 8000;
const ROUNDS = 8;
/** Until there are this many labels for each class, typical rows teach more than doubtful ones. */
const TYPICAL_PER_CLASS = 2;
const DOUBTFUL_PER_PICK = 10;

/** Spherical k-means of points in random order. Gives each cluster's most central point, the largest cluster first. */
async function medoids(points: Matrix32, count: number, taken: Matrix32): Promise<number[]> {
  let centres = points.between(0, count);
  for (let round = 0; ; round++) {
    // Rows that have a label hold their own ground, so the clusters form where none is.
    const similarity = await rowProducts(points, Matrix.stack(centres, taken));
    const members = range(points.rows).filter((row) => argMax(similarity.row(row)) < centres.rows);
    const clusterOf = (row: number) => argMax(similarity.row(row));
    if (round === ROUNDS)
      return [...Map.groupBy(members, clusterOf)]
        .sort(([, first], [, second]) => second.length - first.length)
        .map(([cluster, rows]) => rows[argMax(rows.map((row) => similarity.at(row, cluster)))]);
    centres = classCentres(centres, points.pick(members), members.map(clusterOf));
  }
}

/**
 * The `count` candidates whose labels would teach most: typical rows at first, then doubtful ones that are unlike each
 * other. `labelled` are the rows that already train. Nothing here knows which rows were sampled to be checked.
 */
export async function informativeRows(
  predictor: Predictor,
  vectors: Matrix32,
  candidates: number[],
  labelled: number[],
  count: number,
): Promise<number[]> {
  let rows = shuffled(candidates, createRandom("informative", labelled.length)).slice(
    0,
    Math.max(MAX_CANDIDATES, 2 * count),
  );
  const isEarly = labelled.length < TYPICAL_PER_CLASS * predictor.weights.length;
  if (!isEarly) {
    const probabilities = softmaxRows(await predictLogits(predictor, vectors.pick(rows)));
    const doubts = rows.map((_, row) => -leadOf(probabilities.row(row)));
    const doubtful = new Set(topOf(doubts, Math.max(2 * count, Math.min(DOUBTFUL_PER_PICK * count, rows.length / 4))));
    rows = rows.filter((_, row) => doubtful.has(row));
  }
  const taken = around(predictor.mean, vectors.pick(isEarly ? labelled : []));
  const central = rows.length > count ? await medoids(around(predictor.mean, vectors.pick(rows)), count, taken) : [];
  return [...new Set([...central.map((at) => rows[at]), ...rows])].slice(0, count);
}

/** Rows to ask for between two fits. The more there are already, the less each one changes. */
export function batchSize(classes: number, labels: number): number {
  return Math.ceil(Math.min(200, Math.max(10, classes / 2, labels / 5)));
}
