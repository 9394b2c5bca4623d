import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src-main/common/errors.ts";
import { readDecisionRequest } from "../../src-main/formats/decisions/protocol.ts";
import { ordersToScore } from "../../src-main/formats/orders/order-list.ts";
import { guardFormula, unguardFormula } from "../../src-main/formats/tables/formulas.ts";
import { isNestedTooDeep, MAX_NESTING } from "../../src-main/formats/tables/limits.ts";
import { readTable } from "../../src-main/formats/tables/read.ts";
import { tableWriter } from "../../src-main/formats/tables/write.ts";
import { range } from "../../src-main/numerics/vectors.ts";
import { scratch, scratchFile } from "../support/scratch.ts";

const AWKWARD = [
  ...`,;\t|"'\n =+-@{}[]\\0é語`,
  "😀",
  "007",
  "None",
  "NA",
  "null",
  "_x0041_",
  "&amp;",
  "<b>",
  "\u0007",
  "__proto__",
  "constructor",
];
const awkward = fc.array(fc.constantFrom(...AWKWARD), { maxLength: 8 }).map((parts) => parts.join(""));
const filled = awkward.filter((text) => text.trim() !== "");
const holds = (property, numRuns = 150) => fc.assert(property, { seed: 9, numRuns });
const fieldsOf = async (path) =>
  (await Array.fromAsync(readTable(path, { headerHints: ["text", "label"] })))
    .flat()
    .map(({ fields }) => Object.entries(fields));

test.each(["csv", "tsv", "jsonl", "json", "xlsx", "parquet"])(
  "any rows come back from %s as they were written",
  (format) =>
    holds(
      fc.asyncProperty(fc.array(fc.tuple(filled, filled, filled), { minLength: 1, maxLength: 5 }), async (cells) => {
        const [path, columns] = [
          join(scratch(), `t.${format}`),
          ["text", "label", format === "parquet" ? "more" : "__proto__"],
        ];
        const rows = cells.map((row) => row.map((cell, index) => [columns[index], cell]));
        const refusal = await tableWriter(path)({ columns, rows: () => rows.values().map(Object.fromEntries) }).catch(
          String,
        );
        fc.pre(!/read back as several rows/.test(refusal));
        expect(await fieldsOf(path)).toEqual(rows);
      }),
      format === "xlsx" ? 60 : 300,
    ),
);

test.each(["csv", "tsv", "json"])("any text in a %s file gives rows or an input error", (format) =>
  holds(
    fc.asyncProperty(fc.array(awkward, { maxLength: 6 }), async (lines) => {
      const outcome = await fieldsOf(scratchFile(`t.${format}`, lines.join("\n"))).catch((error) => error);
      expect(outcome).toSatisfy((found) => Array.isArray(found) || found instanceof InputError);
    }),
  ),
);

test("a row that is its column's own heading is kept", async () => {
  expect(await fieldsOf(scratchFile("t.csv", "text\ncall\ntext\n"))).toHaveLength(2);
});

test("a guarded cell starts no formula, and is itself again when read", () =>
  holds(
    fc.property(awkward, (cell) => {
      expect(guardFormula(cell)).not.toMatch(/^([=@\t]|[-+](?![\d.,]+$))/);
      expect(unguardFormula(guardFormula(cell))).toBe(cell);
    }),
    2000,
  ));

test("nesting is counted outside strings only", () =>
  holds(
    fc.property(awkward, fc.integer({ min: MAX_NESTING - 3, max: MAX_NESTING + 3 }), (text, depth) => {
      const value = range(depth).reduce((inner, level) => (level % 2 ? [text, inner] : { [text]: inner }), text);
      expect(isNestedTooDeep(JSON.stringify(value))).toBe(depth > MAX_NESTING);
    }),
  ));

test("a request's options keep their order, whatever they are called", () =>
  holds(
    fc.property(
      fc.uniqueArray(fc.oneof(awkward, fc.nat(30).map(String), fc.constant("__proto__")), { minLength: 2 }),
      awkward,
      (names, text) => {
        const [quoted, criteria] = [JSON.stringify(text), names.map((name) => `${JSON.stringify(name)} : null`)];
        const body = `{"state":${quoted},"questions":{${quoted}:{"type":"choice","criteria":{${criteria}}}}}`;
        expect(readDecisionRequest(body)).toMatchObject({ text, questions: [{ id: text, options: names }] });
      },
    ),
  ));

test("any list of orders is read as it was typed", () =>
  holds(
    fc.property(
      fc.integer({ min: 3, max: 14 }).chain((count) => fc.shuffledSubarray(range(count), { minLength: count })),
      (order) => {
        const orders = [range(order.length), order];
        fc.pre(order.join() !== orders[0].join());
        expect(
          ordersToScore(orders.map((each) => each.join(order.length > 10 ? "-" : "")).join(";"), order.length),
        ).toEqual(orders);
      },
    ),
  ));
