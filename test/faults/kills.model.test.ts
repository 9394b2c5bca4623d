import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { digestFiles } from "../../src-main/common/digest.ts";
import { createRandom } from "../../src-main/numerics/random.ts";
import { range } from "../../src-main/numerics/vectors.ts";
import { listRuns } from "../../src-main/store/runs.ts";
import { summariseScores } from "../../src-main/store/scores.ts";
import { checkHealth, withWorkspace } from "../../src-main/store/workspace.ts";
import { credenceJson, serve, start } from "../support/cli.ts";
import { MODEL_SOURCE, modelFile } from "../support/model.ts";
import { jsonl, newWorkspace, readJsonl, scratch, scratchFile } from "../support/scratch.ts";
import { CLASSES, TICKETS } from "../support/tickets.ts";

const random = createRandom("kills");
const expectHealthy = async (workspace) => expect((await withWorkspace(workspace, checkHealth)).integrity).toBe("ok");

async function secondsOf(work) {
  const started = performance.now();
  return { result: await work(), seconds: (performance.now() - started) / 1000 };
}

/** Kills the command at a random moment of the `seconds` after its start or `from`, until it was cut short `kills` times. */
async function kill(kills, seconds, args, { env, from, after } = {}) {
  for (let tries = 0; kills > 0; tries++) {
    expect(tries).toBeLessThan(100);
    const { child, ended } = start(args(), env);
    await from?.();
    await delay(1000 * seconds * random.float());
    child.kill("SIGKILL");
    const { code } = await ended;
    expect([0, null]).toContain(code);
    if (code === null) kills--;
    await after?.();
  }
}

test("after 14 kills of importing and exporting, a dataset is whole or absent, and so is its file", async () => {
  const content = jsonl(range(60_000).map((id) => ({ id, text: `text ${id}`, label: `l${id % 7}` })));
  const [file, workspace, folder] = [scratchFile("rows.jsonl", content), newWorkspace(), scratch()];
  const importing = (into) => ["datasets", "import", file, "--workspace", into];
  const { seconds } = await secondsOf(() => credenceJson(importing(newWorkspace())));
  await kill(9, 0.9 * seconds, () => importing(workspace), {
    after: async () =>
      expect([[], [60_000]]).toContainEqual(
        (await credenceJson(["datasets", "list", "--workspace", workspace])).datasets.map(({ rows }) => rows),
      ),
  });
  const { id } = await credenceJson(importing(workspace));
  let outputs = 0;
  const exporting = () => [
    "datasets",
    "export",
    id,
    "--out",
    join(folder, `${outputs++}.jsonl`),
    "--workspace",
    workspace,
  ];
  await kill(5, seconds, exporting);
  await credenceJson(exporting());
  expect(new Set(readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8") === content))).toEqual(
    new Set([true]),
  );
  await expectHealthy(workspace);
});

test("after 12 kills of scoring, every row has its own score, and saved ones were not scored again", async () => {
  const rows = range(40).map((row) => ({
    text: `${row} ${["is a cat", "is a long walk to the bank"][row % 2]}`,
    label: "ab"[row % 2],
  }));
  const table = scratchFile("rows.jsonl", jsonl(rows));
  const scoring = (out, workspace) => [
    "score",
    table,
    "--model",
    modelFile("F16"),
    "--prefill",
    "none",
    "--orders",
    1,
    "--out",
    `${out}/`,
    "--workspace",
    workspace,
  ];
  const [calm, out, workspace] = [scratch(), scratch(), newWorkspace()];
  const { seconds, result } = await secondsOf(() => credenceJson(scoring(calm, newWorkspace())));
  const saved = () =>
    withWorkspace(
      workspace,
      (opened) =>
        listRuns(opened)
          .map(({ id }) => summariseScores(opened, id).scores)
          .at(0) ?? 0,
    );
  await kill(3, 0.05, () => scoring(out, workspace), {
    from: async () => expect.poll(saved, { interval: 10, timeout: 60_000 }).toBeGreaterThan(await saved()),
  });
  await kill(9, 0.8 * (seconds - result.usage.seconds), () => scoring(out, workspace));
  const left = rows.length - (await saved());
  expect((await credenceJson(scoring(out, workspace))).usage.prompts).toBe(left);
  const [ours, theirs] = [out, calm].map((folder) =>
    readJsonl(join(folder, "01.jsonl")).flatMap(({ scores }) => scores),
  );
  expect(ours).toEqual(theirs.map((score) => expect.closeTo(score, 1)));
  await expectHealthy(workspace);
});

test("after 12 kills of reviewing, every answer that was acknowledged is there", async () => {
  const workspace = newWorkspace();
  await credenceJson(["label", TICKETS, "--check", 680, "--out", join(scratch(), "o.csv"), "--workspace", workspace]);
  const acknowledged = new Map();
  for (const round of range(12)) {
    const { url, child, stop } = await serve(workspace);
    const call = async (name, input) => {
      const headers = { Authorization: `Bearer ${new URL(url).searchParams.get("token")}` };
      return (
        await (
          await fetch(new URL(`/api/${name}`, url), {
            method: "POST",
            headers,
            body: JSON.stringify({ id: 1, ...input }),
          })
        ).json()
      ).output;
    };
    let { row } = await call("review.next", { mode: "check" });
    call("labellings.advance", {}).catch(() => undefined);
    void delay(50 + 400 * random.float()).then(() => child.kill("SIGKILL"));
    while (row) {
      const { position, purpose } = row;
      const turn = await call("review.answer", { mode: "check", position, purpose, label: CLASSES[round] }).catch(
        () => undefined,
      );
      if (turn) acknowledged.set(position, CLASSES[round]);
      row = turn?.row;
      await delay(5);
    }
    await stop();
  }
  const saved = new Map(
    (await credenceJson(["labellings", "labels", 1, "--workspace", workspace])).labels.map(({ id, label }) => [
      Number(id.split("-")[1]) - 1,
      label,
    ]),
  );
  expect(acknowledged.size).toBeGreaterThan(12);
  expect([...acknowledged].filter(([position, label]) => saved.get(position) !== label)).toEqual([]);
  expect(
    (await credenceJson(["labellings", "export", 1, "--out", join(scratch(), "o.csv"), "--workspace", workspace]))
      .given,
  ).toBeGreaterThanOrEqual(140 + acknowledged.size);
  await expectHealthy(workspace);
});

test("after 12 kills of converting, no half model is listed, and the last try gives the right bytes", async () => {
  const env = { CREDENCE_HOME: scratch() };
  const pull = ["models", "pull", MODEL_SOURCE];
  const { seconds, result } = await secondsOf(() => credenceJson(pull, { CREDENCE_HOME: scratch() }));
  const right = await digestFiles([result.path]);
  let rounds = 0;
  const after = async () => {
    for (const { path } of (await credenceJson(["models", "list"], env)).models)
      expect(await digestFiles([path])).toBe(right);
    // All but the last are spared the wait for the dead one's lock to lapse.
    const locks = readdirSync(env.CREDENCE_HOME, { recursive: true }).filter((name) => name.endsWith(".lock"));
    if (++rounds < 12) for (const name of locks) rmSync(join(env.CREDENCE_HOME, name), { recursive: true });
  };
  await kill(12, 0.7 * seconds, () => pull, { env, after });
  expect(await digestFiles([(await credenceJson(pull, env)).path])).toBe(right);
});
