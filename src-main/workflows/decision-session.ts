import { DEFAULTS } from "../common/defaults.ts";
import { digest } from "../common/digest.ts";
import { InputError } from "../common/errors.ts";
import type { Monitor } from "../common/progress.ts";
import { DecisionModel, type Connection } from "../scoring/decision-model.ts";
import { remember } from "../store/memos.ts";
import type { Workspace } from "../store/workspace.ts";
import type { ChosenScorer, ScorerOptions } from "./choose-scorer.ts";

/** No option is clearly right, so two models are unlikely to agree on all of them. */
const TELLING_QUESTIONS = [
  { text: "it was what I expected", options: ["praise", "complaint", "question", "news"] },
  { text: "can you move that to later", options: ["alarm", "calendar", "music", "delivery"] },
  { text: "they say it may rise again", options: ["weather", "prices", "baking", "health"] },
];

/** Batching and rounding move one model's probabilities by less than this. */
const SAME_MODEL = 0.05;

function connectionOf({ model, keyEnv, concurrency, timeout }: ScorerOptions): Connection {
  const keyVariable = keyEnv ?? DEFAULTS.keyEnv;
  const key = process.env[keyVariable]?.trim() || undefined;
  if (key && /[^\x21-\x7e]/.test(key))
    throw new InputError(`${keyVariable} holds a space or a character that no key has. Copy it again.`);
  return {
    url: model as string,
    key,
    keyVariable,
    concurrency: concurrency ?? DEFAULTS.concurrency,
    timeout: timeout ?? DEFAULTS.timeout,
  };
}

/** People serve one model after another at one address and under one name, so a model is known by its answers. */
async function fingerprintOf(workspace: Workspace, url: string, model: DecisionModel, signal: AbortSignal) {
  const now: number[] = [];
  for (const question of TELLING_QUESTIONS)
    now.push(
      ...(await model.ask(model.write({ instruction: DEFAULTS.instruction, ...question }), signal)).map(Math.exp),
    );
  for (let seen = 0; ; seen++) {
    const about = ["decision model", url, model.backend, seen];
    const known = await remember(workspace, about, () => Promise.resolve(now));
    if (known.every((probability, index) => Math.abs(probability - now[index]) < SAME_MODEL))
      return digest(about, known);
  }
}

export async function chooseDecisionModel(
  workspace: Workspace,
  options: ScorerOptions,
  monitor: Monitor,
): Promise<ChosenScorer> {
  const connection = connectionOf(options);
  const model = new DecisionModel(connection);
  const sha256 = await fingerprintOf(workspace, connection.url, model, monitor.signal);
  return {
    scorer: { model: model.backend, quant: "served", sha256 },
    identity: [sha256],
    use: (_, __, work) => work(model),
  };
}
