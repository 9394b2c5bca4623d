import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { Token } from "node-llama-cpp";
import { startLlamaServer } from "../scripts/llama-server.ts";
import { packageRoot } from "../src-main/common/paths.ts";
import { logSumExp } from "../src-main/numerics/softmax.ts";
import { describeBackend, loadLlama } from "../src-main/scoring/backend.ts";
import { LAYOUTS } from "../src-main/scoring/layouts.ts";
import { letterTokens } from "../src-main/scoring/letters.ts";
import type { Question } from "../src-main/scoring/scorer.ts";
import { getRun } from "../src-main/store/runs.ts";
import { withWorkspace } from "../src-main/store/workspace.ts";
import { figure, percent } from "../src-shared/wording.ts";
import { command, run, TEACHER, timed } from "./measure.ts";

export const teacherFile = (name = TEACHER): string => command("models.pull", "models", "pull", name).output.path;

/** From LLAMA_BIN, or a native build of the very llama.cpp that node-llama-cpp ships. That needs git and cmake, once. */
async function nativeTool(name: string): Promise<string> {
  const source = join(packageRoot, ".cache", "llama.cpp");
  const binary = join(process.env.LLAMA_BIN ?? join(source, "build", "bin"), name);
  if (existsSync(binary)) return binary;
  console.error(`Building ${name}, which takes some minutes.`);
  if (!existsSync(source))
    run("git", ["clone", join(packageRoot, "node_modules", "node-llama-cpp", "llama", "gitRelease.bundle"), source]);
  const gpu = (await describeBackend()).name.toUpperCase();
  run("cmake", [
    "-S",
    source,
    "-B",
    join(source, "build"),
    "-DCMAKE_BUILD_TYPE=Release",
    "-DLLAMA_OPENSSL=OFF",
    "-DLLAMA_BUILD_UI=OFF",
    `-DGGML_${gpu}=ON`,
  ]);
  run("cmake", ["--build", join(source, "build"), "--target", name, "-j", String(availableParallelism())]);
  return binary;
}

/** Our prompt tokens a second, as a share of `llama-bench`'s at the better of two batch sizes. */
export async function againstLlamaBench(model: string, rate: number): Promise<string> {
  const flags = `-t ${(await describeBackend()).threads} -p 128,512 -n 0 -r 1 -fa 1 -o json`.split(" ");
  const results = JSON.parse(run(await nativeTool("llama-bench"), ["-m", model, ...flags]).stdout) as {
    avg_ts: number;
  }[];
  const limit = Math.max(...results.map(({ avg_ts }) => avg_ts));
  return `**${percent(rate / limit)}** (${figure(rate, 1)} of ${figure(limit, 1)} tokens/s)`;
}

/** One slot is quickest on a CPU. */
export async function withLlamaServer<T>(model: string, work: (url: string, slots: number) => Promise<T>): Promise<T> {
  const { name, threads } = await describeBackend();
  const slots = name === "cpu" ? 1 : 32;
  process.env.LLAMA_SERVER = await nativeTool("llama-server");
  const { url, kill } = await startLlamaServer(
    model,
    ...`--threads ${threads} --parallel ${slots} --ctx-size ${1024 * slots} --cache-ram 0`.split(" "),
  );
  return work(url, slots).finally(kill);
}

/** Writes questions as a run of letters did. */
export async function promptWriterOf(workspace: string, runId: number): Promise<(question: Question) => string> {
  const template = await withWorkspace(workspace, (opened) => getRun(opened, runId).provenance.prompt?.template ?? "");
  return (question) =>
    template.replace(/\{instructions\}.*\{second option\}/s, () => LAYOUTS.letters.message(question));
}

/** Each prompt evaluated whole, in an emptied sequence. Gives all the letters' logits. */
export async function readAfresh(
  modelPath: string,
  prompts: string[],
): Promise<{ seconds: number; result: number[][] }> {
  const model = await (await loadLlama()).loadModel({ modelPath, defaultContextFlashAttention: "auto" });
  const sequence = (await model.createContext({ contextSize: 512 })).getSequence();
  const letters = letterTokens(model.fileInfo.metadata.tokenizer.ggml.tokens) as Token[][];
  const read = async (prompt: string) => {
    const tokens = model.tokenize(prompt, true);
    await sequence.clearHistory();
    const last = { generateNext: { logits: { filter: { tokens: letters.flat() } } } };
    const logits = (await sequence.controlledEvaluate([...tokens.slice(0, -1), [tokens.at(-1) as Token, last]])).at(-1)
      ?.next.logits;
    return letters.map((forms) => logSumExp(forms.map((token) => logits?.get(token) ?? NaN)));
  };
  return timed(() => Array.fromAsync(prompts, read)).finally(() => model.dispose());
}
