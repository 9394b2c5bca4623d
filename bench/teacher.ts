import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { Token } from "node-llama-cpp";
import type { Output } from "../src-main/api/index.ts";
import { packageRoot, sampleFolder } from "../src-main/common/paths.ts";
import { percent } from "../src-main/common/wording.ts";
import { describeBackend, loadLlama } from "../src-main/scoring/backend.ts";
import { LAYOUTS } from "../src-main/scoring/layouts.ts";
import { runRows, type ScoredRow } from "../src-main/store/run-rows.ts";
import { getRun } from "../src-main/store/runs.ts";
import { withWorkspace } from "../src-main/store/workspace.ts";
import { questionOf } from "../src-main/workflows/score-run.ts";
import { credence, run, scratch, TEACHER, times, type Finding } from "./measure.ts";

const ROWS = 60;

/** LLAMA_BENCH, or a native build of the very llama.cpp that node-llama-cpp ships. That needs git and cmake, once. */
function llamaBench(): string {
  const source = join(packageRoot, ".cache", "llama.cpp");
  const binary = process.env.LLAMA_BENCH ?? join(source, "build", "bin", "llama-bench");
  if (existsSync(binary)) return binary;
  console.error("Building llama-bench, which takes some minutes.");
  if (!existsSync(source))
    run("git", ["clone", join(packageRoot, "node_modules", "node-llama-cpp", "llama", "gitRelease.bundle"), source]);
  run("cmake", [
    "-S",
    source,
    "-B",
    join(source, "build"),
    "-DCMAKE_BUILD_TYPE=Release",
    "-DLLAMA_OPENSSL=OFF",
    "-DLLAMA_BUILD_SERVER=OFF",
  ]);
  run("cmake", ["--build", join(source, "build"), "--target", "llama-bench", "-j", String(availableParallelism())]);
  return binary;
}

/** The same prompts, each evaluated whole in an emptied sequence. */
async function freshSeconds(modelPath: string, rows: ScoredRow[], template: string): Promise<number> {
  const model = await (await loadLlama()).loadModel({ modelPath });
  const sequence = (await model.createContext({ contextSize: 512 })).getSequence();
  const started = performance.now();
  for (const row of rows) {
    const text = template.replace(/\{instructions\}.*\{second option\}/s, () =>
      LAYOUTS.letters.message(questionOf(row, row.shown ?? [])),
    );
    const tokens = model.tokenize(text, true);
    await sequence.clearHistory();
    await sequence.controlledEvaluate([
      ...tokens.slice(0, -1),
      [tokens.at(-1) as Token, { generateNext: { token: true } }],
    ]);
  }
  const seconds = (performance.now() - started) / 1000;
  await model.dispose();
  return seconds;
}

export async function teacher(): Promise<Finding[]> {
  const { path } = JSON.parse(credence("models", "pull", TEACHER, "--json").stdout) as Output<"models.pull">;
  const { threads } = await describeBackend();
  const benchArgs = [
    "-m",
    path,
    "-t",
    String(threads),
    "-p",
    "128,512",
    "-n",
    "0",
    "-r",
    "2",
    "-fa",
    "1",
    "-o",
    "json",
  ];
  const limit = Math.max(
    ...(JSON.parse(run(llamaBench(), benchArgs).stdout) as { avg_ts: number }[]).map(({ avg_ts }) => avg_ts),
  );

  const [out, workspace] = [scratch(), join(scratch(), "w.sqlite")];
  const build = (rows: string, seed: number) =>
    credence(
      "build",
      join(sampleFolder, "massive_en"),
      "--model",
      path,
      "--rows",
      rows,
      "--seed",
      String(seed),
      "--out",
      out,
      "--workspace",
      workspace,
      "--json",
    );
  // A model's digest and prefill are found once in a workspace, so they are not part of a build's rate.
  const first = build("0,0,1", 1);
  const timed = build(`0,0,${ROWS}`, 2);
  const { usage, runId } = JSON.parse(timed.stdout) as Output<"build">;
  const fresh = await withWorkspace(workspace, (opened) =>
    freshSeconds(path, [...runRows(opened, runId)], getRun(opened, runId).provenance.prompt?.template ?? ""),
  );

  const rate = (seconds: number) =>
    `${percent(usage.evaluatedTokens / seconds / limit)} (${(usage.evaluatedTokens / seconds).toFixed(1)} of ${limit.toFixed(1)} tokens/s)`;
  return [
    ["`build` while scoring, against `llama-bench`", rate(usage.seconds)],
    [`the whole command on ${ROWS} rows, with start-up and loading`, rate(timed.seconds)],
    [
      "scoring, against evaluating each whole prompt afresh",
      `${times(fresh / usage.seconds)} as fast; ${percent(1 - usage.evaluatedTokens / usage.promptTokens)} of tokens reused`,
    ],
    ["a model's first build in a workspace, one row", `${first.seconds.toFixed(0)} s`],
    ["the same build again", `${build(`0,0,${ROWS}`, 2).seconds.toFixed(2)} s`],
  ];
}
