import fc from "fast-check";
import { expect, test } from "vitest";
import { fitLogistic, logitsOf } from "../../src-main/analysis/classifier/logistic.ts";
import { auroc, aurocDifference, placementsOf } from "../../src-main/numerics/auroc.ts";
import { expNegative } from "../../src-main/numerics/exp-negative.ts";
import { Matrix } from "../../src-main/numerics/matrix.ts";
import { normalQuantile } from "../../src-main/numerics/normal-quantile.ts";
import { lowerTail } from "../../src-main/numerics/normal.ts";
import { mcNemar, pairedInterval } from "../../src-main/numerics/paired.ts";
import { softmax } from "../../src-main/numerics/softmax.ts";
import { largestGap, reference } from "../support/order-files.ts";

test.each(reference.normal.quantiles)("Φ⁻¹(%f) is scipy's to the last bit", (probability, z) => {
  expect(normalQuantile(probability)).toBe(z);
});

test.each(reference.normal.tails)(
  "the tail below %f has scipy's mass and moments",
  (bound, logMass, mean, variance) => {
    const tail = lowerTail(bound);
    expect(tail.logMass / logMass).toBeCloseTo(1, 13);
    expect(
      largestGap([tail.logMass, tail.mean, tail.meanSquare - tail.mean ** 2], [logMass, mean, variance]),
    ).toBeLessThan(1e-8);
  },
);

test("the tabled exponential agrees with Math.exp", () => {
  const close = (whole) => Math.abs(expNegative(whole / 1e6) / Math.exp(-whole / 1e6) - 1) < 1.5e-15;
  fc.assert(fc.property(fc.integer({ min: 0, max: 707e6 }), close), { seed: 1, numRuns: 5000 });
  expect(expNegative(Infinity)).toBe(0);
});

test.each([
  [45, 32, 0.1710609736],
  [28, 39, 0.2215487296],
  [13, 28, 0.0275331558],
  [27, 38, 0.214539194],
  [0, 0, 1],
])("McNemar of %i against %i is scipy's %f", (first, second, p) => {
  expect(mcNemar(first, second)).toBeCloseTo(p, 9);
});

test("the paired interval is near the textbook one on many rows, and has width with no disagreement", () => {
  const reach = (1.96 * Math.sqrt(500 - 100 ** 2 / 10_000)) / 10_000;
  expect(largestGap(pairedInterval(300, 200, 10_000), [0.01 - reach, 0.01 + reach])).toBeLessThan(1e-5);
  expect(pairedInterval(0, 0, 20)[1]).toBeGreaterThan(0.05);
});

test("AUROC with ties equals scikit-learn's, and DeLong's error is near scipy's bootstrap", () => {
  const { wrong, scores, ...expected } = reference.roc;
  const [first, second] = scores.map((values) =>
    placementsOf(...[1, 0].map((kind) => Float64Array.from(values.filter((_, row) => wrong[row] === kind)))),
  );
  expect(auroc(first).value).toBeCloseTo(expected.auroc, 12);
  const { difference, interval } = aurocDifference(first, second);
  expect(difference).toBeCloseTo(expected.difference, 12);
  expect((interval[1] - difference) / 1.96 / expected.standardError).toBeCloseTo(1, 1);
  expect(aurocDifference(first, first).p).toBe(1);
});

test("logistic regression equals scikit-learn's", async () => {
  const { x, y, probabilities } = reference.logistic;
  const features = Matrix.float32(x.length, x[0].length).fill((row, column) => x[row][column]);
  const model = await fitLogistic(features, y, 3, 10);
  expect(model.converged).toBe(true);
  expect(largestGap((await logitsOf(model, features)).toLists().slice(0, 8).map(softmax), probabilities)).toBeLessThan(
    1e-4,
  );
});
