import fc from "fast-check";
import { expect, test } from "vitest";
import { deal } from "../../src-main/analysis/calibration/deal.ts";
import { drawQuestion } from "../../src-main/analysis/calibration/questions.ts";
import { LabelSet } from "../../src-main/analysis/labels.ts";
import { createRandom } from "../../src-main/numerics/random.ts";
import { mean, range } from "../../src-main/numerics/vectors.ts";

test("every question holds its gold label once, under a true permutation", () => {
  const property = fc.property(fc.integer({ min: 2, max: 200 }), fc.nat(), (labels, seed) => {
    const drawn = drawQuestion(seed % labels, labels, createRandom(seed));
    expect(drawn.shown.toSorted()).toEqual(range(drawn.labels?.length ?? 2));
    if (drawn.type === "noul") return void expect(drawn.candidate === seed % labels).toBe(drawn.gold === 1);
    expect(drawn.labels[drawn.gold]).toBe(seed % labels);
    expect(new Set(drawn.labels).size).toBe(drawn.labels.length);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("30% are yes/no, half of those true, and choices have 3 to 8 options", () => {
  const { choice, noul } = Object.groupBy(
    range(10_000).map((seed) => drawQuestion(0, 20, createRandom(seed))),
    ({ type }) => type,
  );
  expect(Math.abs(noul.length - 3000)).toBeLessThan(150);
  expect(Math.abs(mean(noul.map(({ gold }) => gold)) - 0.5)).toBeLessThan(0.03);
  expect(new Set(choice.map(({ labels }) => labels.length))).toEqual(new Set([3, 4, 5, 6, 7, 8]));
});

test("dealing never puts copies of a text in two splits, nor more rows than wanted", () => {
  const property = fc.property(
    fc.array(fc.nat(30), { maxLength: 200 }),
    fc.array(fc.nat(40), { minLength: 3, maxLength: 3 }),
    (pool, wanted) => {
      const dealt = [...deal(pool, pool.length, wanted, (row) => row)];
      for (const copies of Map.groupBy(dealt, ([, row]) => row).values())
        expect(new Set(copies.map(([split]) => split)).size).toBe(1);
      wanted.forEach((most, split) => expect(dealt.filter(([to]) => to === split).length).toBeLessThanOrEqual(most));
    },
  );
  fc.assert(property, { seed: 1 });
});

test("a small pool is shared in proportion, and used up", () => {
  const dealt = Map.groupBy(
    deal(range(160), 160, [1000, 300, 300], (row) => row),
    ([split]) => split,
  );
  expect([0, 1, 2].map((split) => dealt.get(split).length)).toEqual([100, 30, 30]);
});

test("labels that differ in case, spacing or underscores are one, under the commonest spelling", () => {
  const labels = new LabelSet([
    ["Card Arrival", 2],
    ["card_arrival", 2],
    ["card_arrival", 1],
    ["__proto__", 1],
    ["007", 1],
    ["7", 1],
  ]);
  expect(labels.names).toEqual(["007", "7", "card_arrival", "__proto__"]);
  expect(labels.indexOf("CARD  arrival")).toBe(2);
});
