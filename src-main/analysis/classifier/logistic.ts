import { lbfgs } from "../../numerics/lbfgs.ts";
import { Matrix } from "../../numerics/matrix.ts";
import { logSumExp } from "../../numerics/softmax.ts";

export interface Logistic {
  /** One row for each class: its weights, then its intercept. */
  weights: Matrix;
  converged: boolean;
}

const GRADIENT_TOLERANCE = 1e-6;

function logit({ values, width }: Matrix, label: number, features: Matrix, row: number): number {
  const weightsFrom = label * width,
    featuresFrom = row * features.width,
    inputs = features.values;
  let total = values[weightsFrom + width - 1];
  for (let index = 0; index < width - 1; index++) total += values[weightsFrom + index] * inputs[featuresFrom + index];
  return total;
}

export function logitsOf({ weights }: Logistic, features: Matrix): Matrix {
  return Matrix.from(features.rows, weights.rows, (row, label) => logit(weights, label, features, row));
}

/** Multinomial logistic regression as scikit-learn defines it: minimises C · Σ log loss + ½‖W‖², with free intercepts. */
export function fitLogistic(features: Matrix, labels: ArrayLike<number>, classes: number, c: number): Logistic {
  const { rows, width, values: inputs } = features;
  const logits = new Float64Array(classes);
  const objective = (point: Float64Array, gradient: Float64Array) => {
    const weights = new Matrix(classes, width + 1, point);
    let loss = 0;
    for (let index = 0; index < point.length; index++) {
      gradient[index] = index % (width + 1) === width ? 0 : point[index] / (c * rows);
      loss += (gradient[index] * point[index]) / 2;
    }
    for (let row = 0; row < rows; row++) {
      for (let label = 0; label < classes; label++) logits[label] = logit(weights, label, features, row);
      const normaliser = logSumExp(logits);
      loss += (normaliser - logits[labels[row]]) / rows;
      for (let label = 0; label < classes; label++) {
        const error = (Math.exp(logits[label] - normaliser) - Number(label === labels[row])) / rows;
        const from = label * (width + 1);
        for (let index = 0; index < width; index++) gradient[from + index] += error * inputs[row * width + index];
        gradient[from + width] += error;
      }
    }
    return loss;
  };
  const { point, converged } = lbfgs(objective, classes * (width + 1), GRADIENT_TOLERANCE);
  return { weights: new Matrix(classes, width + 1, point), converged };
}
