import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRandom } from "../../src-main/numerics/random.ts";
import { writeSafetensors } from "./safetensors.ts";

const SHAPE = {
  hidden_size: 64,
  intermediate_size: 96,
  num_hidden_layers: 2,
  num_attention_heads: 4,
  num_key_value_heads: 2,
};
const LLAMA3_ROPE = {
  rope_type: "llama3",
  factor: 32,
  low_freq_factor: 1,
  high_freq_factor: 4,
  original_max_position_embeddings: 512,
};

/** Seeded models with random weights and a SentencePiece tokenizer, which between them use every branch of the converter. */
export const TINY_MODELS = {
  llama: {
    dtype: "BF16",
    shards: 1,
    config: { architectures: ["LlamaForCausalLM"], model_type: "llama", tie_word_embeddings: true },
  },
  llama3: {
    dtype: "F32",
    shards: 2,
    config: {
      architectures: ["LlamaForCausalLM"],
      model_type: "llama",
      attention_bias: true,
      rope_scaling: LLAMA3_ROPE,
    },
  },
  qwen2: { dtype: "F16", shards: 3, config: { architectures: ["Qwen2ForCausalLM"], model_type: "qwen2" } },
};

const TOKENIZER_CONFIG = {
  bos_token: "<s>",
  eos_token: "</s>",
  add_bos_token: true,
  chat_template:
    "{{ bos_token }}{% for m in messages %}<|turn|>{{ m.role }}\n{{ m.content }}{{ eos_token }}{% endfor %}<|turn|>assistant\n",
  added_tokens_decoder: { 400: { content: "<|turn|>", special: true }, 401: { content: "<think>", special: false } },
};

export function writeTinyModel(folder, name, changes = {}, vocabulary = 416) {
  const { dtype, shards, config } = TINY_MODELS[name];
  const random = createRandom(name);
  const tensor = (name, ...shape) => ({
    name,
    shape,
    // Multiples of 1/1024 are exact in every format, so that llama.cpp's detour through F16 changes nothing.
    values: Float32Array.from({ length: shape[0] * (shape[1] ?? 1) }, () => random.integer(-200, 200) / 1024),
  });
  const tensors = [tensor("model.embed_tokens.weight", vocabulary, 64), tensor("model.norm.weight", 64)];
  if (!config.tie_word_embeddings) tensors.push(tensor("lm_head.weight", vocabulary, 64));
  for (const layer of ["model.layers.0", "model.layers.1"]) {
    for (const [part, rows] of Object.entries({ q: 64, k: 32, v: 32, o: 64 })) {
      tensors.push(tensor(`${layer}.self_attn.${part}_proj.weight`, rows, 64));
      if (config.attention_bias || (name === "qwen2" && part !== "o"))
        tensors.push(tensor(`${layer}.self_attn.${part}_proj.bias`, rows));
    }
    tensors.push(
      tensor(`${layer}.mlp.gate_proj.weight`, 96, 64),
      tensor(`${layer}.mlp.up_proj.weight`, 96, 64),
      tensor(`${layer}.mlp.down_proj.weight`, 64, 96),
    );
    tensors.push(tensor(`${layer}.input_layernorm.weight`, 64), tensor(`${layer}.post_attention_layernorm.weight`, 64));
  }
  mkdirSync(folder, { recursive: true });
  writeSafetensors(folder, tensors, dtype, shards);
  const settings = {
    max_position_embeddings: 2048,
    rms_norm_eps: 1e-5,
    rope_theta: 50_000,
    bos_token_id: 1,
    eos_token_id: 2,
  };
  writeFileSync(
    join(folder, "config.json"),
    JSON.stringify({ ...SHAPE, vocab_size: vocabulary, ...settings, ...config, ...changes }),
  );
  writeFileSync(join(folder, "tokenizer_config.json"), JSON.stringify(TOKENIZER_CONFIG));
  copyFileSync(join(import.meta.dirname, "..", "fixtures", "tokenizer.model"), join(folder, "tokenizer.model"));
  return folder;
}
