import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { simulateAudits } from "../../bench/simulated-audit.ts";
import { advanceAudit } from "../../src-main/analysis/audit/advance.ts";
import { bestPromise, deltaSpentBy, standingTests } from "../../src-main/analysis/audit/audit.ts";
import { auditOf, chooseSample } from "../../src-main/analysis/audit/choose-sample.ts";
import { forecastTest, prospectsOf, sizeForPromise } from "../../src-main/analysis/audit/forecast.ts";
import { LabelledRows } from "../../src-main/analysis/audit/labelled-rows.ts";
import { Roles } from "../../src-main/analysis/audit/roles.ts";
import { declaredSample, grownTo, newSample, recoveredSample } from "../../src-main/analysis/audit/sample.ts";
import { ThresholdGrid } from "../../src-main/analysis/audit/threshold-grid.ts";
import {
  laxestCertified,
  passedBounds,
  testThresholds,
  USUAL_STARTS,
} from "../../src-main/analysis/audit/threshold-tests.ts";
import { Copies } from "../../src-main/analysis/copies.ts";
import { atChance } from "../../src-main/analysis/estimates/chance.ts";
import { countClasses } from "../../src-main/analysis/estimates/counts.ts";
import { ALONE, weighTeacher } from "../../src-main/analysis/policy/cascade.ts";
import { differenceFrom, profileOf } from "../../src-main/analysis/policy/profile.ts";
import { hypergeometricCdf } from "../../src-main/numerics/hypergeometric.ts";
import { createRandom, randomOrder } from "../../src-main/numerics/random.ts";
import { mean, range } from "../../src-main/numerics/vectors.ts";
import { fixture } from "../support/scratch.ts";

const NO_EVIDENCE = { confidence: [], wrong: [] };
const shareOf = (runs, happens) => mean(range(runs).map((run) => Number(happens(createRandom("run", run)))));
const sample = (count, size, random) => randomOrder(count, random).take(size).toArray();

test("the hypergeometric distribution equals scipy's", () => {
  for (const [seen, population, marked, draws, expected] of fixture("worth.json").hypergeometric)
    expect(Math.abs(hypergeometricCdf(seen, population, marked, draws) - expected)).toBeLessThanOrEqual(
      1e-7 * expected,
    );
});

describe("the certificate", () => {
  test("tests each threshold against the errors that the target leaves for its unchecked rows", () => {
    const all = (value) => Array(50).fill(value);
    const [{ p, acceptable }] = testThresholds({ rows: all(10_000), checked: all(200), wrong: all(3) }, 0.95);
    expect([p, acceptable]).toEqual([hypergeometricCdf(3, 10_000, 491, 200), 9800]);
  });

  test("carries its allowance through passes, and drops it at a failure", () => {
    const walk = (pAt) =>
      laxestCertified(
        range(50).map((step) => ({ p: pAt(step), suffices: true })),
        USUAL_STARTS,
        0.09,
      );
    expect(walk(() => 0.029)).toBe(49);
    expect(walk((step) => (step < 19 ? 0.01 : step < 25 ? 0.05 : 1))).toBe(24);
    expect(walk((step) => (step < 15 ? 0.01 : step === 15 ? 1 : 0.05))).toBe(14);
    expect(walk((step) => (step < 9 ? 0 : 0.031))).toBeUndefined();
  });

  test("goes on to the least count of errors that the whole pool's sample rules out", () => {
    const all = (value) => Array(50).fill(value);
    const tally = { rows: all(10_000), checked: all(200), wrong: all(3) };
    // scipy: hypergeom.cdf(3, 10000, K, 200) is 0.08022 at K = 346, and 0.07916 at 347.
    expect(passedBounds(tally, all(0), 0.95, [[1, 1]], 0.08)).toEqual([{ threshold: 0, mostWrong: 346 - 3 }]);
  });
});

const flat = (rows, every, retry = 0) => ({
  confidence: range(rows).map((row) => 0.97 + (0.03 * row) / rows),
  wrong: range(rows).map((row) => row % every === retry),
  evidence: NO_EVIDENCE,
  trainingLabels: 100 * 2 ** retry,
  picked: [],
});
const worldOf = (...stages) => ({ textOf: range(stages[0].wrong.length), stages });
const shareWith = (runs, holds) => mean(runs.map((run) => Number(holds(run))));

describe("the audit, with its retries and resizing", () => {
  test.each([
    [
      "5.26% are wrong at every confidence, in each of three tries",
      worldOf(flat(1900, 19), flat(1900, 19, 1), flat(1900, 19, 2)),
      { check: 300 },
    ],
    ["only 300 rows are left", worldOf(flat(1300, 21)), { check: 1000 }],
    ["the confidences are all alike", worldOf({ ...flat(1900, 19), confidence: Array(1900).fill(1) }), { check: 300 }],
    [
      "the errors are among the least sure rows, and the surest are then labelled by hand",
      worldOf({ ...flat(1500, 1), wrong: range(1500).map((row) => row < 600 && row % 13 === 0) }),
      { check: 300, handLabelled: [0.2, 0.4, 0.5] },
    ],
  ])("is seldom false where %s", (_, world, course) => {
    const runs = simulateAudits(world, course, 150);
    expect(shareWith(runs, ({ isFalse }) => isFalse)).toBeLessThanOrEqual(0.1);
    expect(shareWith(runs, ({ tests }) => tests >= world.stages.length)).toBeGreaterThan(0.8);
  });

  test("makes a promise where it is true, and keeps it while some of its rows are labelled", () => {
    const runs = simulateAudits(worldOf(flat(3800, 100)), { check: 400, handLabelled: [0.2] }, 60);
    expect(shareWith(runs, ({ accepted, tests }) => accepted === 1 && tests === 1)).toBeGreaterThan(0.9);
  });

  const TERMS = { target: 0.95, delta: 0.1, signal: "", meaning: 0, options: 2, lastSplit: 0, merges: [] };

  /** A file whose guesses are all class 1, with its check rows out. */
  function desk(count, check, evidence = NO_EVIDENCE) {
    const [copies, labels] = [new Copies(range(count).map(String)), new Int32Array(count)];
    const predictions = {
      picks: Array(count).fill(1),
      confidence: range(count).map((row) => 0.9 + (0.1 * row) / count),
    };
    const rows = () => new LabelledRows({ copies, labels });
    const own = { labels, audit: auditOf(newSample(rows(), 0)) };
    own.step = (request = {}, terms = TERMS, seed = own.audit.seed) => {
      const before = JSON.stringify(own.audit);
      const input = {
        rows: rows(),
        predictions,
        evidence,
        trainingLabels: 50,
        classes: [1, 2],
        terms,
        now: "",
        ...request,
      };
      const next = advanceAudit(chooseSample(own.audit, rows(), seed, terms), input);
      expect(JSON.stringify(own.audit)).toBe(before);
      own.audit = next;
      return (
        bestPromise(standingTests(next, terms, rows()), rows(), new Roles(rows(), next.sample, []))?.rows.length ?? 0
      );
    };
    own.step({ check });
    own.fill = (labelOf = () => 1, { checks } = own.audit.sample) =>
      checks.forEach((row, at) => (labels[row] = labelOf(at)));
    return own;
  }

  test("accepts every row after a sample with no error, however gloomy the forecast was", () => {
    const own = desk(260, 130, { confidence: Array(40).fill(0.99), wrong: range(40).map((row) => row % 3 === 0) });
    own.fill();
    expect(own.step()).toBe(130);
  });

  test("reads a test again for nothing when slips and blanks are put right, but not when a wrong guess is made right", () => {
    for (const [slip, tests] of [
      [3, 1],
      [-1, 1],
      [2, 2],
    ]) {
      const own = desk(700, 350);
      own.fill((at) => (at % 8 === 0 ? slip : 1));
      expect(own.step()).toBe(0);
      own.fill();
      expect([own.step(), own.audit.tests.length]).toEqual([350, tests]);
      expect(deltaSpentBy(own.audit)).toBeLessThan(0.1);
    }
  });

  test("ends a promise when a class is redefined, and asks for new check rows", () => {
    const own = desk(2000, 300);
    own.fill();
    expect(own.step()).toBe(1700);
    expect(own.step({}, { ...TERMS, meaning: 1 })).toBe(0);
    expect(own.audit.sample.checks.filter((row) => own.labels[row] === 0).length).toBeGreaterThan(100);
  });

  test("goes back to a sample that was replaced, when that one comes back filled in", () => {
    const own = desk(2000, 300);
    const first = own.audit.sample;
    own.step({}, TERMS, 1);
    expect(own.audit.sample.key).not.toBe(first.key);
    own.fill(undefined, first);
    expect([own.step(), own.audit.tests.length]).toEqual([1700, 1]);
  });

  test("never samples a row whose guess has been seen", () => {
    const own = desk(2000, 200);
    own.fill();
    own.step();
    const seen = range(2000).filter((row) => row % 4 === 0 && own.labels[row] === 0);
    own.step({ goOn: true, seen });
    expect([own.audit.sample.checks.length, own.audit.sample.checks.filter((row) => seen.includes(row))]).toEqual([
      400,
      [],
    ]);
  });
});

describe("the forecast", () => {
  const grid = new ThresholdGrid(range(5000).map((row) => 1 - 0.3 * (row / 5000) ** 3));
  const confidence = range(600).map((row) => 1 - 0.3 * (row / 600) ** 3);
  const prospects = prospectsOf(grid, { confidence, wrong: confidence.map((sure, row) => (row * 0.618) % 1 > sure) });

  test("asks for a size at which a promise is likely, and for more at a stricter target", () => {
    const [usual, strict] = [0.95, 0.97].map((target) => sizeForPromise(prospects, target, 0.08));
    expect(forecastTest(prospects, usual, 0.95, 0.08).chance).toBeGreaterThan(0.9);
    expect(strict).toBeGreaterThan(usual);
  });

  test("sees the target as out of reach where sure rows were seen to be wrong", () => {
    const evidence = { confidence: Array(300).fill(1), wrong: range(300).map((row) => row % 6 === 0) };
    expect(sizeForPromise(prospectsOf(grid, evidence), 0.95, 0.08)).toBeUndefined();
  });
});

describe("the sample", () => {
  const table = fc.array(fc.record({ text: fc.nat(11).map(String), label: fc.constantFrom(0, 0, 0, 1, 2) }), {
    minLength: 1,
    maxLength: 40,
  });
  const rowsOf = (table) =>
    new LabelledRows({
      copies: new Copies(table.map(({ text }) => text)),
      labels: Int32Array.from(table, ({ label }) => label),
    });
  const sampleOf = (rows, size) => grownTo(size, newSample(rows, 0), rows, [], []);

  test("counts rows, leaves out copies of labelled texts, and does not depend on the file's order", () => {
    const property = fc.property(table, (table) => {
      const { order } = sampleOf(rowsOf(table), 3);
      const labelled = new Set(table.filter(({ label }) => label).map(({ text }) => text));
      expect(order.toSorted((first, second) => first - second)).toEqual(
        range(table.length).filter((row) => !labelled.has(table[row].text)),
      );
      const reversed = table.toReversed();
      expect(sampleOf(rowsOf(reversed), 3).order.map((row) => reversed[row].text)).toEqual(
        order.map((row) => table[row].text),
      );
    });
    fc.assert(property, { seed: 1 });
  });

  test("is recovered from a file's own marks, and every pool row is checked, open or withdrawn", () => {
    const property = fc.property(table, (table) => {
      const sample = sampleOf(rowsOf(table), 3);
      fc.pre(sample.checks.length > 0);
      const filled = rowsOf(table.map((row, at) => (sample.checks.includes(at) ? { ...row, label: 1 } : row)));
      const given = range(table.length).filter((row) => table[row].label > 0);
      expect(recoveredSample(filled, { given, check: sample.checks }, 0).checks).toEqual(sample.checks);
      const { pool, checks, open, withdrawn, training } = new Roles(filled, sample, []);
      expect([withdrawn, checks.length + open.length]).toEqual([[], pool.length]);
      expect(training.filter((row) => checks.some((check) => table[check].text === table[row].text))).toEqual([]);
    });
    fc.assert(property, { seed: 1 });
  });

  test("of declared labels holds out half, none of them a copy of a training text", () => {
    const rows = rowsOf(
      range(4000).map((row) => ({ text: String(row % 3000), label: Number(row < 600 || row >= 3900) })),
    );
    const { checks, training, pool } = new Roles(rows, declaredSample(rows, 0), []);
    expect([checks.length, training.length]).toEqual([350, 350]);
    expect(pool.filter((row) => training.some((other) => other % 3000 === row % 3000))).toEqual([]);
  });
});

test("guesses are said to be at chance where they are, however skewed the classes, and not where they know something", () => {
  const pairs = (skill, share) => (random) =>
    atChance(
      range(200).map(() => {
        const [label, other] = [0, 1].map(() => Number(random.float() < share));
        return [random.float() < skill ? label : other, label];
      }),
    ) !== undefined;
  for (const share of [0.5, 0.85]) {
    expect(shareOf(100, pairs(0, share))).toBeGreaterThan(0.95);
    expect(shareOf(100, pairs(0.5, share))).toBeLessThan(0.02);
  }
});

test("corrected counts cover the true share, where the bare guesses miss it", () => {
  const labels = range(5000).map((row) => (row < 1000 ? 1 : 0));
  const guesses = labels.map((label, row) => (row < 400 ? 0 : row >= 4900 ? 1 : label));
  const covered = shareOf(400, (random) => {
    const checks = sample(5000, 400, random).map((row) => ({ guess: guesses[row], label: labels[row] }));
    const [, { shareInterval, precisionInterval }] = countClasses({
      classes: ["no", "yes"],
      known: Array(1000).fill(1),
      guesses,
      checks,
    });
    return (
      shareInterval[0] <= 1 / 3 &&
      1 / 3 <= shareInterval[1] &&
      shareInterval[1] - shareInterval[0] < 0.07 &&
      precisionInterval[0] < 1
    );
  });
  expect(covered).toBeGreaterThan(0.93);
  expect(countClasses({ classes: ["no", "yes"], known: [], guesses, checks: [] })[1]).toMatchObject({
    share: 0.14,
    shareInterval: null,
    precision: null,
  });
});

test("a random sample is seldom said to differ, and one that lacks the unfamiliar rows always is", () => {
  const readings = (count, random, unfamiliar) => ({
    picks: range(count).map(() => random.integer(0, 19)),
    confidence: range(count).map(() => random.float()),
    familiarity: range(count).map(() => random.float() - Number(random.float() < unfamiliar)),
  });
  const profile = profileOf(readings(8000, createRandom(1), 0.08), 20);
  expect(shareOf(300, (random) => differenceFrom(profile, readings(400, random, 0.08)) !== undefined)).toBeLessThan(
    0.02,
  );
  expect(shareOf(50, (random) => differenceFrom(profile, readings(400, random, 0))?.in === "familiarity")).toBe(1);
});

test("a teacher that knows nothing gets no weight, and one that knows gets some", () => {
  const weigh = (skill) => (random) => {
    const scores = (gold, lead) => range(6).map((label) => 2 * random.float() + lead * Number(label === gold));
    return (
      weighTeacher(
        range(100).map((row) => ({ gold: row % 6, own: scores(row % 6, 0.7), teacher: scores(row % 6, skill) })),
      ) !== ALONE
    );
  };
  expect(shareOf(40, weigh(0))).toBeLessThan(0.06);
  expect(shareOf(10, weigh(1))).toBe(1);
});
