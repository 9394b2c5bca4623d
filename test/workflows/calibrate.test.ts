import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call } from "../../src-main/api/index.ts";
import { credence, credenceJson } from "../support/cli.ts";
import { referenceDataset } from "../support/datasets.ts";
import { fixture, jsonl, readJsonl, scratch, testContext } from "../support/scratch.ts";

test("calibrate refits a folder that has only the five needed fields", async () => {
  const { groups } = await credenceJson(["calibrate", referenceDataset()]);
  for (const { source, type, fit, close } of fixture("calibration.json").groups) {
    const near = Object.fromEntries(Object.entries(close).map(([name, value]) => [name, expect.closeTo(value, 4)]));
    expect(groups).toContainEqual(expect.objectContaining({ source, type, fit, ...near }));
  }
});

test("--out writes the refitted rows with their other fields, and never over the input", async () => {
  const folder = referenceDataset({ mine: "kept" });
  const before = readFileSync(join(folder, "test.jsonl"));
  const out = join(scratch(), "refit");
  const { groups } = await call("calibrate", { folder, out }, testContext());
  const row = readJsonl(join(out, "test.jsonl")).find(({ type }) => type === "noul");
  const { temperature, shift } = groups.find(({ source, type }) => source === row.source && type === "noul");
  const [no, yes] = row.teacher_option_logprobs;
  expect(row).toMatchObject({ mine: "kept", teacher_temperature: temperature, teacher_shift: shift });
  expect(row.teacher_probs[1]).toBeCloseTo(1 / (1 + Math.exp((no - yes) / temperature - shift)), 12);
  await expect(call("calibrate", { folder, out: folder }, testContext())).rejects.toThrow("would overwrite the input");
  await expect(call("calibrate", { folder: out, out: folder }, testContext())).rejects.toThrow(
    "not written by Credence",
  );
  expect(readFileSync(join(folder, "test.jsonl"))).toEqual(before);
});

test("an imported run gives the same report, and so does its export as Parquet", async () => {
  const [folder, out, context] = [referenceDataset(), scratch(), testContext()];
  const direct = await call("calibrate", { folder }, context);
  const {
    runs: [{ id }],
  } = await call("runs.import", { folder }, context);
  expect((await call("runs.import", { folder }, context)).runs[0].id).toBe(id);
  expect((await call("runs.calibration", { id }, context)).groups).toEqual(direct.groups);
  await call("runs.export", { id, out, format: "parquet" }, context);
  expect(await call("calibrate", { folder: out }, context)).toEqual(direct);
  await call("runs.remove", { id }, context);
  expect(await call("runs.list", {}, context)).toEqual({ runs: [] });
});

test("a source's name is plain text in the card and in the terminal", async () => {
  const [folder, out] = [referenceDataset({ source: "<img src=x>|[a](b)\u001b[2J" }), scratch()];
  const { stdout } = await credence(["calibrate", folder, "--out", out]);
  expect(stdout).toContain("<img src=x>|[a](b) [2J");
  expect(readFileSync(join(out, "README.md"), "utf8")).toContain("| \\<img src=x\\>\\|\\[a\\](b)");
});

const GOOD = {
  source: "s",
  type: "noul",
  options: ["false", "true"],
  gold_index: 0,
  teacher_option_logprobs: [-1, -2],
};

test.each([
  [{ gold_index: 2 }, "gold_index must be a whole number from 0 to 1, but is 2"],
  [
    { teacher_option_logprobs: [-1, null] },
    "must be a list of 2 finite numbers, one for each option, but is [-1,null]",
  ],
  [{ options: ["true", "false"] }, 'options must be ["false", "true"]'],
  [{ type: "essay" }, 'but is "essay"'],
  [{ source: undefined }, "source must be a name, but is nothing"],
])("a row with %j exits 2 with its file and line", async (changes, message) => {
  const folder = scratch({ "validation.jsonl": jsonl([GOOD]), "test.jsonl": jsonl([GOOD, { ...GOOD, ...changes }]) });
  const { code, stdout, stderr } = await credence(["calibrate", folder, "--json"]);
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toContain("test.jsonl, line 2: ");
  expect(stderr).toContain(message);
});
