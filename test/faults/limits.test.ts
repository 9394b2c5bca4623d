import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { range } from "../../src-main/numerics/vectors.ts";
import { start } from "../support/cli.ts";
import { fixturePath, jsonl, newWorkspace, scratch, scratchFile } from "../support/scratch.ts";

const nested = (depth) => `${"[".repeat(depth)}${"]".repeat(depth)}`;
const packed = (name) => gunzipSync(readFileSync(fixturePath(`${name}.gz`)));

/** With a small heap, and killed if it is slow. */
async function capped(...args) {
  const { child, ended } = start([...args, "--workspace", newWorkspace()], {
    NODE_OPTIONS: "--max-old-space-size=300",
  });
  const late = setTimeout(() => child.kill("SIGKILL"), 20_000);
  return ended.finally(() => clearTimeout(late));
}

test.each([
  ["cell.csv", () => `text,label\n"${"a".repeat(40 << 20)}",x\n`, /line 2: the row is longer than 16 MiB/],
  [
    "columns.csv",
    () => `text,label${",".repeat(200_000)}x\na,b\n`,
    /line 1: the header has 200002 cells, and the limit is 16384/,
  ],
  ["deep.jsonl", () => `{"text":"a","more":${nested(4e6)}}\n`, /line 1: the row is nested more than 200 deep/],
  ["deep.json", () => nested(8e6), /is nested more than 200 deep/],
  ["blanks.xlsx", () => packed("blanks.xlsx"), /unpacks to more than 300 MB/],
  ["far-cell.xlsx", () => packed("far-cell.xlsx"), /unpacks to more than 30,000,000 cells/],
  ["nulls.parquet", () => packed("nulls.parquet"), /unpacks to more than 50,000,000 cells.*row_group_size/],
  ["one-text.parquet", () => packed("one-text.parquet"), /unpacks to more than 1\.0 GB/],
])("%s is refused under a cap on memory and time", async (name, content, message) => {
  expect(await capped("datasets", "import", scratchFile(name, content()))).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});

test("what is just within the limits is read", async () => {
  const row = `{"text":"${"[".repeat(15 << 20)}","more":${nested(199)}}\n`;
  expect((await capped("datasets", "import", scratchFile("rows.jsonl", row))).code).toBe(0);
});

test.each([
  [300, [], /has 300 options, and the limit is 255/],
  [20, ["--orders", "all"], /720/],
])("%i options with %j are refused before a model is looked for", async (options, flags, message) => {
  const table = scratchFile(
    "rows.jsonl",
    jsonl(range(2 * options).map((row) => ({ text: `row ${row}`, label: `l${row % options}` }))),
  );
  expect(await capped("score", table, "--model", "none.gguf", "--out", `${scratch()}/`, ...flags)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});
