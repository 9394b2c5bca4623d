import { text as textOf } from "node:stream/consumers";
import { range, sum } from "../../src-main/numerics/vectors.ts";
import { listen } from "./mock-hub.ts";

const BOS = 1;
const encode = (text) => [...text].map((character) => character.codePointAt(0));
const decode = (tokens) => String.fromCodePoint(...tokens);
const chat = (messages) =>
  `${decode([BOS])}${messages.map(({ role, content }) => `<|${role}|>${content}\n`).join("")}<|bot|>`;

/** One token a character. It favours the letter, or the next character, of the option that the text names. */
export function nextCharacter(prompt, seed = 0) {
  const named = /is (\w+)(?![^]*Text: )/.exec(prompt)?.[1];
  const begun = /\nLabel:([^\n]*)$/.exec(prompt)?.[1];
  const wanted =
    begun === undefined ? new RegExp(`\n(\\w)\\. ${named}(\n|$)`).exec(prompt)?.[1] : ` ${named}\n`[begun.length];
  const weights = range(128).map((code) => (decode([code]) === wanted ? 4 : 1 / (1 + ((code * 37 + seed) % 128))));
  return weights.map((weight) => Math.log(weight / sum(weights)));
}

/** Speaks as vLLM's source does, or only chat. `reports` is its `--logprobs-mode`; `intercept` may answer itself. */
export async function mockEngine({
  owner = "vllm",
  model = "org/tiny",
  cap = 20,
  context = 4096,
  reports = "raw",
  seed,
  intercept,
} = {}) {
  const engine = { prompts: [], mostAtOnce: 0 };
  const next = (tokens, top, { temperature, logit_bias = {} }) => {
    if (top > cap || tokens.length >= context) return undefined;
    engine.prompts.push(decode(tokens));
    const raw = nextCharacter(decode(tokens), seed);
    const steered = raw.map((logprob, token) => (logprob + (logit_bias[token] ?? 0)) / temperature);
    const total = Math.log(sum(steered.map(Math.exp)));
    const reported = {
      raw,
      logits: raw.map((logprob) => logprob + 9),
      processed: steered.map((logit) => logit - total),
    }[reports];
    const ranked = (scores) => range(128).sort((first, second) => scores[second] - scores[first]);
    return [ranked(steered)[0], ...ranked(reported).slice(0, top)].map((token) => ({
      token,
      logprob: reported[token],
    }));
  };
  const routes = {
    "/v1/models": () => ({ data: [{ id: model, owned_by: owner, max_model_len: context }] }),
    "/v1/chat/completions": (body) => {
      const listed = next(encode(chat(body.messages)), body.top_logprobs, body)?.map(({ token, logprob }) => ({
        token: decode([token]),
        logprob,
      }));
      return (
        listed && { model, choices: [{ logprobs: { content: [{ ...listed[0], top_logprobs: listed.slice(1) }] } }] }
      );
    },
    ...(owner === "vllm" && {
      "/tokenize": ({ messages, prompt, add_special_tokens = true }) => ({
        tokens: messages ? encode(chat(messages)) : [...(add_special_tokens ? [BOS] : []), ...encode(prompt)],
      }),
      "/detokenize": ({ tokens }) => ({ prompt: decode(tokens) }),
      "/v1/completions": ({ prompt, logprobs, ...sampling }) => {
        const tokens = typeof prompt === "string" ? [BOS, ...encode(prompt)] : prompt;
        const listed = next(tokens, logprobs, sampling);
        const top = listed && Object.fromEntries(listed.map(({ token, logprob }) => [`token_id:${token}`, logprob]));
        return (
          top && { model, choices: [{ logprobs: { top_logprobs: [top] } }], usage: { prompt_tokens: tokens.length } }
        );
      },
    }),
  };
  let open = 0;
  engine.url = await listen(async (request, response) => {
    const body = JSON.parse((await textOf(request)) || "{}");
    if (intercept?.(body, response, request)) return;
    if (!routes[request.url]) return response.writeHead(404).end();
    if (request.url.endsWith("completions")) {
      engine.mostAtOnce = Math.max(engine.mostAtOnce, ++open);
      await new Promise((resolve) => setTimeout(resolve, 2));
      open--;
    }
    const reply = routes[request.url](body);
    response.writeHead(reply ? 200 : 400).end(JSON.stringify(reply ?? { message: "over a limit" }));
  });
  return engine;
}
