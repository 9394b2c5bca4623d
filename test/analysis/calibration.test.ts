import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { GroupCalibration } from "../../src-main/analysis/calibration/groups.ts";
import { createRandom } from "../../src-main/numerics/random.ts";
import { softmax } from "../../src-main/numerics/softmax.ts";
import { range } from "../../src-main/numerics/vectors.ts";
import { fixture } from "../support/scratch.ts";

function report(validation, test = validation) {
  const calibration = new GroupCalibration();
  for (const [split, rows] of Object.entries({ validation, test })) {
    for (const row of rows)
      calibration.add(split, {
        source: "s",
        type: "choice",
        options: row.logprobs.map((_, index) => `o${index}`),
        ...row,
      });
  }
  return calibration.report(0);
}

const kinds = ({ verdicts }) => verdicts.map(({ kind }) => kind);

/** Rows whose gold label is drawn from softmax(logprobs / temperature + [0, shift]). */
function simulate(count, { temperature, shift = 0, type = "choice", seed = 0 }) {
  const random = createRandom(seed);
  return range(count).map(() => {
    const logprobs = range(type === "noul" ? 2 : 4).map(() => -4 * temperature * random.float());
    let left = random.float();
    const gold = softmax(logprobs.map((value, option) => value / temperature + (option === 1 ? shift : 0))).findIndex(
      (p) => (left -= p) < 0,
    );
    return { type, logprobs, gold };
  });
}

describe("against scipy and scikit-learn", () => {
  const reference = fixture("calibration.json");
  const groups = report(reference.validation, reference.test);

  test.each(reference.groups)("$source $type", ({ source, type, fit, close, eceInterval, eceIfPerfect }) => {
    const group = groups.find((each) => each.source === source && each.type === type);
    expect(group).toMatchObject({ fit, n: 80, converged: true });
    for (const [name, value] of Object.entries(close)) expect(group[name], name).toBeCloseTo(value, 4);
    // Both sides of these are simulated.
    eceInterval.forEach((end, index) =>
      expect(Math.abs(group.intervals.eceCalibrated[index] - end)).toBeLessThan(0.015),
    );
    expect(Math.abs(group.eceIfPerfect.mean - eceIfPerfect)).toBeLessThan(0.004);
  });
});

describe("the fit", () => {
  test("recovers known parameters, and then shows the ECE of noise", () => {
    const known = { type: "noul", temperature: 3, shift: 1.2 };
    const [group] = report(simulate(20_000, known), simulate(20_000, { ...known, seed: 1 }));
    expect(Math.abs(group.temperature - 3)).toBeLessThan(0.15);
    expect(Math.abs(group.shift - 1.2)).toBeLessThan(0.06);
    expect(group.eceCalibrated).toBeLessThan(2 * group.eceIfPerfect.upper);
    expect(group.eceRaw).toBeGreaterThan(5 * group.eceIfPerfect.upper);
    expect(group.verdicts).toEqual([]);
  });

  test("ignores an offset, follows a scale, and never raises the loss on its own rows", () => {
    const property = fc.property(
      fc.nat(),
      fc.constantFrom("choice", "noul"),
      fc.integer({ min: -50, max: 50 }),
      (seed, type, offset) => {
        const rows = simulate(60, { temperature: 2, type, seed });
        const [plain] = report(rows);
        const [moved] = report(
          rows.map((row) => ({ ...row, logprobs: row.logprobs.map((value) => 2 * value + offset) })),
          [],
        );
        expect(moved.temperature).toBeCloseTo(2 * plain.temperature, 6);
        expect(moved.shift).toBeCloseTo(plain.shift, 6);
        expect(plain.logLossCalibrated).toBeLessThanOrEqual(plain.logLossRaw);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 20 });
  });

  test("is left out where even the pool has under 30 rows", () => {
    const [group] = report(simulate(29, { temperature: 5 }));
    expect(group).toMatchObject({ fit: "none", temperature: 1, shift: 0 });
    expect(kinds(group)).toContain("unfitted");
  });

  test("that does not carry over to the test rows is named", () => {
    const [group] = report(simulate(200, { temperature: 0.4 }), simulate(500, { temperature: 2 }));
    expect(kinds(group)).toEqual(["worse"]);
  });

  test("stays at 1 on constant scores", () => {
    expect(report(range(40).map((row) => ({ logprobs: [-1, -1, -1], gold: row % 3 })))[0].temperature).toBe(1);
  });
});

describe("faults that other tools shipped", () => {
  test.each([
    ["right", 0, 0.25],
    ["wrong", 1, 20],
  ])("T stops at its bound, and says so, when every row is %s", (_, gold, temperature) => {
    const [group] = report(range(40).map((row) => ({ logprobs: [-0.01, -5 - row], gold })));
    expect(group).toMatchObject({ temperature, atBound: true });
    expect(kinds(group)).toContain("bound");
  });

  test("a confidence of exactly 1 is in the last bin, and a probability of 0 has a finite loss", () => {
    const [group] = report(
      [],
      [0, 0, 0, 1].map((gold) => ({ logprobs: [0, -2000], gold })),
    );
    expect(group.reliability.raw).toMatchObject([{ from: 0.9, n: 4, confidence: 1, accuracy: 0.75 }]);
    expect(group).toMatchObject({ eceRaw: 0.25, logLossRaw: 500, brierRaw: 0.5 });
  });

  test("on few rows the ECE comes with a wide interval and a high noise floor", () => {
    const [few, many] = [20, 2000].map((count) => report([], simulate(count, { temperature: 1 }))[0]);
    const width = ({ intervals: { eceRaw } }) => eceRaw[1] - eceRaw[0];
    expect(width(few)).toBeGreaterThan(5 * width(many));
    expect(few.eceIfPerfect.mean).toBeGreaterThan(5 * many.eceIfPerfect.mean);
  });

  test("a teacher that answers one label is named, even if the label is __proto__", () => {
    const [group] = report(
      range(90).map((row) => ({ options: ["a", "__proto__", "b"], logprobs: [-3, -0.1, -3], gold: row % 3 })),
    );
    expect(kinds(group)).toEqual(expect.arrayContaining(["chance", "label-collapse"]));
    expect(group.verdicts[1].message).toContain('"__proto__": the teacher picks it in 60 of the 60 rows');
  });

  test("a teacher that answers one letter is named", () => {
    const shown = (row) => (row % 2 ? [0, 1] : [1, 0]);
    const [group] = report(
      range(80).map((row) => ({
        shown: shown(row),
        logprobs: shown(row).map((position) => -position),
        gold: (row >> 1) % 2,
      })),
    );
    expect(kinds(group)).toContain("letter-collapse");
    expect(kinds(group)).not.toContain("label-collapse");
  });

  test("a good teacher on a skewed source has not collapsed", () => {
    const rows = range(200)
      .map((row) => Number(row % 10 === 0))
      .map((gold) => ({ gold, logprobs: gold ? [-3, 0] : [0, -3] }));
    expect(kinds(report(rows)[0])).toEqual(["bound"]);
  });

  test("a group with no test rows has nulls, never NaN", () => {
    const groups = report(simulate(40, { temperature: 2 }), []);
    expect(JSON.parse(JSON.stringify(groups))).toEqual(groups);
  });
});
