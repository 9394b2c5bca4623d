import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { range } from "../../src-main/numerics/vectors.ts";
import { credence } from "../support/cli.ts";
import { jevcompatMock, jevcompatTest, mockDecisionModel } from "../support/decision-server.ts";
import { jsonl, newWorkspace, readJsonl, scratch, scratchFile } from "../support/scratch.ts";

const LABELS = ["__proto__", "billing", "späť"];
const table = scratchFile(
  "rows.jsonl",
  jsonl(range(24).map((row) => ({ text: `row ${row} is billing`, label: LABELS[row % 3] }))),
);

async function score(url, { workspace = newWorkspace(), flags = [], env } = {}) {
  const out = `${scratch()}/`;
  const ended = await credence(
    ["score", table, "--model", url, "--orders", 1, "--out", out, "--workspace", workspace, ...flags],
    env,
  );
  return { ...ended, rows: ended.code === 0 ? readJsonl(`${out}012.jsonl`) : undefined };
}

jevcompatTest("gets the reference server's own numbers, with its key", async () => {
  const url = await jevcompatMock("--key", "sesame");
  expect(await score(url)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Put its key in CREDENCE_API_KEY"),
  });
  const { rows } = await score(`${url}/v1/#mock`, { flags: ["--key-env", "MINE"], env: { MINE: "sesame" } });
  const question = {
    type: "choice",
    instructions: "Which label fits the text best?",
    criteria: { proto: null, billing: null, späť: null },
  };
  const body = JSON.stringify({ model: "mock", state: rows[5].text, questions: { question } });
  const direct = await fetch(`${url}/v1/systemone`, {
    method: "POST",
    body,
    headers: { Authorization: "Bearer sesame" },
  });
  const { probabilities } = (await direct.json()).answers.question;
  const theirs = rows[5].option_names.map((name) => probabilities[name.replaceAll("_", "")]);
  expect(rows[5].scores.map(Math.exp)).toEqual(theirs.map((value) => expect.closeTo(value, 9)));
});

jevcompatTest.each([
  ["choice-sum", "add up to 1.2"],
  ["xssi-200", "not JSON"],
  ["nfd-keys", "no probability for"],
  ["wrong-route", "answered 404"],
])("a server with the fault %s is refused", async (fault, message) => {
  const { code, stderr } = await score(await jevcompatMock("--fault", fault));
  expect([code > 0, stderr]).toEqual([true, expect.stringContaining(message)]);
});

test("retries after a 429, a 503, a dropped connection and a time-out, within its concurrency", async () => {
  const faults = new Map([
    ["row 1 is billing", (response) => response.writeHead(429, { "Retry-After": "1" }).end()],
    ["row 2 is billing", (response) => response.writeHead(503).end()],
    ["row 3 is billing", (response) => response.destroy()],
    ["row 4 is billing", () => "never answers"],
  ]);
  const server = await mockDecisionModel((text, response) => faults.get(text)?.(response) && faults.delete(text));
  const { rows } = await score(server.url, { flags: ["--concurrency", 3, "--timeout", 1] });
  expect(rows.map(({ scores, option_names }) => scores[option_names.indexOf("billing")])).toEqual(
    Array(24).fill(Math.log(0.9)),
  );
  expect(server.texts.filter((text) => text.startsWith("row"))).toHaveLength(28);
  expect(server.mostAtOnce).toBeGreaterThan(1);
  expect(server.mostAtOnce).toBeLessThanOrEqual(4);
});

test("resumes after a refusal, and never stores the key that the server quotes", async () => {
  let refuse = true;
  const server = await mockDecisionModel(
    (text, response, request) =>
      refuse && text === "row 5 is billing" && response.writeHead(400).end(request.headers.authorization),
  );
  const options = { workspace: newWorkspace(), flags: ["--concurrency", 1], env: { CREDENCE_API_KEY: "sesame" } };
  expect((await score(server.url, options)).stderr).toContain("Bearer [key]");
  refuse = false;
  expect((await score(server.url, options)).code).toBe(0);
  expect(server.texts.filter((text) => text.startsWith("row"))).toHaveLength(25);
  const folder = dirname(options.workspace);
  expect(readdirSync(folder).filter((name) => readFileSync(join(folder, name)).includes("sesame"))).toEqual([]);
});

test("another model at the same address is asked afresh, and its zeros stay finite", async () => {
  const [server, workspace] = [await mockDecisionModel(), newWorkspace()];
  await score(server.url, { workspace });
  server.top = 1;
  expect(new Set((await score(server.url, { workspace })).rows[0].scores)).toEqual(new Set([0, Math.log(1e-6)]));
});

test("texts follow no redirect, and an address may hold no password", async () => {
  const elsewhere = await mockDecisionModel();
  const server = await mockDecisionModel((_, response) => response.writeHead(307, { Location: elsewhere.url }).end());
  expect((await score(server.url)).code).toBe(2);
  const { code, stderr } = await score(elsewhere.url.replace("//", "//me:sesame@"));
  expect([code, stderr.includes("sesame"), elsewhere.texts]).toEqual([2, false, []]);
});
