import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { call } from "../../src-main/api/index.ts";
import { withWorkspace } from "../../src-main/store/workspace.ts";
import { listening } from "../support/cli.ts";
import { desk, withoutIds } from "../support/desk.ts";
import { fixture, fixturePath, scratch, scratchFile, testContext } from "../support/scratch.ts";
import { accuracyOf, checked, CLASSES, having, readCsv } from "../support/tickets.ts";

// test/references/format-4.ts made these with the released program.
const released = (name) => fixturePath(join("format-4", name));
const expected = fixture("format-4/expected.json");
const upgraded = () => desk(scratchFile("old.sqlite", gunzipSync(readFileSync(released("workspace.sqlite.gz")))));

test("its labellings, study, runs and question give what they gave", async () => {
  const { json, workspace } = upgraded();
  for (const { report, nextLook, ...before } of expected.labellings) {
    const now = await json("labellings", "show", before.labellingId);
    expect(now).toMatchObject({ ...before, takesNewLabels: true });
    expect([now.report.findings[0], now.nextLook?.checkRows]).toEqual([report.findings[0], nextLook?.checkRows]);
  }
  expect((await json("runs", "list")).runs).toEqual(expected.runs);
  expect(await json("studies", "show", 1)).toEqual(expected.study);
  expect(await json("runs", "calibrate", 2)).toEqual(expected.calibration);
  expect(await json("runs", "compare", 3, 4)).toEqual(expected.comparison);
  const folder = scratch();
  await json("runs", "export", 1, "--out", `${folder}/`);
  await json("runs", "export", 2, "--out", join(folder, "built"));
  expect(["201.jsonl", "built/test.jsonl"].map((name) => readFileSync(join(folder, name), "utf8"))).toEqual([
    expected.scores,
    expected.built,
  ]);
  expect(await json("questions", "show", "Bills")).toMatchObject({
    id: 1,
    instruction: "What does the customer want?",
    options: [{}, {}, { description: "wants to pay" }],
  });
  expect(await withWorkspace(workspace, (opened) => opened.pragma("foreign_key_check"))).toEqual([]);
});

test("its dataset has its edits, and they can still be undone", async () => {
  const { json, workspace } = upgraded();
  const rows = async () => readCsv((await json("datasets", "export", 1, "--out", join(scratch(), "o.csv"))).out);
  expect((await json("datasets", "list")).datasets[0]).toMatchObject(expected.datasets[0]);
  expect(await rows()).toEqual(readCsv(released("edited.csv")));
  for (const kind of ["undo", "undo", "undo"])
    await call("datasets.edit", { id: 1, edit: { kind } }, testContext({ workspace }));
  expect(accuracyOf((await rows()).map(({ text, label }) => ({ text, predicted: label })))).toBe(1);
});

test("its certified labelling and its policy's write the same tables, and its finished file keeps its accepts", async () => {
  const { exported, label } = upgraded();
  for (const [id, name] of [
    [2, "labelled.csv"],
    [3, "by-policy.csv"],
  ])
    expect(withoutIds((await exported(id)).table)).toEqual(
      readCsv(released(name)).map((row) => ({
        ...row,
        confidence: expect.toSatisfy((own) => Math.abs(own - row.confidence) < 1e-4),
      })),
    );
  expect(await label(released("labelled.csv"), "--save-policy", "again")).toMatchObject({
    labellingId: 2,
    accepted: 360,
    looks: 1,
    notes: [expect.stringContaining("with its threshold")],
  });
});

test("the file that was out certifies when it comes back filled: whole, as answers, or to a new workspace", async () => {
  const filled = checked(readCsv(released("to-check.csv")));
  const [whole, asAnswers] = [upgraded(), upgraded()];
  const results = [
    await whole.label(filled.toReversed()),
    await asAnswers.label(released("tickets.csv"), "--answers", asAnswers.fileOf(having("check", filled))),
    await desk().label(filled, "--target", 0.85),
  ];
  for (const result of results) {
    expect(result).toMatchObject({
      labellingId: 1,
      certified: true,
      target: 0.85,
      trainingLabels: 140,
      check: 0,
      looks: 1,
    });
    expect(accuracyOf(having("accept", result.table))).toBeGreaterThanOrEqual(0.85);
  }
  expect(
    (await whole.json("labellings", "labels", 1)).labels.filter(({ source, chosen }) => !source && chosen === "check"),
  ).toHaveLength(4);
});

test("its policy's file gives the same answers, in label and when served", async () => {
  const before = having("review", readCsv(released("by-policy.csv")));
  const { label, workspace } = desk();
  const { table } = await label(
    before.map(({ text }) => ({ text })),
    "--policy",
    released("bank.policy.json"),
    "--check",
    1,
  );
  const answerOf = ({ predicted, confidence }) => [predicted, expect.closeTo(Number(confidence), 4)];
  const asked = having("review", table);
  expect(asked.map(({ predicted, confidence }) => [predicted, Number(confidence)])).toEqual(
    before.filter((_, row) => table[row].decision === "review").map(answerOf),
  );

  const { url, stop } = await listening(["serve", "--policy", released("bank.policy.json"), "--workspace", workspace], {
    CREDENCE_API_KEY: "key",
  });
  onTestFinished(stop);
  const criteria = Object.fromEntries(CLASSES.map((name) => [name, null]));
  const response = await fetch(`${url}/v1/systemone`, {
    method: "POST",
    headers: { Authorization: "Bearer key" },
    body: JSON.stringify({
      state: before[0].text,
      questions: { team: { type: "choice", instructions: "Which?", criteria } },
    }),
  });
  const { choice, probabilities } = (await response.json()).answers.team;
  expect([choice, probabilities[choice]]).toEqual(answerOf(before[0]));
});
