import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call } from "../../src-main/api/index.ts";
import { createRandom, shuffled } from "../../src-main/numerics/random.ts";
import { range } from "../../src-main/numerics/vectors.ts";
import { mockDecisionModel } from "../support/decision-server.ts";
import { desk } from "../support/desk.ts";
import { scratch, testContext } from "../support/scratch.ts";
import { accuracyOf, checked, CLASSES, having, readCsv, tickets, truthOf } from "../support/tickets.ts";

const some = tickets.slice(0, 700);
const START = ["--target", 0.85, "--question", "intents"];

async function certified(...flags) {
  const own = desk();
  const done = await own.label(checked((await own.label(some, ...START, ...flags)).table));
  expect(done.certified).toBe(true);
  return { ...own, done };
}

describe("the promise is about the rows that are accepted now", () => {
  test("it narrows while a few are labelled or deleted, and is withdrawn once the surest all are", async () => {
    const { label } = desk();
    const done = await label(checked((await label(tickets)).table));
    const surest = having("accept", done.table).sort((first, second) => second.confidence - first.confidence);
    const labelled = (count) => {
      const chosen = new Set(surest.slice(0, count));
      return done.table.map((row) => (chosen.has(row) ? { ...row, label: truthOf(row) } : row));
    };
    const few = await label(labelled(10).filter((row) => row !== surest[10]));
    expect(few).toMatchObject({
      accepted: surest.length - 11,
      looks: 1,
      promise: expect.stringContaining(`these ${surest.length - 11} accepted`),
    });

    const most = await label(labelled(surest.length - 200));
    expect(most).toMatchObject({ certified: false, promise: null, accepted: 0 });
    expect(most.advice.join()).toContain("The earlier promise is withdrawn");
  });

  test("130 right of 130 check rows certify the other 130", async () => {
    const [things, verbs] = [
      ["the invoice", "the fee", "my parcel", "the courier"],
      ["is wrong", "is late", "came twice"],
    ];
    const rows = range(300).map((row) => ({
      text: `${things[row % 4]} for order ${100 + row} ${verbs[row % 3]}`,
      truth: String(1 + ((row % 4) >> 1)),
    }));
    const { label } = desk();
    const first = await label(
      rows.map(({ text, truth }, row) => ({ text, label: row < 40 ? truth : "" })),
      "--check",
      130,
    );
    expect(await label(checked(first.table, (_, row) => rows[row].truth))).toMatchObject({
      certified: true,
      accepted: 130,
    });
  });

  test("a rename or a merge keeps it, and files written before still come back", async () => {
    const { done, json, exported, label } = await certified();
    await json("questions", "rename", "intents", "bill_due", "due date");
    await json("questions", "merge", "intents", "bill_balance", "balance");
    const now = (name) => ({ bill_due: "due date", bill_balance: "balance" })[name] ?? name;
    const expected = done.table.map((row) => ({ ...row, label: now(row.label), predicted: now(row.predicted) }));
    for (const result of [await exported(), await label(done.table)]) {
      expect(result).toMatchObject({ accepted: done.accepted, looks: 1, disagreements: [] });
      expect(result.table).toEqual(expected);
      expect(result.classes).toHaveLength(CLASSES.length - 1);
    }
  });

  test("a new class ends it, and only new check rows bring another", async () => {
    const { done, json, exported, label } = await certified();
    await json("questions", "add", "intents", "loans");
    expect(await json("labellings", "show", 1)).toMatchObject({
      certified: false,
      advice: expect.arrayContaining([expect.stringContaining("has ended")]),
    });
    const next = await exported();
    expect(next).toMatchObject({
      accepted: 0,
      looks: 1,
      trainingLabels: done.given,
      classes: expect.arrayContaining(["loans"]),
    });
    expect(await label(checked(next.table))).toMatchObject({ certified: true, looks: 2 });
  });
});

test("a label is corrected, made none of these, and reopened, from the command line and in the file", async () => {
  const { label, json, run, exported } = desk();
  const { table } = await label(some.slice(0, 300), "--options", CLASSES.join());
  const [first, second] = having("check", table).map(({ credence_id }) => credence_id);
  const unsure = await label(
    table.map((row) => ([first, second].includes(row.credence_id) ? { ...row, label: "?" } : row)),
  );
  expect(unsure.unsure).toBe(2);
  await json("labellings", "set", 1, 1, "None of these");
  expect(await run("labellings", "set", 1, 2, "balanse")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Was "balance" meant?'),
  });
  expect(await json("labellings", "reopen", 1, first)).toEqual({ rows: 1 });
  const edited = await exported();
  expect([edited.unsure, edited.table[0].label, edited.classes.length]).toEqual([
    1,
    "None of these",
    CLASSES.length + 1,
  ]);

  const changes = { [second]: "", [table[2].credence_id]: "pay_bill", [table[3].credence_id]: "" };
  const back = await label(edited.table.map((row) => ({ ...row, label: changes[row.credence_id] ?? row.label })));
  expect([back.unsure, back.table[2].label, back.table[3].decision, back.disagreements]).toEqual([
    0,
    "pay_bill",
    expect.not.stringMatching("given"),
    [],
  ]);
  expect((await json("labellings", "labels", 1, 3)).labels.map(({ label }) => label)).toEqual([
    truthOf(table[2]),
    "pay_bill",
  ]);
});

test("a label given in review shows in its dataset, and the file still gives its own to other jobs", async () => {
  const { workspace, json, fileOf } = desk();
  const context = testContext({ workspace });
  const file = fileOf(some.slice(0, 300));
  const { id } = await json("datasets", "import", file);
  await call("label", { file: `dataset:${id}` }, context);
  const { position, text, purpose } = (await call("review.next", { id: 1, mode: "check" }, context)).row;
  await call("review.answer", { id: 1, mode: "check", position, purpose, label: truthOf({ text }) }, context);
  const { out } = await json("datasets", "export", id, "--out", join(scratch(), "rows.csv"));
  expect(readCsv(out)).toEqual(
    some.slice(0, 300).map((row, at) => (at === position ? { ...row, label: truthOf(row) } : row)),
  );
  const rowsIn = async (train) =>
    json("worth", "--train", train, "--labels-per-class", 1, "--draws", 1).then(
      ({ trainingRows, testRows }) => trainingRows + testRows,
    );
  expect([await rowsIn(file), await rowsIn(`dataset:${id}`), (await json("datasets", "list")).datasets.length]).toEqual(
    [140, 141, 1],
  );
});

test("a policy from the review loop sees no drift in a random half of the same data, nor in as many new rows", async () => {
  const { workspace, fileOf, json } = desk();
  const context = testContext({ workspace });
  const unlabelled = shuffled(tickets, createRandom("halves")).map(({ text }) => ({ text }));
  await call("label", { file: fileOf(unlabelled.slice(0, 800)), options: CLASSES.join() }, context);
  for (let labels = 0; labels < 200;) {
    await call("labellings.advance", { id: 1, train: "train" }, context);
    for (let { row } = await call("review.next", { id: 1, mode: "train" }, context); row; labels++)
      ({ row } = await call(
        "review.answer",
        { id: 1, mode: "train", position: row.position, purpose: "train", label: truthOf(row) },
        context,
      ));
  }
  await call("labellings.advance", { id: 1, savePolicy: "loop" }, context);
  const { out } = await json("policies", "export", "loop", "--out", join(scratch(), "loop.json"));
  for (const rows of [unlabelled.slice(0, 400), unlabelled.slice(800)])
    expect((await desk().label(rows, "--policy", out)).drift).toBeNull();
});

test("sentence pairs that the classifier cannot judge are said to be at chance, with what would help", async () => {
  const random = createRandom("pairs");
  const rows = range(300).map((row) => {
    const pair = shuffled([row, row + 300], random);
    return {
      first: tickets[pair[0]].text,
      second: tickets[pair[1]].text,
      label: row < 120 ? (pair[0] < pair[1] ? "earlier" : "later") : "",
    };
  });
  const { report, ...result } = await desk().label(rows, "--text", "first,second");
  expect(result).toMatchObject({ atChance: true, calibrated: false });
  expect(report.findings.join(" ")).toMatch(/at chance.*cannot compare them.*What would help: a language model/);
  expect(report.notes.join()).not.toContain("is calibrated");
});

test("any stored run of the same texts can be calibrated, and can be what is certified", async () => {
  const server = await mockDecisionModel((text, response, _, options) => {
    if (!truthOf({ text })) return false;
    const [isSure, right] = [text.length % 10 > 0, truthOf({ text }).replaceAll("_", " ")];
    const pick = isSure ? right : options[text.length % options.length];
    const top = isSure ? 0.8 : 0.3;
    const probabilities = Object.fromEntries(
      options.map((option) => [option, option === pick ? top : (1 - top) / (options.length - 1)]),
    );
    return response.end(JSON.stringify({ model: "mock", answers: { answer: { probabilities } } }));
  });
  const { json, label, fileOf, refusal } = desk();
  const file = fileOf(some);
  const { runId } = await json("score", file, "--model", server.url, "--orders", 1, "--out", `${scratch()}/`);
  const { groups } = await json("runs", "calibrate", runId);
  expect([groups[0].n + groups[0].validationRows, groups[0].temperature < 1]).toEqual([140, true]);

  const done = await label(checked((await label(file, "--run", runId)).table));
  expect(done).toMatchObject({ certified: true, method: `run ${runId}`, datasetId: 1 });
  expect(accuracyOf(having("accept", done.table))).toBe(1);
  expect(await refusal(tickets, "--run", runId)).toContain("has no score for");
});
