import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readableLabel } from "../src-main/analysis/labels.ts";
import { DEFAULTS } from "../src-main/common/defaults.ts";
import { figure } from "../src-shared/wording.ts";
import { argMax, mean } from "../src-main/numerics/vectors.ts";
import { loadLlama } from "../src-main/scoring/backend.ts";
import { LETTERS } from "../src-main/scoring/letters.ts";
import { chooseAt, criteriaOf, postJson, withClients } from "./clients.ts";
import { tableOf, twentyOptions, type Twenty } from "./inputs.ts";
import { againstLlamaBench, promptWriterOf, teacherFile, withLlamaServer } from "./llama.ts";
import {
  against,
  command,
  listening,
  newWorkspace,
  peer,
  scratch,
  TEACHER,
  TEACHER_ROWS,
  timed,
  type Finding,
} from "./measure.ts";

/** Seconds a row, once loading and the first row are done, and the accuracy on the rows that the peers get. */
interface Pace {
  seconds: number;
  accuracy: number;
}

type Row = Twenty["rows"][number];

const EXTRAPOLATED_ROWS = 10_000;

const compared = (ours: Pace, theirs: Pace) =>
  `${against(ours.seconds, theirs.seconds)}; accuracy ${figure(ours.accuracy, 2)} against ${figure(theirs.accuracy, 2)}`;

async function paceOf(
  { rows, options, examples }: Twenty,
  clients: number,
  ask: (row: Row) => Promise<number>,
): Promise<Pace> {
  await ask({ ...examples[0], text: "warm up" });
  const asked = rows.slice(0, TEACHER_ROWS);
  const { seconds, result } = await timed(() => withClients(clients, asked, ask));
  return {
    seconds: seconds / asked.length,
    accuracy: mean(asked.map(({ label }, row) => Number(options[result[row]] === label))),
  };
}

async function byDecide(twenty: Twenty, modelPath: string): Promise<Pace> {
  const model = await (await loadLlama()).loadModel({ modelPath, defaultContextFlashAttention: "auto" });
  const context = await model.createDecisionContext({ contextSize: 512 });
  const question = { type: "choice", instruction: DEFAULTS.instruction, criteria: criteriaOf(twenty.options) } as const;
  const ask = async ({ text }: Row) =>
    twenty.options.map(readableLabel).indexOf((await context.decide(text, { question })).question.choice);
  return paceOf(twenty, 1, ask).finally(() => model.dispose());
}

async function onLlamaServer(url: string, prompt: string): Promise<number> {
  type Reply = { completion_probabilities: { top_logprobs: { token: string }[] }[] };
  const reply = (await postJson(`${url}/completion`, {
    prompt,
    n_predict: 1,
    n_probs: 40,
    temperature: 0,
    cache_prompt: true,
  })) as Reply;
  return (
    reply.completion_probabilities[0].top_logprobs
      .map(({ token }) => LETTERS.indexOf(token.trim()))
      .find((letter) => letter >= 0) ?? -1
  );
}

async function served(twenty: Twenty, flags: string[]): Promise<Pace> {
  const { url, stop } = await listening("serve", ...flags);
  return paceOf(twenty, 8, ({ text }) => chooseAt(url, text, twenty.options)).finally(stop);
}

/** One question of 20 fixed options, through `score` and `serve`, against every peer. */
export async function options(): Promise<Finding[]> {
  const [twenty, model] = [await twentyOptions(), teacherFile()];
  const flags = ["--model", model, "--prefill", "Answer:"];
  const score = async (count: number, ...more: string[]) => {
    const [table, workspace] = [await tableOf(twenty.rows.slice(0, count)), newWorkspace()];
    const listed = ["--options", twenty.options.join(), "--orders", "1", "--out", `${scratch()}/`];
    return { ...command("score", "score", table, ...listed, ...workspace, ...more), workspace };
  };
  const byNames = ["--model", model, "--examples", await tableOf(twenty.examples)];
  const [few, many] = [
    await score(TEACHER_ROWS, ...byNames),
    await score(Math.min(200, TEACHER_ROWS + 80), ...byNames),
  ];
  const perRow = (many.output.usage.seconds - few.output.usage.seconds) / (many.output.rows - few.output.rows);
  const names = {
    seconds: perRow + (few.seconds - perRow * few.output.rows) / EXTRAPOLATED_ROWS,
    accuracy: few.output.accuracy ?? NaN,
  };

  const letters = await score(2, ...flags);
  const write = await promptWriterOf(letters.workspace[1], letters.output.runId);
  const promptOf = ({ text }: Row) =>
    write({ instruction: DEFAULTS.instruction, text, options: twenty.options.map(readableLabel) });
  const server = await withLlamaServer(model, (url, slots) =>
    paceOf(twenty, slots, (row) => onLlamaServer(url, promptOf(row))),
  );
  const asked = twenty.rows.slice(0, TEACHER_ROWS);
  const prompts = join(scratch(), "prompts.json");
  writeFileSync(prompts, JSON.stringify(asked.map(promptOf)));
  const { seconds, logits } = peer("letters.py", TEACHER, prompts).printed as { seconds: number; logits: number[][] };
  const right = asked.map(({ label }, row) => Number(twenty.options[argMax(logits[row].slice(0, 20))] === label));
  const decide = await byDecide(twenty, model);

  const plain = await served(twenty, [...flags, ...letters.workspace]);
  const tokens = (await score(6, ...flags)).output.usage;
  const rate =
    (tokens.evaluatedTokens - letters.output.usage.evaluatedTokens) / (tokens.seconds - letters.output.usage.seconds);
  return [
    [
      `\`score\` by names with an example each, a row, against letters on \`llama-server\` (${TEACHER_ROWS} rows)`,
      compared(names, server),
    ],
    ["against letters on transformers", compared(names, { seconds: seconds / asked.length, accuracy: mean(right) })],
    ["against `decide()`", compared(names, decide)],
    [
      `on ${many.output.rows} rows`,
      `accuracy ${figure(many.output.accuracy)}, ${figure(many.output.usage.evaluatedTokens / many.output.rows, 1)} tokens a row, ${many.megabytes} MB`,
    ],
    ["the very same prompts by letters, against `llama-server` with its cache", compared(plain, server)],
    ["their token rate, against `llama-bench`", await againstLlamaBench(model, rate)],
    ["`serve`, a request, against `decide()`", compared(plain, decide)],
    [
      "`serve`, a saved question with examples, against `decide()`",
      compared(await served(twenty, ["--model", model, ...few.workspace]), decide),
    ],
  ];
}
