import { z } from "zod";
import { describeIssue } from "../../formats/checked-json.ts";
import { logSumExp } from "../../numerics/softmax.ts";
import { sum } from "../../numerics/vectors.ts";
import { LETTERS } from "../letters.ts";
import { Refusal } from "./pool.ts";

/** What an engine says of the next token. */
export interface TopList {
  model: string;
  /** The likeliest first. */
  listed: [token: number, logprob: number][];
  promptTokens: number;
  cachedTokens: number;
}

const candidate = z.object({ id: z.int().optional(), token: z.string(), logprob: z.number().nullable() });

const completion = z.object({
  model: z.string().catch(""),
  choices: z.tuple(
    [
      z.object({
        logprobs: z.union([
          z.object({ content: z.array(candidate.extend({ top_logprobs: z.array(candidate) })).min(1) }),
          z.object({ top_logprobs: z.array(z.record(z.string().startsWith("token_id:"), z.number())).min(1) }),
        ]),
      }),
    ],
    z.unknown(),
  ),
  usage: z
    .object({
      prompt_tokens: z.number(),
      prompt_tokens_details: z.object({ cached_tokens: z.number() }).nullish().catch(null),
    })
    .nullish()
    .catch(null),
});

/** Engines write −∞ as null, −9999 or the lowest float. Nothing is read as lower than this. */
export const FLOOR = -100;

/** Where only chat is spoken there are no token numbers: a letter's is its index, and all else is −1. */
export function readTopList(reply: unknown, hasNumbers: boolean): TopList {
  const checked = completion.safeParse(reply);
  if (!checked.success)
    throw new Refusal(
      `The engine's answer holds no log-probabilities (${describeIssue(checked.error)}). Use llama-server, vLLM or another that gives them.`,
    );
  const {
    model,
    choices: [{ logprobs }],
    usage,
  } = checked.data;
  let listed: [number, number | null][];
  if ("content" in logprobs) {
    const [sampled] = logprobs.content;
    const isListed = sampled.top_logprobs.some(({ id, token }) => id === sampled.id && token === sampled.token);
    listed = [...sampled.top_logprobs, ...(hasNumbers && !isListed ? [sampled] : [])].map(
      ({ id = -1, token, logprob }) => [hasNumbers ? id : LETTERS.indexOf(token.replace(/^[Ġ▁ ]/, "")), logprob],
    );
  } else
    listed = Object.entries(logprobs.top_logprobs[0]).map(([name, logprob]) => [
      Number(name.slice("token_id:".length)),
      logprob,
    ]);
  return {
    model,
    listed: listed
      .map(([token, logprob]): [number, number] => [token, Math.max(FLOOR, logprob ?? FLOOR)])
      .sort((first, second) => second[1] - first[1]),
    promptTokens: usage?.prompt_tokens ?? 0,
    cachedTokens: usage?.prompt_tokens_details?.cached_tokens ?? 0,
  };
}

/** Options that are not listed may hold this share of the options' probability between them before they are asked for. */
const NEGLIGIBLE_SHARE = 0.01;

/**
 * Each group's log-probability. One that a capped list leaves out is likelier than 0 and no likelier than the list's
 * last. While that doubt matters, `exactly` is asked for it; else it gets half its bound.
 */
export async function fromTopList(
  listed: TopList["listed"],
  cap: number,
  groups: number[][],
  exactly?: (tokens: number[]) => Promise<number | undefined>,
): Promise<number[]> {
  const byToken = Map.groupBy(listed, ([token]) => token);
  const logprobs = groups.map((tokens) => {
    const found = tokens.flatMap((token) => byToken.get(token) ?? []);
    return found.length > 0 ? logSumExp(found.map(([, logprob]) => logprob)) : undefined;
  });
  // The sampled token may stand after the list's true last.
  const last = Math.exp(listed.slice(0, cap).at(-1)?.[1] ?? 0);
  // The sum is only good to single precision.
  let unlisted = Math.max(1e-6, 1 - sum(listed.map(([, logprob]) => Math.exp(logprob))));
  const missing = [...logprobs.keys()].filter((group) => logprobs[group] === undefined);
  const known = () => sum(logprobs.map((logprob) => Math.exp(logprob ?? -Infinity)));
  while (exactly && missing.length > 0 && Math.min(unlisted, missing.length * last) > NEGLIGIBLE_SHARE * known()) {
    const exact = await exactly(groups[missing[0]]);
    if (exact === undefined) break;
    logprobs[missing.shift() as number] = exact;
    unlisted = Math.max(1e-6, unlisted - Math.exp(exact));
  }
  return logprobs.map((logprob) => logprob ?? Math.log(Math.min(last, unlisted / missing.length) / 2));
}
