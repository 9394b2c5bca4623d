import { join } from "node:path";
import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { findSource, readLabelledTexts } from "../../src-main/formats/labelled-texts.ts";
import { range } from "../../src-main/numerics/vectors.ts";
import { fixturePath, jsonl, scratch, scratchFile } from "../support/scratch.ts";

async function read(path, options = {}) {
  const rows = (await Array.fromAsync(readLabelledTexts(await findSource(path), options))).flat();
  return rows.map(({ split, text, label }) => (split ? { split, text, label } : { text, label }));
}

const ROWS = [
  { text: "the café charged me twice, and that’s the second time this month", label: "007" },
  { text: 'she said "no"\nand then she left the shop without the parcel', label: "None" },
  { text: "where is my new card; it has been a week and the post has come", label: "__proto__" },
];
const CSV = Papa.unparse(ROWS, { newline: "\n" });

describe("a file as people save it reads as the clean one does", () => {
  test.each([
    ["a.csv", "clean", CSV],
    ["a.CSV", "CRLF and a BOM", `\uFEFF${CSV.replaceAll("\n", "\r\n")}`],
    ["a.csv", "CR", CSV.replaceAll("\n", "\r")],
    ["a.csv", "semicolons", Papa.unparse(ROWS, { delimiter: ";" })],
    ["a.txt", "UTF-16 with tabs", Buffer.from(`\uFEFF${Papa.unparse(ROWS, { delimiter: "\t" })}`, "utf16le")],
    ["a.csv", "Windows-1252", Buffer.from(CSV.replace("’", "\x92"), "latin1")],
    ["a.csv", "titles and empty rows", `Tickets\nExported by,Sam\n\n${CSV}\n,\n\n`],
    ["a.csv", "an untidy header", CSV.replace("text,label", " Text , LABEL ,,")],
    ["a.jsonl", "JSON Lines", `${jsonl(ROWS)}\n`],
    ["a.json", "JSON Lines under .json", jsonl(ROWS)],
    ["a.json", "an array", JSON.stringify(ROWS, null, 2)],
    ["a.json", "a wrapped array", JSON.stringify({ data: ROWS })],
  ])("%s: %s", async (name, _, content) => {
    expect(await read(scratchFile(name, content))).toEqual(ROWS);
  });

  test("any texts survive CSV", async () => {
    const cell = fc.string({ unit: fc.constantFrom(...'ab ,;"\t\n|é😀='), minLength: 1 }).map((text) => `x${text}x`);
    const property = fc.asyncProperty(
      fc.array(fc.record({ text: cell, label: cell }), { minLength: 1 }),
      async (rows) => {
        expect(await read(scratchFile("a.csv", Papa.unparse(rows)), { encoding: "utf-8" })).toEqual(rows);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test("rows and line numbers carry across the reader's chunks", async () => {
    const rows = range(30_000).map((row) => ({ text: `née ${row},\nsecond line`, label: `l${row % 3}` }));
    const csv = Papa.unparse(rows).replace(/(?<!\r)\n/g, "\r\n");
    expect(await read(scratchFile("a.csv", csv))).toEqual(rows);
    await expect(read(scratchFile("a.csv", `${csv}\r\na,b,c`))).rejects.toThrow("line 60002");
  });
});

test("quotes in an unquoted TSV are text, and swallow no rows", async () => {
  const texts = ['"never closed', "plain", '"Great" film', 'a screen of 15"'];
  const path = scratchFile(
    "a.tsv",
    `text\tlabel\n${texts
      .map((text) => `${text}\tx\n`)
      .join("")
      .repeat(10_000)}"say ""hi"""\tx`,
  );
  expect((await read(path)).map(({ text }) => text)).toEqual([...Array(10_000).fill(texts).flat(), 'say "hi"']);
});

test("a table of one column keeps its semicolons, and a long id its digits", async () => {
  expect((await read(scratchFile("a.csv", "text\na; b\nc; d"))).map(({ text }) => text)).toEqual(["a; b", "c; d"]);
  expect((await read(scratchFile("a.jsonl", '{"text": "a", "label": 1234567890123456789}')))[0].label).toBe(
    "1234567890123456789",
  );
});

test("Parquet class labels get their names, and −1 is no label", async () => {
  expect(await read(fixturePath("class-labels.parquet"))).toEqual([
    { text: "lovely café", label: "good" },
    { text: "it broke", label: "bad" },
    { text: "not seen yet", label: null },
  ]);
});

test("a workbook with two tables needs --sheet", async () => {
  const path = fixturePath("two-sheets.xlsx");
  await expect(read(path)).rejects.toThrow(/2 sheets with a table.*--sheet.*"March", "April"/);
  expect(await read(path, { sheet: "April" })).toEqual([
    { text: "late in April", label: "delivery" },
    { text: "wrong size", label: "7" },
  ]);
});

test("columns are found by content where their names say nothing", async () => {
  const rows = range(10).map((row) => ({ nr: row, was: `ticket number ${row}`, art: row % 2 ? "a" : "b" }));
  expect((await read(scratchFile("a.csv", Papa.unparse(rows))))[1]).toEqual({ text: "ticket number 1", label: "a" });
});

test("splits come from file names, shards, or a column", async () => {
  const one = (text) => jsonl([{ text, label: "x" }]);
  const folder = scratch({
    "data/train-00000-of-00002.jsonl": one("a"),
    "data/train-00001-of-00002.jsonl": one("b"),
    "data/my_dev.jsonl": one("c"),
  });
  expect((await read(folder)).map(({ split, text }) => split + text)).toEqual(["traina", "trainb", "validationc"]);
  expect(await read(scratchFile("a.csv", "text,label,split\na,x,Dev"))).toEqual([
    { split: "validation", text: "a", label: "x" },
  ]);
  await expect(read(scratch({ "train.csv": CSV, "train.jsonl": one("a") }))).rejects.toThrow(
    "several files for the train split",
  );
  await expect(read(join(folder, "missing.csv"))).rejects.toThrow("ENOENT");
});

test.each([
  ["a.csv", "text,label\na,x\nb, with a comma,y\nc,z", /a\.csv, line 3: the row has 3 cells.*"y".*quotes/],
  ["a.csv", 'text,label\na,x\n"never closed,y\nc,z', /line 3: a quoted cell is not closed/],
  ["a.csv", "text,label,text\na,b,c", /two columns are named "text"/],
  ["a.csv", "text,category,intent\na,b,c", /could be in any of "category", "intent".*--label/],
  [
    "a.csv",
    range(8)
      .map((row) => `ticket number ${row},${"ab"[row % 2]}`)
      .join("\n"),
    /no header/,
  ],
  ["a.csv", "\n\n", /is empty/],
  ["a.jsonl", '{"text":"a","label":"x"}\n{"text":', /line 2: this is not JSON/],
  ["a.jsonl", '{"text":"a","label":["x","y"]}', /line 1: "label" must hold one text or number/],
  ["a.jsonl", `{"text":"${"a".repeat(17 << 20)}"}`, /longer than 16 MiB/],
  ["a.parquet", "nonsense", /cannot be read as Parquet/],
  ["a.pdf", "", /not a kind of table/],
])("bad input %# names its cause", async (name, content, message) => {
  await expect(read(scratchFile(name, content))).rejects.toThrow(message);
});

test("one column keeps its commas, and joined files lose only their second header", async () => {
  const texts = ["Thanks, that worked", "Hi, my card broke", "Hello, where is it"];
  expect((await read(scratchFile("a.txt", ["text", ...texts].join("\n")))).map(({ text }) => text)).toEqual(texts);
  expect(await read(scratchFile("a.csv", `\uFEFF${CSV}\n\uFEFF${CSV}`))).toEqual([...ROWS, ...ROWS]);
  await expect(
    read(scratchFile("a.txt", "where is my card\nit broke again today\nplease call me back")),
  ).rejects.toThrow("no header");
});

test("a sheet of one column is a table, so a legend beside it is not taken unasked", async () => {
  const path = join(scratch(), "a.xlsx");
  const sheets = { Tickets: [["text"], ["my card broke"]], Classes: [["label", "description"], ["card", "about cards"]] }; // prettier-ignore
  await writeWorkbook(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toFile(path);
  await expect(read(path)).rejects.toThrow("--sheet");
});
