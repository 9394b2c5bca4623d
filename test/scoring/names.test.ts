import fc from "fast-check";
import { expect, test } from "vitest";
import { createRandom } from "../../src-main/numerics/random.ts";
import { argMax, sum } from "../../src-main/numerics/vectors.ts";
import { lineEndTokens, NEGLIGIBLE_SHARE, readNames } from "../../src-main/scoring/names.ts";

const END = 99;

/** Reads the names from a model that gives `chance(answered, token)`. */
function read(names, chance) {
  const reading = readNames(names, [END]);
  const asked = [];
  for (let step = reading.next(); ;) {
    if (step.done) return { probabilities: step.value.map(Math.exp), asked };
    const { answered, groups } = step.value;
    asked.push(answered.join());
    step = reading.next(groups.map(([token]) => Math.log(chance(answered, token))));
  }
}

const close = (values) => values.map((value) => expect.closeTo(value, 9));

test("a name that is the start of another gets the probability of ending there", () => {
  const model = { "": { 1: 0.6, 5: 0.2 }, "1": { [END]: 0.1, 2: 0.3 }, "1,2,3": { 4: 0.2, 6: 0.6 } };
  const { probabilities, asked } = read(
    [[1], [1, 2, 3, 4], [1, 2, 3, 6], [5, 7]],
    (answered, token) => model[answered.join()][token],
  );
  expect(probabilities).toEqual(close([0.15, 0.1125, 0.3375, 0.2]));
  expect(asked).toEqual(["", "1", "1,2,3"]);
});

test("a negligible branch is shared out evenly without a decode, and so are equal names", () => {
  const { probabilities, asked } = read([[1], [1], [2, 3], [2, 4]], (_, token) => (token === 1 ? 0.9 : 0.004));
  expect(probabilities).toEqual(close([0.45, 0.45, 0.002, 0.002]));
  expect(asked).toEqual([""]);
});

test("skipping never changes the answer, nor any probability by more than the negligible share", () => {
  const names = fc.uniqueArray(fc.array(fc.nat(5), { minLength: 1, maxLength: 4 }), {
    minLength: 2,
    maxLength: 60,
    selector: String,
  });
  const property = fc.property(names, fc.nat(), (names, seed) => {
    const chance = (answered, token) => (0.01 + createRandom(seed, answered.join(), token).float()) ** 4 / 8;
    const paths = names.map((name) => [...name, END]);
    const exact = paths.map((path) =>
      path.reduce((product, token, depth) => {
        const start = path.slice(0, depth);
        const forks = new Set(
          paths.filter((other) => other.slice(0, depth).join() === start.join()).map((other) => other[depth]),
        );
        return (product * chance(start, token)) / sum([...forks].map((fork) => chance(start, fork)));
      }, 1),
    );
    const { probabilities } = read(names, chance);
    expect(argMax(probabilities)).toBe(argMax(exact));
    const gaps = probabilities.map((probability, name) => Math.abs(probability / sum(probabilities) - exact[name]));
    expect(Math.max(...gaps)).toBeLessThan(NEGLIGIBLE_SHARE);
  });
  fc.assert(property, { seed: 1 });
});

test("a line ends with any token that starts with a line break", () => {
  expect(lineEndTokens(["a", "Ċ", "ĊĊ", ".Ċ", "<0x0A>", "\n\n"])).toEqual([1, 2, 4, 5]);
});
