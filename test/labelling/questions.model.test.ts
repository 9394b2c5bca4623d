import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listening } from "../support/cli.ts";
import { mockDecisionModel } from "../support/decision-server.ts";
import { desk } from "../support/desk.ts";
import { readJsonl, scratch } from "../support/scratch.ts";
import { checked, tickets, truthOf } from "../support/tickets.ts";

const some = tickets.slice(0, 300);
const about = (topic, rows = some) =>
  rows.map(({ text }) => ({ text, label: truthOf({ text }).includes(topic) ? "yes" : "no" }));
const byClass = (rows) => rows.map(({ text }) => ({ text, label: truthOf({ text }) }));

async function served(workspace) {
  const server = await listening(
    [
      "serve",
      "--workspace",
      workspace,
      ...["bill", "balance", "february", "january"].flatMap((name) => ["--policy", name]),
    ],
    { CREDENCE_API_KEY: "sesame" },
  );
  onTestFinished(server.stop);
  return async (id, options, instructions) => {
    const criteria = Object.fromEntries(options.map((option) => [option, null]));
    const response = await fetch(`${server.url}/v1/systemone`, {
      method: "POST",
      headers: { Authorization: "Bearer sesame" },
      body: JSON.stringify({
        state: "when is my bill due",
        questions: { [id]: { type: "choice", instructions, criteria } },
      }),
    });
    return response.ok ? (await response.json()).answers[id] : response.text();
  };
}

test("a served policy answers its own question, and no other with the same classes", async () => {
  const { label, workspace } = desk();
  await label(about("bill"), "--question", "is-bill", "--instruction", "Is it a bill?", "--save-policy", "bill");
  await label(about("balance"), "--question", "is-balance", "--instruction", "A balance?", "--save-policy", "balance");
  await label(byClass(some), "--save-policy", "january");
  const { classes } = await label(byClass(tickets.slice(300, 600)), "--save-policy", "february");
  const ask = await served(workspace);
  const YES_NO = ["yes", "no"];
  expect(await ask("q", YES_NO, "Is it a bill?")).toMatchObject({ x_source: "policy:bill", choice: "yes" });
  expect(await ask("q", YES_NO, "A balance?")).toMatchObject({ x_source: "policy:balance", choice: "no" });
  expect(await ask("is-balance", YES_NO, "In other words")).toMatchObject({ x_source: "policy:balance" });
  expect(await ask("q", YES_NO, "Is it rude?")).toContain("answers only its own question");
  expect(await ask("q", YES_NO)).toContain("for different questions");
  expect(await ask("q", classes, "Which?")).toMatchObject({ x_source: "policy:february" });
});

test("runs pair by their rows and their question, and any of them can be abstained on", async () => {
  const { json, run, fileOf } = desk();
  const [{ url }, other] = [await mockDecisionModel(), await mockDecisionModel()];
  const score = async (file, model, ...flags) =>
    (await json("score", file, "--model", model, "--orders", 1, "--out", `${scratch()}/`, ...flags)).runId;
  const both = fileOf(about("bill").map((row, at) => ({ ...row, balance: about("balance")[at].label })));
  const [bill, billAgain] = [await score(both, url), await score(both, other.url)];
  expect((await json("runs", "compare", bill, billAgain)).rows).toBe(300);
  const balance = await score(both, url, "--label", "balance");
  expect((await run("runs", "compare", bill, balance)).stderr).toContain(
    "no labelled row in common under one question",
  );

  const out = join(scratch(), "built");
  const built = await json("build", fileOf(byClass(some)), "--model", url, "--rows", "10,50,50", "--out", out);
  const [imported] = (await json("runs", "import", out)).runs;
  expect((await json("runs", "compare", built.runId, imported.id)).rows).toBe(110);
  const declined = await json("abstain", "--estimation-run", built.runId, "--application-run", imported.id);
  const right = ["train", "validation", "test"]
    .flatMap((split) => readJsonl(join(out, `${split}.jsonl`)))
    .filter(({ teacher_option_logprobs: logprobs, gold_index }) => logprobs[gold_index] === Math.max(...logprobs));
  expect(declined.raw_accs[0]).toBeCloseTo(right.length / 110, 9);
});

test("a labelled file is scored under a question about something else, with no right answers", async () => {
  const { json, label, fileOf } = desk();
  await label(about("bill", tickets.slice(300, 600)), "--question", "is-bill");
  const [{ url }, folder] = [await mockDecisionModel(), scratch()];
  const file = fileOf(byClass(some));
  const scored = await json(
    "score",
    file,
    "--question",
    "is-bill",
    "--model",
    url,
    "--orders",
    1,
    "--out",
    `${folder}/`,
  );
  const rows = readJsonl(join(folder, "01.jsonl"));
  expect([scored.rows, rows.length, rows.filter((row) => row.label !== null)]).toEqual([300, 300, []]);
});

test("a filter chooses the rows to score, and leaves the classes as they are", async () => {
  const { json, fileOf } = desk();
  const [{ url }, folder] = [await mockDecisionModel(), scratch()];
  await json("datasets", "import", fileOf(about("bill")));
  await json("score", 'dataset:1:{"label":"yes"}', "--model", url, "--orders", 1, "--out", `${folder}/`);
  expect(readJsonl(join(folder, "01.jsonl")).map(({ option_names, label }) => [option_names, label])).toEqual(
    about("bill").flatMap(({ label }) => (label === "yes" ? [[["no", "yes"], 1]] : [])),
  );
});

test("a dataset's own labels answer the question that it is first labelled under, if its classes say so", async () => {
  const { json, label, fileOf } = desk();
  for (const rows of [some, about("bill")]) await json("datasets", "import", fileOf(rows));
  expect(await label("dataset:1", "--question", "intents")).toMatchObject({ given: 140, labelColumn: "label" });
  expect((await label("dataset:2", "--question", "is-rude", "--options", "yes,no")).given).toBe(0);
});

test("answers to a second question that are written in the first's column are refused, not passed over", async () => {
  const { label, refusal } = desk();
  await label(some);
  const { table, labelColumn } = await label("dataset:1", "--question", "domain", "--options", "cards,bills");
  expect(labelColumn).toBe("credence_label");
  expect(await refusal(checked(table, () => "cards"))).toContain('in "label". Move the labels to "credence_label"');
});

test("a removed question can be restored, with its labels", async () => {
  const { json, label, refusal } = desk();
  await label(some, "--question", "intents");
  await json("questions", "remove", "intents");
  const next = tickets.slice(300, 400);
  expect(await refusal(next, "--question", "intents")).toContain("questions restore");
  await json("questions", "restore", "intents");
  expect((await label(next, "--question", "intents")).trainingLabels).toBe(140);
});
