import fc from "fast-check";
import { expect, test } from "vitest";
import { binomialUpperTail, wilsonInterval } from "../../src-main/numerics/binomial.ts";
import { bootstrap } from "../../src-main/numerics/bootstrap.ts";
import { convexMinimum } from "../../src-main/numerics/convex-minimum.ts";
import { quantiles } from "../../src-main/numerics/sorted.ts";
import { createRandom, shuffled } from "../../src-main/numerics/random.ts";
import { logSumExp, softmax } from "../../src-main/numerics/softmax.ts";
import { range, sum } from "../../src-main/numerics/vectors.ts";

test("binomial tail and interval equal scipy's binomtest", () => {
  expect(binomialUpperTail(30, 100, 0.22)).toBeCloseTo(0.03855434259170274, 12);
  expect(binomialUpperTail(0, 10, 0.5)).toBe(1);
  expect(wilsonInterval(7, 20)).toEqual([
    expect.closeTo(0.1811918241010821, 12),
    expect.closeTo(0.5671457233147637, 12),
  ]);
});

test("quantiles equal numpy's", () => {
  expect(quantiles([10, 1, 4, 2.5, 7], [0, 0.01, 0.5, 0.9, 1])).toEqual(
    [1, 1.06, 4, 8.8, 10].map((value) => expect.closeTo(value, 12)),
  );
});

test("softmax sums to one whatever the size of its input", () => {
  const values = fc.array(fc.double({ min: -1e4, max: 1e4, noNaN: true }), { minLength: 1 });
  fc.assert(
    fc.property(values, (given) => Math.abs(sum(softmax(given)) - 1) < 1e-9),
    { seed: 1 },
  );
  expect(logSumExp([-1000, -1000])).toBeCloseTo(-1000 + Math.LN2, 10);
});

test("the minimum of cosh(x − centre) is the centre, or the nearest bound", () => {
  const property = fc.property(fc.double({ min: -30, max: 30, noNaN: true }), (centre) => {
    const found = convexMinimum(
      (x) => ({ slope: Math.sinh(x - centre), curvature: Math.cosh(x - centre) }),
      -20,
      20,
      0,
    );
    expect(found).toEqual({ at: expect.closeTo(Math.max(-20, Math.min(20, centre)), 8), converged: true });
  });
  fc.assert(property, { seed: 1 });
});

test("shuffles from neighbouring keys are uniform and repeatable", () => {
  const counts = Map.groupBy(range(6000), (key) => shuffled([0, 1, 2], createRandom(key)).join(""));
  expect(counts.size).toBe(6);
  for (const keys of counts.values()) expect(Math.abs(keys.length - 1000)).toBeLessThan(120);
  expect(shuffled(range(50), createRandom(1, "a"))).toEqual(shuffled(range(50), createRandom(1, "a")));
});

test.each([400, 200_000])("the bootstrap interval of a proportion over %i rows has its textbook width", (rows) => {
  const statistics = {
    rows,
    width: 1,
    addRow: (row, sums) => (sums[0] += Number(row % 4 === 0)),
    evaluate: ([share]) => ({ share }),
  };
  const { values, intervals } = bootstrap(statistics, createRandom(0));
  expect(values.share).toBe(0.25);
  const textbook = 2 * 1.96 * Math.sqrt((0.25 * 0.75) / rows);
  expect(Math.abs((intervals.share[1] - intervals.share[0]) / textbook - 1)).toBeLessThan(0.1);
});
