import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import { choice, noul, score, TypeSafeClient } from "@typesafe-ai/sdk";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { softmax } from "../../src-main/numerics/softmax.ts";
import { range } from "../../src-main/numerics/vectors.ts";
import { credence, credenceJson, listening } from "../support/cli.ts";
import { jevcompatTest } from "../support/decision-server.ts";
import { mockEngine } from "../support/mock-engine.ts";
import { modelFile } from "../support/model.ts";
import { jsonl, newWorkspace, readJsonl, scratch, scratchFile } from "../support/scratch.ts";
import { checked, CLASSES, having, readCsv, TICKETS, tickets, truthOf, writeCsv } from "../support/tickets.ts";
import { writeTinyModel } from "../support/tiny-models.ts";

const KEY = "sesame";
const INSTRUCTION = "Which label fits the text best?";
const among = (names, instructions = INSTRUCTION) =>
  choice(instructions, Object.fromEntries(names.map((name) => [name, null])));
const FOUR = CLASSES.slice(0, 4);
const ofFour = tickets
  .map((row) => ({ text: row.text, label: truthOf(row) }))
  .filter(({ label }) => FOUR.includes(label));
const near = (values, gap) => values.map((each) => expect.toSatisfy((value) => Math.abs(value - each) <= gap));

async function serve(flags, { workspace = newWorkspace(), env = { CREDENCE_API_KEY: KEY } } = {}) {
  const server = await listening(["serve", "--workspace", workspace, ...flags], env);
  onTestFinished(server.stop);
  const key = server.key ?? KEY;
  const client = new TypeSafeClient({ apiKey: key, baseURL: server.url, timeout: 120_000 });
  const post = (body, signal) =>
    fetch(`${server.url}/v1/systemone`, {
      method: "POST",
      headers: { Authorization: `Bearer ${key}` },
      body: typeof body === "string" ? body : JSON.stringify(body),
      signal,
    });
  const ask = async (state, question) => (await client.systemOne({ state, questions: { question } })).answers.question;
  return { ...server, client, post, ask };
}

const TEACHER = ["--model", modelFile("F16"), "--prefill", "none"];

jevcompatTest("jevcompat finds every requirement met", async () => {
  // It asks nothing of the answers but their form, and its 255 options take a real model a minute.
  const model = writeTinyModel(scratch(), "llama", { max_position_embeddings: 16_384 });
  const { url } = await serve(["--model", model, "--quant", "F16", "--context", 16_384], {
    env: { CREDENCE_API_KEY: KEY, CREDENCE_HOME: scratch() },
  });
  const report = join(scratch(), "report.json");
  await promisify(execFile)("jevcompat", ["test", url, "--key", KEY, "--json", report]).catch(() => undefined);
  const unmet = JSON.parse(readFileSync(report, "utf8")).results.filter(({ status }) => status !== "pass");
  // These are about servers that need no key, and that refuse an unknown model.
  expect(unmet.map(({ id, status }) => `${status} ${id}`)).toEqual(["skip auth.ignored-when-off", "skip errors.shape"]);
});

test("the official client works, and our own gets the local teacher's numbers", async () => {
  const { url, client, ask } = await serve(TEACHER);
  const { answers, usage } = await client.systemOne({
    state: { document: "I was charged twice. ".repeat(60) },
    questions: {
      team: among(["billing", "__proto__"]),
      money: noul("Is it about money?"),
      anger: score("How angry?", ["calm", null]),
    },
  });
  expect(Object.keys(answers.team.probabilities)).toEqual(["billing", "__proto__"]);
  expect([answers.money.noul > 0, answers.anger.legend, usage.input_tokens > 100]).toEqual([
    true,
    { 0: "calm", 1: "level 1 of 1" },
    true,
  ]);
  // The client packs what is long, and the limit is on what it unpacks to.
  expect(await ask("x".repeat(2 << 20), among(FOUR)).catch(({ status }) => status)).toBe(413);
  expect((await client.models.list()).map(({ name }) => name)).toEqual(["smol-F16.gguf"]);
  expect(
    await ask("word ".repeat(20_000), among(range(250).map((at) => `option ${at} ${"long ".repeat(99)}`))).catch(
      ({ status }) => status,
    ),
  ).toBe(422);

  // Numbers as names would lose their order in an object, and a long text comes before the question.
  const rows = ofFour
    .slice(0, 6)
    .map(({ text }, row) => ({ text: text.repeat(row === 0 ? 15 : 1), label: String(row % 3) }));
  const table = scratchFile("rows.jsonl", jsonl(rows));
  const [served, local] = await Array.fromAsync([["--model", url], TEACHER], async (flags) => {
    const out = scratch();
    await credenceJson(["score", table, ...flags, "--orders", 2, "--out", `${out}/`, "--workspace", newWorkspace()], {
      CREDENCE_API_KEY: KEY,
    });
    return readdirSync(out).flatMap((name) => readJsonl(join(out, name)).flatMap(({ scores }) => softmax(scores)));
  });
  expect(served).toEqual(near(local, 0.01));
});

test("concurrent requests get their own answers, past the limits they are refused, and stopping finishes those in hand", async () => {
  const { url, post, ask, stop } = await serve([...TEACHER, "--queue", 16], { env: { CREDENCE_API_KEY: "" } });
  const question = (row) => among(FOUR.slice(0, 2 + (row % 3)));
  const first = ({ probabilities }) => Object.values(probabilities)[0];
  const alone = await Array.fromAsync(range(12), async (row) => first(await ask(ofFour[row].text, question(row))));
  expect((await Promise.all(range(12).map((row) => ask(ofFour[row].text, question(row))))).map(first)).toEqual(
    near(alone, 0.01),
  );

  const body = (state, count = 1) => ({
    state,
    questions: Object.fromEntries(range(count).map((id) => [id, question(id)])),
  });
  const statuses = await Array.fromAsync(
    [body("x".repeat(1 << 20)), body("x", 65), `{"state":${"[".repeat(9000)}${"]".repeat(9000)}}`],
    async (each) => (await post(each)).status,
  );
  expect([...statuses, (await fetch(`${url}/v1/models`)).status]).toEqual([413, 422, 422, 401]);

  // Each of these would take many seconds, and together they would outlast the test.
  const hangUp = new AbortController();
  const long = range(20).map((row) =>
    post(body(`${row} ${"word ".repeat(3000)}`, 64), hangUp.signal).catch(() => undefined),
  );
  expect((await Promise.any(long)).status).toBe(429);
  hangUp.abort();
  await delay(300);
  expect(first(await ask(ofFour[0].text, question(0)))).toBeCloseTo(alone[0], 1);

  const inHand = post(body("a secret text", 8));
  await delay(100);
  const { code, stderr } = await stop();
  expect([(await inHand).status, code, stderr.includes("secret")]).toEqual([200, 0, false]);
});

test("a question that a run asked gets its examples and its calibration", async () => {
  const [workspace, out] = [newWorkspace(), scratch()];
  const table = scratchFile("four.jsonl", jsonl(ofFour));
  const flags = [...TEACHER, "--workspace", workspace];
  const { groups } = await credenceJson(["build", table, "--rows", "0,75,2", "--out", out, ...flags]);
  const { temperature } = groups.find(({ type }) => type === "choice");
  const examples = scratchFile(
    "examples.jsonl",
    jsonl(FOUR.map((name) => ofFour.findLast(({ label }) => label === name))),
  );
  const few = scratchFile("few.jsonl", jsonl(FOUR.map((name) => ofFour.find(({ label }) => label === name))));
  await credenceJson([
    "score",
    few,
    "--examples",
    examples,
    "--instruction",
    "What for?",
    "--orders",
    1,
    "--out",
    `${out}/s_`,
    ...flags,
  ]);

  const [saved, bare] = [await serve(TEACHER, { workspace }), await serve(TEACHER)];
  const [calibrated, raw] = await Array.fromAsync([saved, bare], ({ ask }) =>
    ask("my card is stuck", among(FOUR.slice(1))),
  );
  const tempered = softmax(Object.values(raw.probabilities).map((each) => Math.log(each) / temperature));
  expect([Math.abs(temperature - 1) > 0.2, calibrated.x_source, calibrated.x_calibrated, raw.x_calibrated]).toEqual([
    true,
    "run:1",
    true,
    false,
  ]);
  expect(Object.values(calibrated.probabilities)).toEqual(near(tempered, 0.01));
  expect((await saved.ask("my card is stuck", among(FOUR, "Something else?"))).x_calibrated).toBe(false);

  const [{ text, scores }] = readJsonl(join(out, "s_0123.jsonl"));
  const taught = await saved.ask(text, among(FOUR.toReversed(), "What for?"));
  expect([taught.x_source, FOUR.map((name) => taught.probabilities[name])]).toEqual([
    "run:2",
    near(softmax(scores), 0.01),
  ]);
});

test("an engine can be served, and is not sent our key", async () => {
  const keys = new Set();
  const engine = await mockEngine({ intercept: (_, __, { headers }) => void keys.add(headers.authorization) });
  const { ask } = await serve(["--model", engine.url]);
  expect([(await ask("it is loan", among(["card", "loan"]))).choice, [...keys]]).toEqual(["loan", [undefined]]);
});

const withPolicy = newWorkspace();
let labelled;

beforeAll(async () => {
  const [first, second, last] = ["a.csv", "b.csv", "c.csv"].map((name) => join(scratch(), name));
  await credenceJson(["label", TICKETS, "--out", first, "--workspace", withPolicy]);
  await credenceJson([
    "label",
    writeCsv(second, checked(readCsv(first))),
    "--out",
    last,
    "--save-policy",
    "bank",
    "--workspace",
    withPolicy,
  ]);
  labelled = readCsv(last);
});

test("64 clients of a policy each get what label wrote, and no text is kept", async () => {
  const { ask, post, stop } = await serve(["--policy", "bank"], { workspace: withPolicy });
  const rows = [...having("accept", labelled), ...having("review", labelled)];
  const waiting = rows.entries();
  const answers = [];
  await Promise.all(
    range(64).map(async () => {
      for (const [at, { text }] of waiting)
        answers[at] = await ask(text, among(at % 2 ? CLASSES : CLASSES.toReversed(), "Which?"));
    }),
  );
  expect(answers.map(({ choice, probabilities, x_accepted }) => [choice, probabilities[choice], x_accepted])).toEqual(
    rows.map(({ predicted, confidence, decision }) => [
      predicted,
      expect.closeTo(Number(confidence), 4),
      decision === "accept",
    ]),
  );
  await ask("zebra crossing secret", among(CLASSES));
  expect((await post({ state: "hi", questions: { other: among(FOUR) } })).status).toBe(422);
  await stop();
  const folder = dirname(withPolicy);
  expect(readdirSync(folder).filter((name) => readFileSync(join(folder, name)).includes("zebra"))).toEqual([]);
});

test("a policy answers beside the teacher, and an unknown one is refused", async () => {
  const { client } = await serve(TEACHER, { workspace: withPolicy });
  const { answers } = await client.systemOne({
    state: "freeze my account",
    questions: { known: among(CLASSES), other: among(FOUR) },
  });
  expect([answers.known.x_source, answers.other.x_source]).toEqual(["policy:bank", "smol-F16.gguf"]);
  expect((await credence(["serve", "--policy", "nope", "--workspace", withPolicy])).code).toBe(2);
});
