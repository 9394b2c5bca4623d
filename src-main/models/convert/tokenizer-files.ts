import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { readCheckedJson } from "../../formats/checked-json.ts";
import { readPieces, type Piece } from "./sentencepiece.ts";

export const TOKENIZER_FILES = [
  "tokenizer.json",
  "tokenizer.model",
  "tokenizer_config.json",
  "added_tokens.json",
  "chat_template.jinja",
];

const addedToken = z.object({ content: z.string(), special: z.boolean().default(false) });
const step = z.looseObject({ type: z.string() });

const definition = z.object({
  added_tokens: z.array(addedToken.extend({ id: z.int() })).default([]),
  normalizer: step.nullish(),
  pre_tokenizer: step.extend({ pretokenizers: z.array(step).optional() }).nullish(),
  post_processor: step.extend({ processors: z.array(step).optional() }).nullish(),
  model: z.object({
    type: z.string().optional(),
    // Left unparsed: zod would drop a token called "__proto__".
    vocab: z.custom<Record<string, number>>(),
    merges: z.array(z.union([z.string(), z.array(z.string())])).default([]),
    byte_fallback: z.boolean().optional(),
  }),
});

const tokenName = z.union([z.string(), addedToken.transform(({ content }) => content)]).nullish();

const settings = z.object({
  bos_token: tokenName,
  eos_token: tokenName,
  unk_token: tokenName,
  pad_token: tokenName,
  add_bos_token: z.boolean().nullish(),
  add_prefix_space: z.boolean().nullish(),
  added_tokens_decoder: z.record(z.string(), addedToken).default({}),
  chat_template: z.union([z.string(), z.array(z.object({ name: z.string(), template: z.string() }))]).nullish(),
});

export type TokenizerDefinition = z.infer<typeof definition>;

export interface TokenizerFiles {
  definition: TokenizerDefinition | undefined;
  pieces: Piece[] | undefined;
  settings: z.infer<typeof settings>;
  added: (z.infer<typeof addedToken> & { id: number })[];
  chatTemplate: string | undefined;
}

export async function readTokenizerFiles(folder: string): Promise<TokenizerFiles> {
  const optional = async <T>(name: string, read: (path: string) => Promise<T>) =>
    existsSync(join(folder, name)) ? read(join(folder, name)) : undefined;
  const json = <T>(name: string, schema: z.ZodType<T>) => optional(name, (path) => readCheckedJson(path, schema));

  const defined = await json("tokenizer.json", definition);
  const given = (await json("tokenizer_config.json", settings)) ?? settings.parse({});
  const addedIds = (await json("added_tokens.json", z.record(z.string(), z.int()))) ?? {};
  const inline = Array.isArray(given.chat_template)
    ? given.chat_template.find(({ name }) => name === "default")?.template
    : given.chat_template;
  return {
    definition: defined,
    pieces: await optional("tokenizer.model", async (path) => readPieces(await readFile(path))),
    settings: given,
    // Later entries say more about a token, and overrule earlier ones.
    added: [
      ...Object.entries(addedIds).map(([content, id]) => ({ id, content, special: false })),
      ...(defined?.added_tokens ?? []),
      ...Object.entries(given.added_tokens_decoder).map(([id, token]) => ({ id: Number(id), ...token })),
    ],
    chatTemplate: (await optional("chat_template.jinja", (path) => readFile(path, "utf8"))) ?? inline ?? undefined,
  };
}
