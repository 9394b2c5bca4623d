import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { describe, expect, test, vi } from "vitest";
import { sampleFolder } from "../../src-main/common/paths.ts";
import { softmax } from "../../src-main/numerics/softmax.ts";
import { range, sum } from "../../src-main/numerics/vectors.ts";
import { credence, credenceJson, start } from "../support/cli.ts";
import { modelFile } from "../support/model.ts";
import { jsonl, newWorkspace, readJsonl, scratch, scratchFile } from "../support/scratch.ts";

const CLINC = join(sampleFolder, "clinc150");
const SPLITS = ["train", "validation", "test"];

function setUp(source, rows, ...flags) {
  const [workspace, out] = [newWorkspace(), join(scratch(), "dataset")];
  const args = [
    "build",
    source,
    "--model",
    modelFile(),
    "--rows",
    rows,
    "--out",
    out,
    "--workspace",
    workspace,
    ...flags,
  ];
  return { workspace, out, args, rows: () => SPLITS.flatMap((split) => readJsonl(join(out, `${split}.jsonl`))) };
}

function savedScores(workspace) {
  const database = new Sqlite(workspace, { fileMustExist: true });
  try {
    return database.prepare("SELECT position, logprobs FROM scores").all();
  } finally {
    database.close();
  }
}

const untilScoring = (workspace) =>
  vi.waitFor(() => expect(savedScores(workspace).length).toBeGreaterThan(3), { timeout: 120_000, interval: 50 });

describe("a build of the sample", { concurrent: false }, () => {
  const { workspace, out, args, rows } = setUp(CLINC, "5,50,60");
  let result;

  test("writes every field of the card, consistently", async () => {
    result = await credenceJson(args);
    const gold = new Map(
      SPLITS.flatMap((split) => readJsonl(join(CLINC, `${split}.jsonl`))).map(({ text, label }) => [
        text,
        label.replaceAll("_", " "),
      ]),
    );
    expect(SPLITS.map((split) => result.splits[split].rows + result.splits[split].dropped)).toEqual([5, 50, 60]);
    expect(new Set(rows().map(({ type }) => type))).toEqual(new Set(["choice", "noul"]));
    for (const row of rows()) {
      const { temperature, shift } = result.groups.find(({ type }) => type === row.type);
      const logprobs = row.teacher_option_logprobs;
      expect(row).toMatchObject({
        source: "clinc150",
        gold: row.options[row.gold_index],
        teacher_temperature: temperature,
        teacher_shift: shift,
      });
      expect(row.type === "choice" ? row.gold : row.instructions.includes(`"${gold.get(row.state)}"`)).toBe(
        row.type === "choice" ? gold.get(row.state) : row.gold === "true",
      );
      expect(row.teacher_probs).toEqual(
        softmax(logprobs.map((value, option) => value / temperature + option * shift)).map((p) =>
          expect.closeTo(p, 10),
        ),
      );
      expect(row.teacher_letter_mass).toBeCloseTo(sum(logprobs.map(Math.exp)), 10);
      expect(row.display_perm.toSorted()).toEqual(range(row.options.length));
    }
    expect(readFileSync(join(out, "test.jsonl"), "utf8")).toContain('"teacher_shift":0.0,');
  });

  test("says that the 135M model is at chance and favours a letter", () => {
    const { verdicts } = result.groups.find(({ type }) => type === "choice");
    expect(verdicts.map(({ kind }) => kind)).toEqual(expect.arrayContaining(["chance", "letter-collapse"]));
  });

  test("has a card with the credit, the backend and the exact prompt, and no local path", async () => {
    const card = readFileSync(join(out, "README.md"), "utf8");
    const run = await credenceJson(["runs", "show", result.runId, "--workspace", workspace]);
    for (const part of [
      "| clinc150 | CC-BY-3.0 | CLINC150, Larson et al. 2019 |",
      run.backends[0],
      run.provenance.prompt.template,
      "at chance",
    ])
      expect(card).toContain(part);
    expect(card).not.toContain(modelFile());
  });

  test("is what calibrate finds in its folder", async () => {
    expect((await credenceJson(["calibrate", out])).groups).toEqual(result.groups);
  });

  test("scores nothing the second time, and only the new rows of a larger one", async () => {
    const before = rows();
    expect((await credenceJson(args)).usage.prompts).toBe(0);
    expect(rows()).toEqual(before);
    expect((await credenceJson([...args, "--rows", "8,50,60"])).usage.prompts).toBe(3);
  });
});

test.each(["SIGKILL", "SIGINT"])(
  "after %s a build resumes, with no finished batch lost or repeated",
  async (signal) => {
    const { workspace, out, args } = setUp(CLINC, "0,20,20", "--prefill", "Answer:");
    const { child, ended } = start(args);
    await untilScoring(workspace);
    child.kill(signal);
    await ended;
    const saved = savedScores(workspace);
    expect(saved.length).toBeLessThan(40);
    expect(existsSync(out)).toBe(false);
    const { jobs } = await credenceJson(["jobs", "list", "--workspace", workspace]);
    expect(jobs).toMatchObject([{ state: signal === "SIGKILL" ? "interrupted" : "cancelled" }]);
    expect((await credenceJson(args)).usage.prompts).toBe(40 - saved.length);
    expect(savedScores(workspace)).toEqual(expect.arrayContaining(saved));
  },
);

test("of two processes with one job, one scores and the other waits for it", async () => {
  const { args } = setUp(CLINC, "0,8,8", "--prefill", "none");
  const results = await Promise.all([credenceJson(args), credenceJson([...args, "--out", scratch()])]);
  expect(results.map(({ usage }) => usage.prompts).sort()).toEqual([0, 16]);
});

test("another process can cancel a build", async () => {
  const { workspace, args } = setUp(CLINC, "150,150,150", "--prefill", "none");
  const { ended } = start(args);
  await untilScoring(workspace);
  await credenceJson(["jobs", "cancel", 1, "--workspace", workspace]);
  expect(await ended).toMatchObject({ code: 1, stderr: expect.stringContaining("Stopped") });
});

test("one untidy table: its own splits, descriptions, a cut text and awkward labels", async () => {
  const labels = ["__proto__", "10", "Two  Words", "two_words "];
  const table = [
    ...range(11).map((row) => ({ text: `text ${row}`, label: labels[row % 4] })),
    { text: "long ".repeat(3000), label: "10" },
    { text: "no label" },
  ];
  const descriptions = scratchFile("d.json", '{"__proto__": "a prototype", "TWO WORDS": "a pair"}');
  const { args, rows } = setUp(
    scratchFile("mine.jsonl", jsonl(table)),
    "8,8,8",
    "--context",
    128,
    "--descriptions",
    descriptions,
    "--prefill",
    "Answer:",
  );
  const { stdout, stderr } = await credence(args);
  expect(stderr).toMatch(/left out 1 row with no text or no label.*gives 4 train, 4 validation, 4 test/s);
  expect(stdout).toContain("cut 1 text to fit");
  expect(new Set(rows().map(({ state }) => state)).size).toBe(12);
  expect(rows().find(({ state }) => state.startsWith("long")).state.length).toBeLessThan(500);
  const { options, option_descriptions } = rows().find(({ type }) => type === "choice");
  expect(options.map((option, index) => `${option}=${option_descriptions[index]}`).sort()).toEqual([
    "10=",
    "Two Words=a pair",
    "proto=a prototype",
  ]);
});

test("rows with little letter mass are dropped, and a dataset of none is refused", async () => {
  const { args, out } = setUp(CLINC, "0,2,2", "--prefill", "The capital of France is");
  expect(await credence(args)).toMatchObject({ code: 2, stderr: expect.stringContaining("Every row was dropped") });
  expect(existsSync(out)).toBe(false);
});
