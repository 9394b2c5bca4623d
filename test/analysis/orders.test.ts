import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { TradeOff } from "../../src-main/analysis/abstention/trade-off.ts";
import { applyMixture } from "../../src-main/analysis/mixture/apply.ts";
import { fitMixture } from "../../src-main/analysis/mixture/fit.ts";
import { adaptiveSequence, replayAdaptive } from "../../src-main/analysis/orders/adaptive.ts";
import { centred, chooseCentring } from "../../src-main/analysis/orders/centring.ts";
import { fittingInputs, parametersOf } from "../../src-main/analysis/orders/estimate.ts";
import { allOrders, cyclicOrders, suffixOf } from "../../src-main/analysis/orders/order.ts";
import { applications, predict } from "../../src-main/analysis/orders/predict.ts";
import { normalQuantile } from "../../src-main/numerics/normal-quantile.ts";
import { normalLogCdf } from "../../src-main/numerics/normal.ts";
import { createRandom } from "../../src-main/numerics/random.ts";
import { mean, range } from "../../src-main/numerics/vectors.ts";
import { largestGap, scoresOf } from "../support/order-files.ts";

const noise = (random) => normalQuantile(random.float() * 0.999998 + 1e-6);
const accuracy = (scores, { gold }) => mean(Array.from(scores.winners(), (pick, row) => Number(pick === gold[row])));

test("orders and their suffixes follow the paper's convention", () => {
  expect(cyclicOrders(4).map(suffixOf)).toEqual(["0123", "3012", "2301", "1230"]);
  expect(allOrders(3).map(suffixOf)).toEqual(["012", "021", "102", "120", "201", "210"]);
  expect([10, 11].map((size) => suffixOf(range(size)))).toEqual(["0123456789", "0-1-2-3-4-5-6-7-8-9-10"]);
});

describe("the mixture", () => {
  function simulate(rows, seed) {
    const random = createRandom(seed);
    const shared = range(rows).map(() => (random.float() < 0.7 ? random.float() < 0.3 : undefined));
    const zOf = (tied) =>
      tied === undefined
        ? (random.float() < 0.4 ? 1.8 : -1.5) + 0.4 * noise(random)
        : (tied ? 2.5 : -2.5) + 0.5 * noise(random);
    return range(4).map(() => Float64Array.from(shared, (tied) => Math.exp(normalLogCdf(zOf(tied)))));
  }

  test("recovers known parameters when run to convergence", () => {
    const { mixture, stages } = fitMixture(simulate(5000, 0), 3, { steps: null, censorRatio: 0.02 }, () => {});
    expect(stages.map(({ converged }) => converged)).toEqual([true, true]);
    const byDimension = (table) => table.flat().map(mean);
    expect(largestGap([mixture.lambda, mixture.pi[0], mean(mixture.rho[0])], [0.7, 0.3, 0.4])).toBeLessThan(0.03);
    expect(
      largestGap(
        [byDimension(mixture.mu), byDimension(mixture.sigma)],
        [
          [2.5, -2.5, 1.8, -1.5],
          [0.25, 0.25, 0.16, 0.16],
        ],
      ),
    ).toBeLessThan(0.03);
  });

  test("never lowers its likelihood, and says when it has not converged", () => {
    const property = fc.property(fc.nat(), fc.integer({ min: 5, max: 80 }), (seed, rows) => {
      for (const { trace } of fitMixture(simulate(rows, seed), 4, { steps: 15, censorRatio: 0.05 }, () => {}).stages) {
        expect(trace).toHaveLength(16);
        trace.slice(1).forEach((value, step) => expect(value).toBeGreaterThan(trace[step] - 1e-7));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
    expect(fitMixture(simulate(200, 0), 4, { steps: 2, censorRatio: null }, () => {}).stages).toMatchObject([
      { converged: false },
    ]);
  });

  test("gives only finite numbers on constant, repeated, extreme or very few scores", () => {
    const values = fc.array(fc.constantFrom(0, 0, 1, -3, 40, 800, -1e6), { minLength: 1, maxLength: 30 });
    const property = fc.property(
      values,
      values,
      fc.integer({ min: 1, max: 40 }),
      fc.constantFrom(null, 0, 0.01, 0.4),
      fc.constantFrom("mcq", "classification"),
      (seen, unseen, rows, censorRatio, scenario) => {
        const [estimation, application] = [seen, unseen].map((cycle) =>
          scoresOf(
            cyclicOrders(3),
            range(rows).fill(0),
            (row, order, option) => cycle[(9 * row + 3 * order + option) % cycle.length],
          ),
        );
        const fits = fittingInputs(estimation, scenario).map((input) =>
          fitMixture(input, 3, { steps: 50, censorRatio }, () => {}),
        );
        const fitted = {
          fits,
          parameters: parametersOf(
            estimation,
            scenario,
            fits.map(({ mixture }) => mixture),
            true,
          ),
        };
        const { majority, inconsistent, thresholds } = predict(
          application,
          scenario,
          fitted.parameters,
          applications(application, scenario, fitted.parameters).map(({ mixture, input }) =>
            applyMixture(mixture, input),
          ),
        );
        expect(JSON.stringify([fitted, majority.toLists(), inconsistent.toLists(), thresholds])).not.toContain("null");
      },
    );
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("centring", () => {
  function twoClasses(shareOfFirst, bias) {
    const random = createRandom(shareOfFirst, bias);
    const gold = range(3000).map(() => Number(random.float() >= shareOfFirst));
    const margins = gold.map((label) => (label ? -2 : 2) + bias + 1.5 * noise(random));
    return scoresOf(allOrders(2), gold, (row, _, option) => (option === 0 ? margins[row] + 0.3 * noise(random) : 0));
  }
  const gainOn = (data, force = false) =>
    accuracy(centred(data, chooseCentring(data, force).bias), data) - accuracy(data.pooled, data);

  test("removes a label bias where the classes are balanced", () => {
    expect(gainOn(twoClasses(0.5, 1.7))).toBeGreaterThan(0.08);
  });

  test.each([0.9, 0.1, 0.75])("is left out, where forcing it would hurt, at a share of %f", (share) => {
    const data = twoClasses(share, 0);
    expect(gainOn(data)).toBe(0);
    expect(chooseCentring(data, false).reason).toContain("skewed");
    expect(gainOn(data, true)).toBeLessThan(-0.05);
  });
});

describe("adaptive orders", () => {
  test("try a whole round of shifts first, the farthest next", () => {
    const orders = allOrders(4);
    const sequence = adaptiveSequence(orders);
    expect(sequence.slice(0, 4).map((index) => suffixOf(orders[index]))).toEqual(["0123", "2301", "3012", "1230"]);
    expect(sequence.toSorted((first, second) => first - second)).toEqual(range(24));
  });

  test("stop at once on a clear row, and use every order on a tied one", () => {
    const shareAt = (lead) =>
      replayAdaptive(scoresOf(cyclicOrders(5), [0], (_, __, option) => (option === 0 ? lead : 0))).share;
    expect([shareAt(5), shareAt(0)]).toEqual([0.2, 1]);
  });
});

test("a risk–coverage curve keeps equal features together, and ends with every row", () => {
  const curve = new TradeOff(Float64Array.of(0.9, 0.9, 0.6, 0.6, 0.2), -1, range(5), (row) => row < 3).curve();
  expect(curve.map(({ coverage, risk }) => [coverage, risk])).toEqual([
    [0.4, 0],
    [0.8, 0.25],
    [1, 0.4],
  ]);
});
