import { Matrix, type Matrix32 } from "../../numerics/matrix.ts";
import { rowProducts, weightedSums } from "../../numerics/multiply.ts";
import { createRandom, randomOrder } from "../../numerics/random.ts";
import { softmaxRows } from "../../numerics/softmax.ts";
import { addScaled, range, toUnitLength, type Vector } from "../../numerics/vectors.ts";

/** What a file's texts say with no labels: where they lie, and which lie together. */
export interface NeighbourGraph {
  mean: number[];
  /** A random sample of the texts, around that mean. */
  points: Matrix32;
  /** For each point: itself, its nearest points, and those that it is nearest to. */
  neighbours: number[][];
}

/** With no labels the texts are all there is to learn from, and there is one fit where labels need five. */
const MAX_POINTS = { labelled: 6000, unlabelled: 15_000 };
const NEIGHBOURS = 8;
/** What a few classes have in common may be what tells them from others, so their middle is drawn toward zero. */
const PRIOR_CLASSES = 5;
const BLOCK = 1000;

/** A copy of the vectors, as directions from `mean`. */
export function around(mean: Vector, vectors: Matrix32): Matrix32 {
  const moved = new Matrix(vectors.rows, vectors.width, vectors.values.slice());
  for (let row = 0; row < moved.rows; row++) {
    addScaled(moved.row(row), -1, mean);
    toUnitLength(moved.row(row));
  }
  return moved;
}

export function middleOf(classes: Matrix32): number[] {
  return classes.columnMeans().map((value) => (value * classes.rows) / (classes.rows + PRIOR_CLASSES));
}

/** Each name's nearest texts count alike, so that the middle does not fall inside the largest class. */
async function middleAmong(sample: Matrix32, names: Matrix32): Promise<number[]> {
  if (names.rows < 2) return sample.columnMeans().map((value) => value / 2);
  const memberships = softmaxRows(await rowProducts(sample, names), 30);
  const [sums, shares] = [await weightedSums(memberships, sample), memberships.columnMeans()];
  return middleOf(sums.fill((label, at) => sums.at(label, at) / (shares[label] * sample.rows + 2)));
}

/** Like `topOf`, for a few among very many. */
function fewLargest(scores: Float32Array, count: number): number[] {
  const best: number[] = [];
  let least = -Infinity;
  for (let index = 0; index < scores.length; index++) {
    if (scores[index] <= least) continue;
    best.splice(best.findLastIndex((other) => scores[other] >= scores[index]) + 1, 0, index);
    if (best.length > count) best.pop();
    if (best.length === count) least = scores[best[count - 1]];
  }
  return best;
}

/** `rows` are the vectors to use, in an order that does not depend on the file's. */
export async function neighbourGraphOf(
  vectors: Matrix32,
  rows: number[],
  names: Matrix32,
  hasLabels = true,
): Promise<NeighbourGraph> {
  const sample = vectors.pick(
    randomOrder(rows.length, createRandom("landscape"))
      .take(MAX_POINTS[hasLabels ? "labelled" : "unlabelled"])
      .map((at) => rows[at])
      .toArray(),
  );
  const mean = await middleAmong(sample, names);
  const points = around(mean, sample);
  const neighbours = range(points.rows).map((): number[] => []);
  for (let from = 0; from < points.rows; from += BLOCK) {
    const similarity = await rowProducts(points.between(from, from + BLOCK), points);
    for (let row = 0; row < similarity.rows; row++) {
      for (const other of fewLargest(similarity.row(row), NEIGHBOURS + 1)) {
        neighbours[from + row].push(other);
        neighbours[other].push(from + row);
      }
    }
  }
  return { mean, points, neighbours };
}
