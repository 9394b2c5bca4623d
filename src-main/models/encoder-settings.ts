import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { InputError } from "../common/errors.ts";
import { readCheckedJson } from "../formats/checked-json.ts";
import { POOLING_FILE, settingsFolder } from "./encoder-files.ts";
import type { LocalModel } from "./library.ts";

export type Pooling = "mean" | "cls" | "lasttoken" | "max";

export interface EncoderSettings {
  /** Undefined where neither the files nor the name say. */
  pooling: Pooling | undefined;
  /** What the model was trained to see before a text that is to be classified. */
  prefix: string;
  maxTokens: number;
  /** Layers after the pooling, which only a graph with a `sentence_embedding` output holds. */
  hasDenseLayers: boolean;
}

/** From the models' own cards, for ONNX copies that leave the sentence-transformers files out. */
const FAMILIES: [RegExp, Partial<EncoderSettings>][] = [
  [/all-MiniLM-L6-v\d/i, { pooling: "mean", maxTokens: 256 }],
  [/(all|paraphrase)-.*(MiniLM|mpnet|roberta)/i, { pooling: "mean" }],
  [/\be5-(small|base|large)(?!-instruct)/i, { pooling: "mean", prefix: "query: " }],
  [/nomic-embed-text|modernbert-embed/i, { pooling: "mean", prefix: "classification: " }],
  [
    /\bbge-(small|base|large|m3)|arctic-embed|mxbai-embed-large|gte-.*(v1\.5|modernbert|multilingual)/i,
    { pooling: "cls" },
  ],
  [/\bgte-(small|base|large)/i, { pooling: "mean" }],
];

const POOLING_FLAGS: Record<string, Pooling> = {
  pooling_mode_mean_tokens: "mean",
  pooling_mode_cls_token: "cls",
  pooling_mode_lasttoken: "lasttoken",
  pooling_mode_max_tokens: "max",
};

/** Longer texts are embedded in chunks, since attention grows with the square of the length. */
const MAX_TOKENS = 512;

function poolingOf(name: string, config: Record<string, unknown>): Pooling {
  // Newer files name the mode, and older ones have a flag for each.
  const flagged = Object.keys(config).filter((key) => key.startsWith("pooling_mode_") && config[key] === true);
  const modes = config.pooling_mode ? [config.pooling_mode].flat() : flagged.map((flag) => POOLING_FLAGS[flag] ?? flag);
  const pooling = Object.values(POOLING_FLAGS).find((known) => modes.length === 1 && modes[0] === known);
  if (pooling) return pooling;
  throw new InputError(
    `${name} pools by ${JSON.stringify(modes)}, and Credence does mean, cls, max or lasttoken. Choose another encoder.`,
  );
}

/** What the encoder's sentence-transformers files say or, where they are silent, what is known of its family. */
export async function readEncoderSettings({ name, path }: LocalModel): Promise<EncoderSettings> {
  const read = async <T>(file: string, schema: z.ZodType<T>) => {
    const at = join(settingsFolder(path), file);
    return existsSync(at) ? readCheckedJson(at, schema) : undefined;
  };
  const config = await read("config.json", z.object({ _name_or_path: z.string().optional() }));
  const pooling = await read(POOLING_FILE, z.record(z.string(), z.unknown()));
  const modules = await read("modules.json", z.array(z.object({ type: z.string() })));
  const own = await read("sentence_bert_config.json", z.object({ max_seq_length: z.number().nullish() }));
  const tokenizer = await read("tokenizer_config.json", z.object({ model_max_length: z.number().nullish() }));
  const { prompts = {}, default_prompt_name: usual } =
    (await read(
      "config_sentence_transformers.json",
      z.object({
        prompts: z.record(z.string(), z.string().nullable()).optional(),
        default_prompt_name: z.string().nullish(),
      }),
    )) ?? {};
  const family = FAMILIES.find(([pattern]) => pattern.test(`${name} ${config?._name_or_path}`))?.[1];
  return {
    pooling: pooling ? poolingOf(name, pooling) : family?.pooling,
    prefix: prompts.classification ?? prompts.Classification ?? prompts[usual ?? ""] ?? family?.prefix ?? "",
    maxTokens: Math.min(
      MAX_TOKENS,
      own?.max_seq_length ?? family?.maxTokens ?? tokenizer?.model_max_length ?? MAX_TOKENS,
    ),
    hasDenseLayers: modules?.some(({ type }) => type.endsWith("Dense")) ?? false,
  };
}
