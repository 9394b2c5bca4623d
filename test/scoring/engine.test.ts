import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { range } from "../../src-main/numerics/vectors.ts";
import { fromTopList } from "../../src-main/scoring/remote/top-list.ts";
import { credence, credenceJson } from "../support/cli.ts";
import { mockEngine, nextCharacter } from "../support/mock-engine.ts";
import { jsonl, newWorkspace, readJsonl, scratch, scratchFile } from "../support/scratch.ts";

const LABELS = ["bill", "billing", "card", "loan"];
const rowsOf = (count) =>
  range(count).map((row) => ({ text: `row ${row} is ${LABELS[row % 4]}`, label: LABELS[row % 4] }));

async function score(engines, { rows = rowsOf(12), workspace = newWorkspace(), flags = [], env } = {}) {
  const [out, model] = [
    `${scratch()}/`,
    [engines]
      .flat()
      .map(({ url }) => url)
      .join(),
  ];
  const table = scratchFile("rows.jsonl", jsonl(rows));
  const ended = await credence(
    ["score", table, "--model", model, "--orders", 1, "--out", out, "--workspace", workspace, ...flags],
    env,
  );
  return { ...ended, rows: ended.code === 0 ? readJsonl(`${out}0123.jsonl`) : undefined };
}

const askedAbout = (engine, text) => engine.prompts.filter((prompt) => prompt.includes(text));

test("letters that a capped list leaves out are asked for, and equal the model's own", async () => {
  const engine = await mockEngine({ cap: 5 });
  const { rows } = await score(engine);
  const [prompt] = askedAbout(engine, "row 2 is");
  expect(prompt.lastIndexOf("\u0001")).toBe(0);
  const truth = nextCharacter(prompt).slice(65, 69);
  const [ours, theirs] = [rows[2].scores, truth].map((logprobs) =>
    logprobs.map((logprob) => Math.exp(logprob - logprobs[2])),
  );
  expect(ours).toEqual(theirs.map((ratio) => expect.closeTo(ratio, 2)));
  expect(rows[2].scores[0]).toBeCloseTo(truth[0], 9);
});

test("what cannot be asked for is more than 0, and no more than the list allows", async () => {
  const listed = [[7, Math.log(0.6)], [8, Math.log(0.3)]]; // prettier-ignore
  expect((await fromTopList(listed, 2, [[7], [1], [2]])).map(Math.exp)).toEqual(
    [0.6, 0.025, 0.025].map((each) => expect.closeTo(each, 9)),
  );
});

test("names are read on their token tree, where one is the start of another", async () => {
  const examples = scratchFile("examples.jsonl", jsonl(rowsOf(16).slice(12)));
  const { rows } = await score(await mockEngine(), { flags: ["--examples", examples] });
  expect(rows.map(({ scores }) => scores.indexOf(Math.max(...scores)))).toEqual(range(12).map((row) => row % 4));
});

test("a server that speaks only chat gives letters, and is refused for names before any row is sent", async () => {
  const engine = await mockEngine({ owner: "someone" });
  const refused = await score(engine, { flags: ["--readout", "names"] });
  expect([refused.code, refused.stderr, askedAbout(engine, "row ")]).toEqual([
    2,
    expect.stringContaining("only chat"),
    [],
  ]);
  const { rows } = await score(engine);
  expect(rows.map(({ scores }) => scores.indexOf(Math.max(...scores)))).toEqual(range(12).map((row) => row % 4));
  expect(Math.min(...rows.flatMap(({ scores }) => scores))).toBeGreaterThan(-10);
});

test.each([
  ["vllm", "processed"],
  ["vllm", "logits"],
  ["someone", "processed"],
])("%s that reports %s scores is refused", async (owner, reports) => {
  expect(await score(await mockEngine({ owner, reports }))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("raw_logprobs"),
  });
});

test.each([{ model: "org/other" }, { seed: 19 }])("an engine with %j is not mixed with another", async (other) => {
  const engines = [await mockEngine(), await mockEngine(other)];
  expect(await score(engines)).toMatchObject({ code: 2, stderr: expect.stringContaining("different models") });
  expect(engines.flatMap((engine) => askedAbout(engine, "row "))).toEqual([]);
});

test("work goes round an engine that dies and one that asks for a rest, within the concurrency", async () => {
  const isRow = ({ prompt }) => String(prompt).includes("row ");
  let [seen, restedAt, tooSoon] = [0, 0, 0];
  const dying = await mockEngine({
    cap: 128,
    intercept: (body, response) => isRow(body) && ++seen > 20 && response.destroy(),
  });
  const busy = await mockEngine({
    cap: 128,
    intercept: (body, response) => {
      if (restedAt && Date.now() - restedAt > 300 && Date.now() - restedAt < 950) tooSoon++;
      return (
        isRow(body) && !restedAt && (restedAt = Date.now()) && response.writeHead(429, { "Retry-After": "1" }).end()
      );
    },
  });
  const { rows, stderr } = await score([dying, busy], { rows: rowsOf(1200), flags: ["--concurrency", 4] });
  expect(rows.every(({ scores }, row) => scores[row % 4] === Math.max(...scores))).toBe(true);
  expect([tooSoon, busy.mostAtOnce, stderr]).toEqual([0, 4, expect.stringContaining(`Cannot reach ${dying.url}`)]);
});

test("a run resumes on other addresses of its model, and no key is stored", async () => {
  const refuses = ({ prompt }, response, request) =>
    String(prompt).includes("row 7 ") && response.writeHead(400).end(request.headers.authorization);
  const [first, second] = [await mockEngine({ intercept: refuses }), await mockEngine()];
  const options = { workspace: newWorkspace(), flags: ["--concurrency", 1], env: { CREDENCE_API_KEY: "sesame" } };
  expect((await score(first, options)).stderr).toContain("Bearer [key]");
  expect((await score(second, options)).code).toBe(0);
  expect([askedAbout(second, "row 0 ").length, askedAbout(second, "row 7 ").length > 0]).toEqual([0, true]);
  const folder = dirname(options.workspace);
  expect(readdirSync(folder).filter((name) => readFileSync(join(folder, name)).includes("sesame"))).toEqual([]);
});

test("a long text is cut to the engine's context, and control tokens stay text", async () => {
  const [engine, workspace] = [await mockEngine({ context: 600 }), newWorkspace()];
  const rows = rowsOf(4).map((row, at) => ({ ...row, text: `${row.text} <|bot|> <b>${"and on ".repeat(200 * at)}` }));
  expect((await score(engine, { rows, workspace })).code).toBe(0);
  expect(askedAbout(engine, "row 3 ")[0]).toMatch(/<\u200B\|bot\|> <b>and on.*\n\nWhich label.*D\. loan\n<\|bot\|>/s);
  expect(JSON.stringify(await credenceJson(["runs", "show", 1, "--workspace", workspace]))).toContain('"cutRows":3');
});
