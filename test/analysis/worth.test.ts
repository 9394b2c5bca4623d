import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { drawQuestion } from "../../src-main/analysis/calibration/questions.ts";
import { answersOf } from "../../src-main/analysis/classifier/answers.ts";
import { fitLogistic, logitsOf } from "../../src-main/analysis/classifier/logistic.ts";
import { repostKey } from "../../src-main/analysis/copies.ts";
import { acceptanceOf } from "../../src-main/analysis/worth/acceptance.ts";
import { takeFromEach, trainingDraw } from "../../src-main/analysis/worth/draws.ts";
import { judgeOf } from "../../src-main/analysis/worth/judge.ts";
import { mistakesOf } from "../../src-main/analysis/worth/mistakes.ts";
import { pairingOf, verdictOf } from "../../src-main/analysis/worth/pairing.ts";
import { Matrix } from "../../src-main/numerics/matrix.ts";
import { rowProducts, weightedSums } from "../../src-main/numerics/multiply.ts";
import { createRandom } from "../../src-main/numerics/random.ts";
import { softmax } from "../../src-main/numerics/softmax.ts";
import { dot, range } from "../../src-main/numerics/vectors.ts";
import { fixture } from "../support/scratch.ts";

const toMatrix = (rows) => Matrix.float32(rows.length, rows[0].length).fill((row, column) => rows[row][column]);
const randomMatrix = (rows, width, random) => Matrix.float32(rows, width).fill(() => random.float() - 0.5);

test("the figures equal numpy's and scikit-learn's", () => {
  const { logits, gold, figures } = fixture("worth.json").judged;
  const found = judgeOf(gold, [], 0.9, 0)(toMatrix(logits)).figures;
  for (const [name, value] of Object.entries(figures)) expect(found[name], name).toBeCloseTo(value, 5);
});

test("refitting finds the temperature that the logits were multiplied by", () => {
  const random = createRandom(1);
  const truth = range(4000).map(() => range(5).map(() => 4 * random.float()));
  const gold = truth.map((logits) => {
    let left = random.float();
    return softmax(logits).findIndex((probability) => (left -= probability) < 0);
  });
  const { figures } = judgeOf(gold, [], 0.95, 0)(toMatrix(truth.map((logits) => logits.map((logit) => logit / 10))));
  expect(figures.temperature).toBeCloseTo(0.1, 1);
  expect(figures.overconfidence).toBeLessThan(-0.2);
  expect(figures.eceRefitted).toBeLessThan(0.03);
});

describe("the accepted share", () => {
  test("never splits a tie", () => {
    const judged = { confidence: Float64Array.of(0.9, 0.8, 0.8, 0.1), correct: Float64Array.of(1, 1, 0, 0) };
    expect(acceptanceOf(judged, 0.95, [Uint8Array.of(0, 0, 1, 1)])).toMatchObject({ threshold: 0.9, accepted: 0.25 });
  });

  test("misses its target on held-out rows about half the time", () => {
    const random = createRandom(2);
    const confidence = Float64Array.from(range(2000), () => random.float());
    const correct = confidence.map((value) => Number(random.float() < 0.7 + 0.3 * value));
    const halvings = range(60).map(() => Uint8Array.from(confidence, () => random.integer(0, 1)));
    const { missedHeldOut } = acceptanceOf({ confidence, correct }, 0.95, halvings);
    expect(Math.abs(missedHeldOut - 0.5)).toBeLessThan(0.15);
  });
});

describe("pairing", () => {
  const paired = (...counts) => {
    const model = Float64Array.from(range(200), (row) => Number(row < 100));
    const draws = counts.map(([onlyModel, onlyClassifier]) =>
      model.map((_, row) => Number(row >= onlyModel && row < 100 + onlyClassifier)),
    );
    return pairingOf(5, model, draws);
  };

  test("gives the published McNemar values, with both counts", () => {
    const { tests } = paired([45, 32], [28, 39], [13, 28], [27, 38]);
    expect(tests.map(({ p }) => p.toFixed(2))).toEqual(["0.17", "0.22", "0.03", "0.21"]);
    expect(tests[0]).toMatchObject({ onlyModel: 45, onlyClassifier: 32 });
  });

  test("follows most draws, not the first", () => {
    expect(paired([41, 15], [20, 20], [20, 20]).outcome).toBe("tied");
    expect(paired([20, 20], [14, 42], [14, 42]).outcome).toBe("behind");
  });

  test.each([
    ["attbbb", "worth between 2 and 5 labels per class"],
    ["aabbbb", "worth between 2 and 5 labels per class"],
    ["tbbbbb", "worth about 1 label per class"],
    ["bbbbbb", "worth less than 1 label per class"],
    ["aaattt", "worth between 10 labels per class and all the training labels"],
    ["aaaaaa", "worth more than all the training labels"],
    ["tttttt", "not told apart from any classifier by this few test rows"],
  ])("%s is %s", (outcomes, verdict) => {
    const words = { a: "ahead", t: "tied", b: "behind" };
    const pairings = [1, 2, 5, 10, 20, "all"].map((labelsPerClass, at) => ({
      labelsPerClass,
      outcome: words[outcomes[at]],
    }));
    expect(verdictOf(pairings)).toBe(verdict);
  });
});

test("a draw takes k distinct rows of each class, or what it has, and holds every smaller draw", () => {
  const property = fc.property(
    fc.array(fc.nat(4), { minLength: 1, maxLength: 60 }),
    fc.integer({ min: 1, max: 9 }),
    (gold, k) => {
      const [rows, more] = [k, k + 3].map((count) => takeFromEach(trainingDraw(gold, 0, 1), () => count));
      for (const label of new Set(gold))
        expect(new Set(rows.filter((row) => gold[row] === label)).size).toBe(
          Math.min(k, gold.filter((each) => each === label).length),
        );
      expect(more).toEqual(expect.arrayContaining(rows));
    },
  );
  fc.assert(property, { seed: 1 });
});

test("one answer for 152 of 200 rows is a collapse, and a common right answer is none", () => {
  const names = range(20).map(String);
  const mistakes = (gold, picks) =>
    mistakesOf({ picks: Int32Array.from(picks), confidence: new Float64Array(200) }, gold, names);
  const even = range(200).map((row) => row % 20);
  expect(
    mistakes(
      even,
      even.map((label, row) => (row < 150 ? 3 : label)),
    ).collapse,
  ).toEqual({ label: "3", rows: 152 });
  const skewed = range(200).map((row) => (row < 160 ? 3 : row % 20));
  expect(mistakes(skewed, skewed)).toMatchObject({ collapse: null, confusions: [] });
});

test("a repost is a copy, but two bare links are not", () => {
  expect(repostKey("Fed  holds https://t.co/a")).toBe(repostKey("fed holds https://t.co/b"));
  expect(repostKey("https://t.co/a")).not.toBe(repostKey("https://t.co/b"));
});

test("hard distractors are the nearest wrong labels", () => {
  const nearest = [7, 2, 9, 4, 0, 1, 3, 5];
  for (const question of range(50).map((seed) => drawQuestion(2, 30, createRandom(seed), nearest))) {
    if (question.type === "noul") expect(question.candidate).toBe(question.gold ? 2 : 7);
    else expect(new Set(question.labels)).toEqual(new Set(nearest.slice(0, question.labels.length)));
  }
});

test.each([5, 150])("products of %i rows equal their definition", async (rows) => {
  const random = createRandom(rows);
  const [first, second, weights] = [
    randomMatrix(rows, 70, random),
    randomMatrix(40, 70, random),
    randomMatrix(rows, 30, random),
  ];
  const [products, sums] = [await rowProducts(first, second), await weightedSums(weights, first)];
  expect([products.rows, products.width, sums.rows, sums.width]).toEqual([rows, 40, 30, 70]);
  expect(products.at(3, 38)).toBeCloseTo(dot(first.row(3), second.row(38)), 5);
  expect(sums.at(29, 4)).toBeCloseTo(dot(weights.column(29), first.column(4)), 5);
});

test("soft targets fit as that many repeated rows would", async () => {
  const features = randomMatrix(30, 6, createRandom(3));
  const twice = Matrix.stack(features, features);
  const gold = range(60).map((row) => ((row * row) % 7) % 3);
  const soft = Matrix.float32(30, 3).fill(
    (row, label) => (Number(gold[row] === label) + Number(gold[row + 30] === label)) / 2,
  );
  const [fromRows, fromSoft] = await Promise.all([fitLogistic(twice, gold, 3, 5), fitLogistic(features, soft, 3, 10)]);
  const [first, second] = await Promise.all(
    [fromRows, fromSoft].map(async (model) => answersOf(await logitsOf(model, features))),
  );
  expect(Array.from(second.confidence)).toEqual(Array.from(first.confidence, (value) => expect.closeTo(value, 3)));
});
