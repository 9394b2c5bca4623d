import { z } from "zod";
import { InputError } from "../../common/errors.ts";
import { quoteAll } from "../../../src-shared/wording.ts";
import { describeIssue } from "../../formats/checked-json.ts";
import { chatFrame, chatsToFrame, frameOf, thinkingSkips, type ChatFrame } from "../chat-frame.ts";
import { LAYOUTS } from "../layouts.ts";
import type { Readout } from "../scorer.ts";
import { Refusal, type ServerPool } from "./pool.ts";

/** How one kind of engine is spoken to, and what it said of its model. */
export interface EngineDialect {
  name: "llama-server" | "vLLM" | "an OpenAI-compatible server";
  model: string;
  /** Equal for engines that serve one model. */
  facts: unknown[];
  contextSize: number;
  /** Requests at once that keep it full. */
  concurrency: number;
  frames: Record<Readout, ChatFrame>;
  thinkingSkips: string[];
  /** The body for `/tokenize`, which adds any BOS. Absent where only chat is spoken. */
  tokenizing?: (text: string) => object;
  /** With every sampling filter off. */
  completing: (prompt: string | number[], top: number) => [path: string, body: object];
}

export const tokenList = z.object({ tokens: z.array(z.int()) });

const modelList = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      owned_by: z.string().nullish(),
      root: z.string().nullish(),
      max_model_len: z.number().nullish(),
      meta: z.object({ n_params: z.number(), size: z.number() }).nullish().catch(null),
      architecture: z
        .object({ output_modalities: z.array(z.string()) })
        .nullish()
        .catch(null),
    }),
  ),
});

type Listed = z.output<typeof modelList>["data"][number];

const llamaProps = z.object({
  chat_template: z.string(),
  bos_token: z.string(),
  eos_token: z.string(),
  total_slots: z.int(),
  default_generation_settings: z.object({ n_ctx: z.int() }),
});

const NEUTRAL = { max_tokens: 1, temperature: 1, top_p: 1, presence_penalty: 0, frequency_penalty: 0 };

type Ask = <T>(schema: z.ZodType<T>, path: string, body?: object) => Promise<T>;

export function asker(pool: ServerPool, signal: AbortSignal): Ask {
  return async (schema, path, body) => {
    const checked = schema.safeParse(await pool.send(path, body && JSON.stringify(body), { signal, isLight: true }));
    if (checked.success) return checked.data;
    throw new Refusal(`The engine's answer to ${path} cannot be read (${describeIssue(checked.error)}). Update it.`);
  };
}

/** For a route that a server may not have. */
function unlessRefused(error: unknown): undefined {
  if (error instanceof Refusal && ![401, 403].includes(error.status)) return undefined;
  throw error;
}

const lastPart = (path: string) => path.replace(/[/\\]+$/, "").replace(/^.*[/\\]/, "");

/** The engine adds its own BOS to a text, so the template's must go. */
function withoutBos({ before, after }: ChatFrame, bos: string): ChatFrame {
  return { before: before.startsWith(bos) ? before.slice(bos.length) : before, after };
}

async function llamaServer(ask: Ask, { id: model, meta }: Listed): Promise<EngineDialect> {
  const props = await ask(llamaProps, `/props?model=${encodeURIComponent(model)}`);
  const tokenizing = (content: string) => ({ model, content, add_special: true });
  const addsBos = (await ask(tokenList, "/tokenize", tokenizing(""))).tokens.length > 0;
  const template = { source: props.chat_template, bos: props.bos_token, eos: props.eos_token };
  const frame = (readout: Readout) =>
    withoutBos(chatFrame(template, LAYOUTS[readout].system), addsBos ? template.bos : "");
  return {
    name: "llama-server",
    model: lastPart(model),
    facts: [meta, template],
    contextSize: props.default_generation_settings.n_ctx,
    // One more than its slots, so that none waits for us.
    concurrency: props.total_slots + 1,
    frames: { letters: frame("letters"), names: frame("names") },
    thinkingSkips: thinkingSkips(template, frame("letters")),
    tokenizing,
    completing: (prompt, logprobs) => [
      "/v1/completions",
      { ...NEUTRAL, temperature: 0, model, prompt, logprobs, post_sampling_probs: false, cache_prompt: true },
    ],
  };
}

/** Nothing, where its rendering of a chat cannot be had as text that gives the same tokens again. */
async function vllm(ask: Ask, { id: model, root, max_model_len }: Listed): Promise<EngineDialect | undefined> {
  const tokenizing = (prompt: string) => ({ model, prompt, add_special_tokens: true });
  const tokenize = async (body: object) => (await ask(tokenList, "/tokenize", body)).tokens;
  const textOf = async (tokens: number[]) =>
    (await ask(z.object({ prompt: z.string() }), "/detokenize", { model, tokens })).prompt;
  const bos = await textOf(await tokenize(tokenizing("")));
  const frame = async ({ system }: { system: string }) => {
    for (const messages of chatsToFrame(system)) {
      const chat_template_kwargs = { enable_thinking: false, date_string: "26 Jul 2024" };
      const tokens = await tokenize({ model, messages, chat_template_kwargs }).catch(unlessRefused);
      const text = tokens && (await textOf(tokens));
      const found = text && frameOf(text, system);
      if (found && (await tokenize({ model, prompt: text, add_special_tokens: false })).join() === tokens.join())
        return withoutBos(found, bos);
    }
  };
  const [letters, names] = [await frame(LAYOUTS.letters), await frame(LAYOUTS.names)];
  if (!letters || !names) return undefined;
  const unfiltered = { ...NEUTRAL, top_k: -1, min_p: 0, repetition_penalty: 1 };
  return {
    name: "vLLM",
    model: lastPart(model),
    facts: [model, lastPart(root ?? model), letters],
    contextSize: max_model_len ?? Infinity,
    concurrency: 64,
    frames: { letters, names },
    thinkingSkips: [],
    tokenizing,
    completing: (prompt, logprobs) => [
      "/v1/completions",
      { ...unfiltered, model, prompt, logprobs, return_tokens_as_token_ids: true },
    ],
  };
}

function chatOnly({ id: model, max_model_len }: Listed): EngineDialect {
  const frame = (readout: Readout) => ({ before: `${LAYOUTS[readout].system}\n\n`, after: "" });
  return {
    name: "an OpenAI-compatible server",
    model: lastPart(model),
    facts: [model],
    contextSize: max_model_len ?? Infinity,
    concurrency: 8,
    frames: { letters: frame("letters"), names: frame("names") },
    thinkingSkips: [],
    completing: (content, top_logprobs) => [
      "/v1/chat/completions",
      { ...NEUTRAL, model, messages: [{ role: "user", content }], logprobs: true, top_logprobs },
    ],
  };
}

/** The dialect of the engine at the pool's one address. A decision model has none. */
export async function findDialect(pool: ServerPool, signal: AbortSignal): Promise<EngineDialect | undefined> {
  const ask = asker(pool, signal);
  const listed = (await ask(modelList, "/v1/models").catch(unlessRefused))?.data;
  if (!listed) return undefined;
  const { name, addresses } = pool.connection;
  const model = name === undefined && listed.length === 1 ? listed[0] : listed.find(({ id }) => id === name);
  if (model?.architecture?.output_modalities.includes("decisions")) return undefined;
  if (model?.owned_by === "llamacpp") return llamaServer(ask, model);
  if (model?.owned_by === "vllm") return (await vllm(ask, model).catch(unlessRefused)) ?? chatOnly(model);
  // A decision model may list itself as OpenAI does, but it finds fault with an empty question.
  const findsFault = (error: unknown) => error instanceof Refusal && [400, 422].includes(error.status);
  if (await ask(z.unknown(), "/v1/systemone", {}).then(() => false, findsFault)) return undefined;
  if (model) return chatOnly(model);
  throw new InputError(
    `${addresses[0]} serves ${quoteAll(listed.map(({ id }) => id))}. Name one after a "#", as in ${addresses[0]}#name.`,
  );
}
