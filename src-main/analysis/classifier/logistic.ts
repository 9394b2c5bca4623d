import { lbfgs } from "../../numerics/lbfgs.ts";
import { Matrix, type Matrix32 } from "../../numerics/matrix.ts";
import { rowProducts, weightedSums } from "../../numerics/multiply.ts";
import { softmaxInPlace } from "../../numerics/softmax.ts";
import { addScaled, dot } from "../../numerics/vectors.ts";

/** One row of weights, and one intercept, for each class. */
export interface Linear {
  weights: Matrix32;
  intercepts: number[];
}

export interface Logistic extends Linear {
  converged: boolean;
}

/** Each row's class, or its probability for every class. NaN marks a class that the row was not asked about. */
export type Targets = ArrayLike<number> | Matrix32;

/** On the mean loss's gradient. scikit-learn stops at 1e-4. */
const TOLERANCE = 1e-6;
/** Rows at a time, so that their scores stay in the processor's cache. */
const BLOCK = 4096;

export async function logitsOf({ weights, intercepts }: Linear, features: Matrix32): Promise<Matrix32> {
  const logits = await rowProducts(features, weights);
  const { rows, width, values } = logits;
  for (let row = 0; row < rows; row++)
    for (let label = 0; label < width; label++) values[row * width + label] += intercepts[label];
  return logits;
}

/**
 * Features around their mean, with one more that is constant and stands for the intercept. The optimum is the same, since
 * intercepts are free, but it is reached in far fewer steps.
 */
function centredWithConstant(features: Matrix32): { inputs: Matrix32; means: number[]; constant: number } {
  const { rows, width, values } = features;
  const means = features.columnMeans();
  const spread = dot(values, values) / rows - dot(means, means);
  const constant = Math.sqrt(Math.max(spread, 1e-6) / Math.min(width, 30));
  const inputs = Matrix.float32(rows, width + 1);
  for (let row = 0; row < rows; row++) {
    for (let at = 0; at < width; at++) inputs.values[row * (width + 1) + at] = values[row * width + at] - means[at];
    inputs.values[row * (width + 1) + width] = constant;
  }
  return { inputs, means, constant };
}

/** Turns a block's logits into probabilities less targets, and returns its summed log loss. */
function toErrors(logits: Matrix32, targets: Targets, from: number): number {
  let loss = 0;
  for (let row = 0; row < logits.rows; row++) {
    const scores = logits.row(row);
    if (targets instanceof Matrix) {
      const wanted = targets.row(from + row).map((target, label) => {
        if (Number.isNaN(target)) scores[label] = -1e4;
        return target || 0;
      });
      loss -= dot(scores, wanted) - softmaxInPlace(scores);
      addScaled(scores, -1, wanted);
    } else {
      loss -= scores[targets[from + row]] - softmaxInPlace(scores);
      scores[targets[from + row]] -= 1;
    }
  }
  return loss;
}

/** Multinomial logistic regression as scikit-learn defines it: minimises C · Σ log loss + ½‖W‖², with free intercepts. */
export async function fitLogistic(
  features: Matrix32,
  targets: Targets,
  classes: number,
  c: number,
  tolerance = TOLERANCE,
): Promise<Logistic> {
  const { inputs, means, constant } = centredWithConstant(features);
  const { rows, width } = inputs;
  const weights = Matrix.float32(classes, width);
  const objective = async (point: Float64Array, gradient: Float64Array) => {
    weights.values.set(point);
    gradient.fill(0);
    addScaled(gradient, 1 / (c * rows), point);
    for (let at = width - 1; at < point.length; at += width) gradient[at] = 0;
    let loss = dot(gradient, point) / 2;
    for (let from = 0; from < rows; from += BLOCK) {
      const block = inputs.between(from, from + BLOCK);
      const errors = await rowProducts(block, weights);
      loss += toErrors(errors, targets, from) / rows;
      addScaled(gradient, 1 / rows, (await weightedSums(errors, block)).values);
    }
    return loss;
  };
  const { point, converged } = await lbfgs(objective, classes * width, tolerance);
  const fitted = new Matrix(classes, width, point);
  return {
    weights: Matrix.float32(classes, width - 1).fill((label, at) => fitted.at(label, at)),
    intercepts: Array.from(
      { length: classes },
      (_, label) => constant * fitted.at(label, width - 1) - dot(means, fitted.row(label)),
    ),
    converged,
  };
}
