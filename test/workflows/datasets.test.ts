import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Catalogue } from "../../src-main/analysis/dataset/catalogue.ts";
import { stratify } from "../../src-main/analysis/dataset/stratify.ts";
import { TextIndex } from "../../src-main/analysis/dataset/text-index.ts";
import { call } from "../../src-main/api/index.ts";
import { tableText } from "../../src-main/formats/table-text.ts";
import { range } from "../../src-main/numerics/vectors.ts";
import { commandLine } from "../../src-shared/command-line.ts";
import { referenceDataset } from "../support/datasets.ts";
import { fixture, jsonl, readJsonl, scratch, scratchFile, testContext } from "../support/scratch.ts";

const IN_ORDER = { by: "position", descending: false };

test("the catalogue selects, counts and sorts as plain filters would", () => {
  const row = fc.record({
    text: fc.string({ unit: fc.constantFrom("a", "B", " ", "\n", "é"), maxLength: 24 }),
    label: fc.constantFrom(null, "x", "X", "y"),
    split: fc.constantFrom(null, "train", "test"),
  });
  const filter = fc.record(
    {
      search: fc.constantFrom("a b", "Ba", "é"),
      label: fc.constantFrom(null, "x", "z"),
      split: fc.constantFrom(null, "test"),
      length: fc.constant(10),
      flaw: fc.constantFrom("duplicate", "leak"),
    },
    { requiredKeys: [] },
  );
  const plain = (text) => text.toLowerCase().split(/\s+/).filter(Boolean).join(" ");
  const property = fc.property(fc.array(row, { minLength: 1, maxLength: 60 }), filter, (rows, filter) => {
    const catalogue = new Catalogue(
      new TextIndex(
        rows.length,
        rows.map(({ text }) => text),
      ),
    );
    const names = [null, "x", "y"];
    catalogue.setLabels(
      Int32Array.from(rows, ({ label }) => names.indexOf(label?.toLowerCase() ?? null)),
      (label) => names[label],
    );
    rows.forEach(({ split }, at) => catalogue.setSplit(at, split));
    const passing = ({ search = "", label, split, length, flaw }) =>
      range(rows.length).filter((at) => {
        const own = rows[at];
        const copies = rows.filter(({ text }) => plain(text) !== "" && plain(text) === plain(own.text));
        const hasFlaw =
          { duplicate: copies.length > 1, leak: new Set(copies.flatMap(({ split }) => split ?? [])).size > 1 }[flaw] ??
          true;
        const isLong = own.text.length >= 10 && own.text.length < 20;
        return (
          plain(own.text).includes(plain(search)) &&
          [undefined, own.label?.toLowerCase() ?? null].includes(label) &&
          [undefined, own.split].includes(split) &&
          (!length || isLong) &&
          hasFlaw
        );
      });
    const { rows: selected, facets } = catalogue.select(filter);
    expect([...selected]).toEqual(passing(filter));
    for (const [split, count] of facets.splits) expect(count).toBe(passing({ ...filter, split }).length);
    const sorted = (by, keyOf) =>
      [...catalogue.sorted(selected, { by, descending: false }, false, [0, rows.length])].map((at) => keyOf(rows[at]));
    expect(sorted("text", ({ text }) => plain(text))).toEqual([...selected].map((at) => plain(rows[at].text)).sort());
    expect(sorted("label", ({ label }) => plain(label ?? ""))).toEqual(
      [...selected].map((at) => plain(rows[at].label ?? "")).sort(),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("any page of many rows by text is that of a whole sort, either way", () => {
  const ending = fc.string({ unit: fc.constantFrom("a", "b", "\0", "語"), maxLength: 4 });
  const texts = fc
    .sample(ending, { seed: 2, numRuns: 9000 })
    .map((text, row) => (row % 3 ? `same start${text}` : text));
  const catalogue = new Catalogue(new TextIndex(texts.length, texts));
  const { rows } = catalogue.select({});
  const whole = range(texts.length).sort((first, second) =>
    texts[first] < texts[second] ? -1 : +(texts[first] > texts[second]),
  );
  const property = fc.property(fc.nat(9050), fc.boolean(), (from, descending) => {
    const page = catalogue.sorted(rows, { by: "text", descending }, false, [from, from + 300]);
    expect([...page]).toEqual((descending ? whole.toReversed() : whole).slice(from, from + 300));
  });
  fc.assert(property, {
    seed: 1,
    examples: [
      [0, false],
      [8900, true],
      [9010, true],
    ],
  });
});

test("a search finds rows on both sides of a chunk's edge, and none across two rows", () => {
  const index = new TextIndex(
    9000,
    range(9000).map((row) => ([4095, 4096, 8999].includes(row) ? "the needle" : "hay")),
  );
  expect([...index.search("Needle").keys()].filter((row) => index.search("Needle")[row])).toEqual([4095, 4096, 8999]);
  expect(index.search("hay the").includes(1)).toBe(false);
});

test("splits share every label out alike, and keep copies together", () => {
  const labels = Int32Array.from(range(1000), (row) => (row < 900 ? 1 : row < 980 ? 2 : 3));
  const parts = stratify(
    labels,
    labels.map((_, row) => (row < 20 ? row - (row % 2) : row)),
    [70, 10, 20],
    0,
  );
  for (const [label, size] of [
    [1, 900],
    [2, 80],
    [3, 20],
  ])
    [0.7, 0.1, 0.2].forEach((share, part) =>
      expect(
        Math.abs(parts.filter((own, row) => own === part && labels[row] === label).length - share * size),
      ).toBeLessThanOrEqual(2),
    );
  expect(range(10).filter((pair) => parts[2 * pair] !== parts[2 * pair + 1])).toEqual([]);
});

test("edits are exported and undone in turn, and never reach a later reading of the file", async () => {
  const context = testContext();
  const rows = ["a", "b", "a", "c"].map((category, id) => ({ id, text: `text ${id}`, category }));
  const source = scratchFile("mine.jsonl", jsonl(rows));
  const { id } = await call("datasets.import", { source }, context);
  const edit = (edit) => call("datasets.edit", { id, edit }, context);
  const state = async () => {
    const out = join(scratch(), "out.jsonl");
    await call("datasets.export", { id, out }, context);
    const { facets } = await call("datasets.browse", { id, filter: {}, sort: IN_ORDER, page: 0 }, context);
    return [
      readJsonl(out)
        .map(({ category }) => category)
        .join(),
      facets.labels[0],
    ];
  };
  expect(await state()).toEqual(["a,b,a,c", ["a", 2]]);
  await edit({ kind: "rename", from: "a", to: "b" });
  await edit({ kind: "label", position: 3, label: "b" });
  expect(await state()).toEqual(["b,b,b,b", ["b", 4]]);
  const again = await call("datasets.import", { source }, context);
  expect((await call("datasets.show", { id: again.id }, context)).firstPage.rows[0].label).toBe("a");
  await edit({ kind: "undo" });
  expect(await state()).toEqual(["b,b,b,c", ["b", 3]]);
  for (const kind of ["undo", "undo"]) await edit({ kind });
  expect(await state()).toEqual(["a,b,a,c", ["a", 2]]);

  const out = join(scratch(), "some.jsonl");
  await call("datasets.export", { id, filter: { label: "a" }, out }, context);
  expect(readJsonl(out)).toEqual([rows[0], rows[2]]);
});

test("a column that was declined as the label is never written over", async () => {
  const context = testContext();
  const { id } = await call(
    "datasets.import",
    { source: scratchFile("a.csv", "text,label\none,mine\ntwo,too\n"), noLabels: true },
    context,
  );
  await call("datasets.edit", { id, edit: { kind: "label", position: 0, label: "new" } }, context);
  const { out } = await call("datasets.export", { id, out: join(scratch(), "out.jsonl") }, context);
  expect(readJsonl(out).map((row) => [row.label, row.credence_label])).toEqual([
    ["mine", "new"],
    ["too", null],
  ]);
});

test("runs are compared on the rows that they share, pair by pair", async () => {
  const context = testContext();
  const { validation, test: tested } = fixture("calibration.json");
  const first = referenceDataset();
  const flip = (name) =>
    jsonl(
      readJsonl(join(first, name)).map((row) => ({
        ...row,
        teacher_option_logprobs: row.options.map((_, option) => (option === row.gold_index ? 0 : -50)),
      })),
    );
  const perfect = scratch({ "validation.jsonl": flip("validation.jsonl"), "test.jsonl": flip("test.jsonl") });
  for (const folder of [first, perfect]) await call("runs.import", { folder }, context);
  const { rows, runs, pairs } = await call("runs.compare", { ids: [1, 2] }, context);
  const wrong = [...validation, ...tested].filter(
    ({ gold, logprobs }) => logprobs.indexOf(Math.max(...logprobs)) !== gold,
  ).length;
  expect([rows, runs[1].accuracy.value, pairs[0].onlyFirst, pairs[0].onlySecond]).toEqual([
    validation.length + tested.length,
    1,
    0,
    wrong,
  ]);
  for (const name of ["brier", "ece"]) {
    expect(pairs[0][name].value).toBeCloseTo(runs[0][name].value, 9);
    expect(pairs[0][name].interval[0]).toBeGreaterThan(0);
  }
  expect((await call("runs.pairedRows", { ids: [1, 2], which: "only the second right", page: 0 }, context)).total).toBe(
    wrong,
  );
});

test("a table's text stays text in CSV, Markdown and LaTeX, and a path in a command", () => {
  const table = { head: ["a_b", "50%"], rows: [["=SUM(1)", "\\input{x} | <b>"]] };
  expect(tableText(table, "csv")).toContain("'=SUM(1),");
  expect(tableText(table, "md")).toContain("\\\\input{x} \\| \\<b\\>");
  expect(tableText(table, "tex")).toContain(
    "a\\_b & 50\\% \\\\\n\\hline\n=SUM(1) & \\textbackslash{}input\\{x\\} \\textbar{} \\textless{}b\\textgreater{}",
  );
  expect(
    commandLine(
      ["worth"],
      { train: "it's $(here).csv", model: ["a", "b"], labelsPerClass: [1, 2], seed: 0, test: undefined },
      { seed: 0 },
    ),
  ).toBe("credence worth --train 'it'\\''s $(here).csv' --model a --model b --labels-per-class 1,2");
});
