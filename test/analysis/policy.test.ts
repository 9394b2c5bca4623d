import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ALONE, weighTeacher } from "../../src-main/analysis/policy/cascade.ts";
import { laxestCertified, testTiers, USUAL_STARTS } from "../../src-main/analysis/policy/certificate.ts";
import { countClasses } from "../../src-main/analysis/policy/counts.ts";
import { declaredDraw, drawAmong, recoverDraw, topUp } from "../../src-main/analysis/policy/draw.ts";
import { expectedErrors, forecastLook, sizeForPromise } from "../../src-main/analysis/policy/forecast.ts";
import { planLook } from "../../src-main/analysis/policy/look.ts";
import { differenceFrom, profileOf } from "../../src-main/analysis/policy/profile.ts";
import { Roles } from "../../src-main/analysis/policy/roles.ts";
import { Sheet } from "../../src-main/analysis/policy/sheet.ts";
import { Tiers } from "../../src-main/analysis/policy/tiers.ts";
import { hypergeometricCdf } from "../../src-main/numerics/hypergeometric.ts";
import { createRandom, randomOrder, shuffled } from "../../src-main/numerics/random.ts";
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
  test("tests each tier against the errors that the target leaves for its unchecked rows", () => {
    const all = (value) => Array(50).fill(value);
    const [{ p, acceptable }] = testTiers({ rows: all(10_000), checked: all(200), wrong: all(3) }, 0.95);
    expect([p, acceptable]).toEqual([hypergeometricCdf(3, 10_000, 491, 200), 9800]);
  });

  test("carries its allowance through passes, and drops it at a failure", () => {
    const walk = (pAt) =>
      laxestCertified(
        range(50).map((tier) => ({ p: pAt(tier), suffices: true })),
        USUAL_STARTS,
        0.09,
      );
    expect(walk(() => 0.029)).toBe(49);
    expect(walk((tier) => (tier < 19 ? 0.01 : tier < 25 ? 0.05 : 1))).toBe(24);
    expect(walk((tier) => (tier < 15 ? 0.01 : tier === 15 ? 1 : 0.05))).toBe(14);
    expect(walk((tier) => (tier < 9 ? 0 : 0.031))).toBeUndefined();
  });

  /** The share of looks that promise, and that promise falsely. `gone` rows are withdrawn unless they were drawn. */
  function simulate({ confidence, wrong }, checkRows, gone = () => false) {
    const rows = range(wrong.length);
    const take = planLook(new Tiers(confidence), checkRows, {
      target: 0.95,
      deltaLeft: 0.1,
      isFirst: true,
      evidence: NO_EVIDENCE,
    });
    const runs = range(600).map((run) => {
      const checks = new Set(sample(rows.length, checkRows, createRandom(run)));
      const unchecked = rows.filter((row) => !checks.has(row));
      const seen = {
        confidence: [...checks].map((row) => confidence[row]),
        wrong: [...checks].map((row) => wrong[row]),
      };
      const { threshold } = take(
        seen,
        unchecked.filter(gone).map((row) => confidence[row]),
      );
      const accepted = unchecked.filter((row) => !gone(row) && confidence[row] >= (threshold ?? 2));
      return [accepted.length > 0, accepted.filter((row) => wrong[row]).length > 0.05 * accepted.length];
    });
    return {
      promises: mean(runs.map(([made]) => Number(made))),
      falsely: mean(runs.map(([, isFalse]) => Number(isFalse))),
    };
  }

  const flat = (rows, every) => ({
    confidence: range(rows).map((row) => 0.97 + (0.03 * row) / rows),
    wrong: range(rows).map((row) => row % every === 0),
  });

  test.each([
    ["5.26% are wrong at every confidence", flat(3800, 19), 500],
    ["only 300 rows are left", flat(1300, 21), 1000],
    ["the confidences are all alike", { ...flat(3800, 19), confidence: Array(3800).fill(1) }, 300],
  ])("is seldom false where %s", (_, pool, checkRows) => {
    expect(simulate(pool, checkRows).falsely).toBeLessThanOrEqual(0.1);
  });

  test("is made where it is true, and not once the right rows have been taken away", () => {
    const pool = flat(3800, 50);
    expect(simulate(pool, 400)).toEqual({ promises: expect.toSatisfy((share) => share > 0.8), falsely: 0 });
    expect(simulate(pool, 400, (row) => !pool.wrong[row] && row % 3 > 0).falsely).toBeLessThanOrEqual(0.1);
  });
});

describe("the forecast", () => {
  const tiers = new Tiers(range(5000).map((row) => 1 - 0.3 * (row / 5000) ** 3));
  const confidence = range(600).map((row) => 1 - 0.3 * (row / 600) ** 3);
  const errors = expectedErrors(tiers, { confidence, wrong: confidence.map((sure, row) => (row * 0.618) % 1 > sure) });

  test("asks for a size at which a promise is likely, and for more at a stricter target", () => {
    const [usual, strict] = [0.95, 0.97].map((target) => sizeForPromise(tiers, errors, target, 0.08));
    expect(forecastLook(tiers, errors, usual, 0.95, 0.08).chance).toBeGreaterThan(0.9);
    expect(strict).toBeGreaterThan(usual);
  });

  test("sees the target as out of reach where sure rows were seen to be wrong", () => {
    const evidence = { confidence: Array(300).fill(1), wrong: range(300).map((row) => row % 6 === 0) };
    expect(sizeForPromise(tiers, expectedErrors(tiers, evidence), 0.95, 0.08)).toBeUndefined();
  });
});

describe("the draw", () => {
  const TEXTS = range(12).map((text) => `text ${text}`);
  const row = fc.record({
    text: fc.nat(11),
    label: fc.constantFrom(null, null, null, "a", "b"),
    mark: fc.constant(null),
  });
  const rows = fc.array(row, { minLength: 1, maxLength: 40 });
  const drawOf = (sheet, size) => topUp({ ...drawAmong(sheet, (text) => sheet.isLabelled(text), 0), size }, sheet);

  test("counts rows, leaves out copies of labelled texts, and does not depend on the file's order", () => {
    const property = fc.property(rows, (rows) => {
      const { order } = drawOf(new Sheet(TEXTS, rows), 3);
      const labelled = new Set(rows.filter(({ label }) => label).map(({ text }) => text));
      expect(order.toSorted()).toEqual(
        rows
          .map(({ text }) => text)
          .filter((text) => !labelled.has(text))
          .sort(),
      );
      const renumbered = shuffled(rows, createRandom(1)).map((row) => ({ ...row, text: 11 - row.text }));
      expect(drawOf(new Sheet(TEXTS.toReversed(), renumbered), 3).order.map((text) => 11 - text)).toEqual(order);
    });
    fc.assert(property, { seed: 1 });
  });

  test("is recovered from a file's own marks, and every pool row is checked, open or withdrawn", () => {
    const property = fc.property(rows, (rows) => {
      const sheet = new Sheet(TEXTS, rows);
      const draw = drawOf(sheet, 3);
      fc.pre(draw.checks.length > 0);
      const outcomes = new Roles(sheet, draw).outcomes([]);
      const filled = new Sheet(
        TEXTS,
        rows.map((row, at) => ({
          ...row,
          mark: outcomes[at].decision,
          label: outcomes[at].decision === "check" ? "a" : row.label,
        })),
      );
      expect(recoverDraw(filled, 0).checks).toEqual(draw.checks);
      const { pool, checks, open, withdrawn, training } = new Roles(filled, draw);
      expect([withdrawn, checks.length + open.reduce((total, count) => total + count)]).toEqual([[], pool.length]);
      expect(training.filter((text) => checks.includes(text))).toEqual([]);
    });
    fc.assert(property, { seed: 1 });
  });

  test("of declared labels holds out half, none of them a copy of a training text", () => {
    const sheet = new Sheet(
      range(3000).map(String),
      range(4000).map((row) => ({ text: row % 3000, label: row < 600 || row >= 3900 ? "a" : null, mark: null })),
    );
    const { checks, training, pool } = new Roles(sheet, declaredDraw(sheet, 0));
    expect([checks.length, training.length]).toEqual([350, 350]);
    expect(pool.filter((text) => training.includes(text))).toEqual([]);
  });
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
