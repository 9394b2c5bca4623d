import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { findLlamaServer, startLlamaServer } from "../../scripts/llama-server.ts";
import { softmax } from "../../src-main/numerics/softmax.ts";
import { credence, credenceJson, start } from "../support/cli.ts";
import { modelFile } from "../support/model.ts";
import { jsonl, newWorkspace, readJsonl, scratch, scratchFile } from "../support/scratch.ts";
import { CLASSES, tickets, truthOf } from "../support/tickets.ts";

const engineTest = test.skipIf(!findLlamaServer());
const labelled = tickets.map((row) => ({ text: row.text, label: truthOf(row) }));
const ofFour = labelled.filter(({ label }) => CLASSES.slice(0, 4).includes(label));

async function engine(quant = "F16") {
  const server = await startLlamaServer(modelFile(quant), "--threads", "1", "--parallel", "2", "--ctx-size", "2048");
  onTestFinished(server.kill);
  return server;
}

function scoring(rows, model, ...flags) {
  const [out, workspace] = [scratch(), newWorkspace()];
  const table = scratchFile("rows.jsonl", jsonl(rows));
  const args = [
    "score",
    table,
    "--model",
    model,
    "--orders",
    1,
    "--prefill",
    "none",
    "--out",
    `${out}/`,
    "--workspace",
    workspace,
    ...flags,
  ];
  return {
    args,
    workspace,
    probabilities: () => readJsonl(join(out, "0123.jsonl")).flatMap(({ scores }) => softmax(scores)),
  };
}

async function expectAgreement(remote, local) {
  await credenceJson(local.args);
  expect(remote.probabilities()).toEqual(
    local.probabilities().map((each) => expect.toSatisfy((value) => Math.abs(value - each) < 0.02)),
  );
}

engineTest("two llama-servers, one killed midway, score each row once, as the local teacher does", async () => {
  const [first, second] = [await engine(), await engine()];
  const rows = ofFour.slice(0, 12);
  const remote = scoring(rows, `${first.url},${second.url}`, "--json");
  const { ended } = start(remote.args);
  const scored = async () =>
    (await credenceJson(["jobs", "list", "--workspace", remote.workspace])).jobs[0]?.progress?.done;
  await vi.waitFor(async () => expect(await scored()).toBeGreaterThan(1), { timeout: 120_000 });
  expect(await scored()).toBeLessThan(rows.length);
  first.kill();
  const { code, stdout } = await ended;
  expect([code, JSON.parse(stdout).usage.prompts]).toEqual([0, rows.length]);
  await expectAgreement(remote, scoring(rows, modelFile("F16")));

  const examples = CLASSES.slice(0, 4).map((name) => ofFour.findLast(({ label }) => label === name));
  const flags = ["--examples", scratchFile("examples.jsonl", jsonl(examples)), "--options", CLASSES.slice(0, 4)];
  const named = scoring(rows.slice(0, 5), second.url, ...flags);
  await credenceJson(named.args);
  await expectAgreement(named, scoring(rows.slice(0, 5), modelFile("F16"), ...flags));

  const mixed = await credence(scoring(rows, `${second.url},${(await engine("Q8_0")).url}`).args);
  expect(mixed).toMatchObject({ code: 2, stderr: expect.stringContaining("different models") });
});
