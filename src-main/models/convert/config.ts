import { join } from "node:path";
import { z } from "zod";
import { quote } from "../../../src-shared/wording.ts";
import { readCheckedJson } from "../../formats/checked-json.ts";
import { cannotConvert } from "./refusal.ts";

const rope = z.object({
  rope_type: z.string().optional(),
  type: z.string().optional(),
  rope_theta: z.number().optional(),
  factor: z.number().optional(),
  low_freq_factor: z.number().default(1),
  high_freq_factor: z.number().default(4),
  original_max_position_embeddings: z.number().optional(),
});

const family = z.object({ architectures: z.array(z.string()).nullish(), quantization_config: z.unknown().optional() });

const tokenId = z.union([z.int(), z.array(z.int())]).nullish();

const config = z.object({
  vocab_size: z.int().positive().max(10_000_000),
  hidden_size: z.int().positive(),
  intermediate_size: z.int().positive(),
  num_hidden_layers: z.int().positive().max(1000),
  num_attention_heads: z.int().positive(),
  num_key_value_heads: z.int().positive().nullish(),
  head_dim: z.int().positive().nullish(),
  hidden_act: z.string().default("silu"),
  max_position_embeddings: z.int().positive(),
  rms_norm_eps: z.number(),
  tie_word_embeddings: z.boolean().default(false),
  use_sliding_window: z.boolean().nullish(),
  rope_theta: z.number().optional(),
  rope_scaling: rope.nullish(),
  rope_parameters: rope.nullish(),
  bos_token_id: tokenId,
  eos_token_id: tokenId,
  pad_token_id: tokenId,
});

const ARCHITECTURES = new Map<string | undefined, "llama" | "qwen2">([
  ["LlamaForCausalLM", "llama"],
  ["Qwen2ForCausalLM", "qwen2"],
]);

export type ModelConfig = z.infer<typeof config> & {
  architecture: "llama" | "qwen2";
  kvHeads: number;
  headSize: number;
  rope: z.infer<typeof rope> & { kind: string; base: number };
};

/** Reads `config.json`, refusing whatever the conversion would get wrong. */
export async function readModelConfig(folder: string): Promise<ModelConfig> {
  const path = join(folder, "config.json");
  const { architectures, quantization_config } = await readCheckedJson(path, family);
  const architecture = ARCHITECTURES.get(architectures?.[0]);
  if (!architecture)
    throw cannotConvert(
      `its architecture is ${quote(architectures?.[0])}, and only the Llama and Qwen2 families are converted`,
    );
  if (quantization_config) throw cannotConvert("its weights are already quantised in another format");

  const given = await readCheckedJson(path, config);
  const scaling = given.rope_scaling ?? given.rope_parameters ?? rope.parse({});
  const kind = scaling.rope_type ?? scaling.type ?? "default";
  if (!["default", "linear", architecture === "llama" ? "llama3" : "yarn"].includes(kind))
    throw cannotConvert(`it scales positions by ${quote(kind)}`);
  if (given.hidden_act !== "silu") throw cannotConvert(`its activation is ${quote(given.hidden_act)}, not "silu"`);
  if (given.use_sliding_window) throw cannotConvert("it uses sliding-window attention");
  return {
    ...given,
    architecture,
    kvHeads: given.num_key_value_heads ?? given.num_attention_heads,
    headSize: given.head_dim ?? given.hidden_size / given.num_attention_heads,
    rope: { ...scaling, kind, base: scaling.rope_theta ?? given.rope_theta ?? 10_000 },
  };
}
