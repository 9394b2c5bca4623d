import { DEFAULTS } from "../../common/defaults.ts";
import { digest } from "../../common/digest.ts";
import { InputError } from "../../common/errors.ts";
import type { Monitor } from "../../common/progress.ts";
import { serverAddresses } from "../../models/model-name.ts";
import { softmax } from "../../numerics/softmax.ts";
import { DecisionModel } from "../../scoring/remote/decision-model.ts";
import { findDialect, type EngineDialect } from "../../scoring/remote/dialects.ts";
import { Engine } from "../../scoring/remote/engine.ts";
import { Outage, ServerPool, type Connection } from "../../scoring/remote/pool.ts";
import type { WrittenQuestion, Scorer } from "../../scoring/scorer.ts";
import { styledScorer } from "../../scoring/styled-scorer.ts";
import { remember } from "../../store/memos.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { ChosenReader, ChosenScorer, ScorerOptions } from "./chosen.ts";

/** No option is clearly right, so two models are unlikely to agree on all of them. */
const TELLING_QUESTIONS = [
  { text: "it was what I expected", options: ["praise", "complaint", "question", "news"] },
  { text: "can you move that to later", options: ["alarm", "calendar", "music", "delivery"] },
  { text: "they say it may rise again", options: ["weather", "prices", "baking", "health"] },
].map((question) => ({ instruction: DEFAULTS.instruction, ...question }));

/** Batching and rounding move one model's probabilities by less than this. Engines also differ in their hardware. */
const SAME_MODEL = { decision: 0.05, engine: 0.1 };
/** A wrong address should be known in seconds; work under way rides out half a minute. */
const RETRIES = { atFirst: 3, later: 7 };

interface Examined {
  address: string;
  dialect: EngineDialect | undefined;
  model: string;
  cap: number;
  answers: number[];
}

function connectionOf({ model, keyEnv, concurrency, timeout, isServing }: ScorerOptions): Connection {
  const keyVariable = keyEnv ?? DEFAULTS.keyEnv;
  // While serving, the usual variable holds our own clients' key.
  const withheld = isServing && keyEnv === undefined;
  const key = (!withheld && process.env[keyVariable]?.trim()) || undefined;
  if (key && /[^\x21-\x7e]/.test(key))
    throw new InputError(`${keyVariable} holds a space or a character that no key has. Copy it again.`);
  return {
    ...serverAddresses(model as string),
    key,
    keyVariable: withheld ? "a variable that --key-env names" : keyVariable,
    concurrency: concurrency ?? DEFAULTS.concurrency,
    timeout: timeout ?? DEFAULTS.timeout,
    retries: RETRIES.atFirst,
  };
}

async function answersOf<Written extends WrittenQuestion>(
  scorer: Scorer<Written>,
  signal: AbortSignal,
): Promise<number[]> {
  const chain = await Array.fromAsync(TELLING_QUESTIONS, async (question, index) => ({
    index,
    prompt: await scorer.write(question),
  }));
  const answers = (await Array.fromAsync(scorer.read([chain], signal))).flat();
  return answers.sort(([first], [second]) => first.index - second.index).flatMap(([, logprobs]) => softmax(logprobs));
}

async function examine(connection: Connection, address: string, signal: AbortSignal): Promise<Examined> {
  const pool = new ServerPool({ ...connection, addresses: [address], concurrency: 1 });
  const dialect = await findDialect(pool, signal);
  if (!dialect) {
    const model = new DecisionModel(pool);
    const answers = await answersOf(model, signal);
    return { address, dialect, model: model.backend, cap: Infinity, answers };
  }
  const engine = await Engine.open(pool, dialect, DEFAULTS.maxContext, signal);
  const scorer = await styledScorer(engine, { readout: "letters", prefill: "" }, TELLING_QUESTIONS[0]);
  return {
    address,
    dialect,
    model: pool.withoutKey(dialect.model),
    cap: engine.cap,
    answers: await answersOf(scorer, signal),
  };
}

const factsOf = ({ dialect, model }: Examined) => (dialect ? [dialect.name, dialect.facts] : ["decision model", model]);

function agrees({ dialect, answers }: Examined, others: number[]): boolean {
  return answers.every(
    (probability, index) => Math.abs(probability - others[index]) < SAME_MODEL[dialect ? "engine" : "decision"],
  );
}

/** The addresses that answer. They must all serve one model. */
async function examineAll(connection: Connection, { signal, note }: Monitor): Promise<Examined[]> {
  const settled = await Promise.allSettled(connection.addresses.map((address) => examine(connection, address, signal)));
  const servers = settled.flatMap((outcome) => (outcome.status === "fulfilled" ? outcome.value : []));
  settled.forEach((outcome, index) => {
    if (outcome.status === "fulfilled") return;
    if (servers.length === 0 || !(outcome.reason instanceof Outage)) throw outcome.reason;
    note(`${connection.addresses[index]} does not answer, and is left out.`);
  });
  const [first] = servers;
  const other = servers.find(
    (server) => digest(factsOf(server)) !== digest(factsOf(first)) || !agrees(server, first.answers),
  );
  if (other)
    throw new InputError(
      `${first.address} (${first.model}) and ${other.address} (${other.model}) serve different models, or one model in different quantisations or engines. Give addresses of one.`,
    );
  return servers;
}

/** People serve one model after another under one name, and move them about, so a model is known by its answers. */
async function fingerprintOf(workspace: Workspace, server: Examined, { name }: Connection): Promise<string> {
  for (let seen = 0; ; seen++) {
    const about = [...factsOf(server), server.dialect ? null : [server.address, name], seen];
    const known = await remember(workspace, about, () => Promise.resolve(server.answers));
    if (agrees(server, known)) return digest(about, known);
  }
}

/** What answers at the addresses in `--model`: a decision model, or a language model on engines. */
export async function chooseServer(
  workspace: Workspace,
  options: ScorerOptions,
  monitor: Monitor,
): Promise<ChosenScorer | ChosenReader> {
  const connection = connectionOf(options);
  const servers = await examineAll(connection, monitor);
  const [{ dialect, model }] = servers;
  const scorer = { model, quant: "served", sha256: await fingerprintOf(workspace, servers[0], connection) };
  const pool = new ServerPool({
    ...connection,
    addresses: servers.map(({ address }) => address),
    concurrency: options.concurrency ?? dialect?.concurrency ?? connection.concurrency,
    retries: RETRIES.later,
  });
  const troubles = new Set<string>();
  pool.onSetback = (problem) => {
    if (troubles.size < 10 && troubles.size < troubles.add(problem).size)
      monitor.note(`${problem} Going on with the others, and trying it now and then.`);
  };
  if (!dialect)
    return {
      scorer,
      identity: [scorer.sha256],
      readout: undefined,
      use: (_, __, work) => work(new DecisionModel(pool)),
    };

  const cap = Math.min(...servers.map((server) => server.cap));
  const context = Math.min(
    options.context ?? DEFAULTS.maxContext,
    ...servers.map((server) => (server.dialect?.contextSize ?? Infinity) - 1),
  );
  return {
    scorer,
    onlyChat: dialect.tokenizing ? undefined : servers[0].address,
    open: async (_, work) => {
      const engine = await Engine.open(pool, dialect, context, monitor.signal, cap);
      const { addresses, concurrency } = pool.connection;
      monitor.note(
        `${model} on ${dialect.name}, with ${concurrency} requests at once to ${addresses.length === 1 ? "its address" : `each of ${addresses.length} addresses`} and prompts of up to ${engine.contextLimit} tokens.`,
      );
      return work(engine);
    },
  };
}
