import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { range } from "../../src-main/numerics/vectors.ts";
import { credence, credenceJson } from "../support/cli.ts";
import { modelFile } from "../support/model.ts";
import { largestGap } from "../support/order-files.ts";
import { fixture, jsonl, newWorkspace, readJsonl, scratch, scratchFile } from "../support/scratch.ts";

function setUp(rows, ...flags) {
  const [out, workspace] = [`${scratch()}/`, newWorkspace()];
  return {
    out,
    workspace,
    args: [
      "score",
      scratchFile("rows.jsonl", jsonl(rows)),
      "--out",
      out,
      "--model",
      modelFile("F16"),
      "--prefill",
      "Answer:",
      "--workspace",
      workspace,
      ...flags,
    ],
  };
}

const QUESTIONS = range(6).map((row) => ({
  id: row,
  question: `${"Think it over. ".repeat(20)}What is ${row} and one?`,
  options: [`${row + 1}`, "red", "dog"],
  answer: "A",
}));

test("each file holds the scores and the label as they were shown", async () => {
  const { question, logprobs } = fixture("teacher.json").find(({ prefill }) => prefill);
  // Under the order 201 these are shown as weather, alarm, music, which is what transformers was asked.
  const { out, args } = setUp([{ text: question.text, label: "alarm", mine: 7 }], "--options", "music,weather,alarm");
  await credenceJson(args);
  expect(readdirSync(out)).toEqual(["012", "021", "102", "120", "201", "210"].map((suffix) => `${suffix}.jsonl`));
  const [row] = readJsonl(`${out}201.jsonl`);
  expect(row).toMatchObject({ text: question.text, mine: 7, label: 1, label_text: "alarm" });
  expect(largestGap(row.scores, logprobs)).toBeLessThan(0.05);
});

test("a row's orders share its text, and its files and its run lead to the same abstention", async () => {
  const { out, workspace, args } = setUp(QUESTIONS);
  const { usage, orders, runId } = await credenceJson(args);
  expect(orders).toEqual(["012", "201", "120"]);
  expect(usage.evaluatedTokens / usage.promptTokens).toBeLessThan(0.4);
  expect(readJsonl(`${out}201.jsonl`)[0]).toMatchObject({
    answer: 2,
    label: 2,
    label_text: "1",
    options: ["1", "red", "dog"],
  });
  const fromFiles = await credenceJson(["abstain", "--estimation-data-path", out, "--application-data-path", out]);
  const fromRun = await credenceJson([
    "abstain",
    "--estimation-run",
    runId,
    "--application-run",
    runId,
    "--workspace",
    workspace,
  ]);
  expect(fromRun.comparison).toEqual(fromFiles.comparison);
  expect((await credenceJson(args)).usage.prompts).toBe(0);
});

test("adaptive scoring leaves out orders, which a full run then adds", async () => {
  // After this prefill the model is sure of the first letter, so every row is settled at once.
  const { out, args } = setUp(QUESTIONS, "--prefill", "A A A A A A A A A");
  expect((await credenceJson([...args, "--adaptive"])).evaluations).toBe(6);
  expect(readJsonl(`${out}answers.jsonl`)[2]).toMatchObject({ id: 2, predicted: "3", orders_used: 1 });
  expect(await credence(["gmm", "mcq", "--estimation-data-path", out])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("without --adaptive"),
  });
  expect((await credenceJson(args)).usage.prompts).toBe(12);
});

test("past ten options the suffix has dashes, and unlabelled rows get scores", async () => {
  const { out, args } = setUp(
    [{ text: "hello" }],
    "--options",
    range(11)
      .map((option) => `o${option}`)
      .join(),
    "--orders",
    2,
  );
  expect((await credenceJson(args)).accuracy).toBeNull();
  expect(readJsonl(`${out}10-0-1-2-3-4-5-6-7-8-9.jsonl`)).toMatchObject([
    { label: null, scores: Array(11).fill(expect.any(Number)) },
  ]);
  expect((await credenceJson(["gmm", "classification", "--estimation-data-path", out])).coefs).toHaveLength(11);
});
