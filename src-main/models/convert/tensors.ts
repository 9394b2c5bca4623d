import { InputError } from "../../common/errors.ts";
import type { ModelConfig } from "./config.ts";
import { cannotConvert } from "./refusal.ts";
import { elementsOf, type SourceTensor } from "./safetensors.ts";

/** GGUF's name, the checkpoint's name, and the weight's shape. */
type Slot = [name: string, source: string, shape: number[]];

function slotsOf(config: ModelConfig): Slot[] {
  const { hidden_size: width, intermediate_size: inner, vocab_size: vocabulary, headSize } = config;
  const queries = config.num_attention_heads * headSize;
  const keys = config.kvHeads * headSize;
  const layer: Slot[] = [
    ["attn_norm", "input_layernorm", [width]],
    ["attn_q", "self_attn.q_proj", [queries, width]],
    ["attn_k", "self_attn.k_proj", [keys, width]],
    ["attn_v", "self_attn.v_proj", [keys, width]],
    ["attn_output", "self_attn.o_proj", [width, queries]],
    ["ffn_norm", "post_attention_layernorm", [width]],
    ["ffn_gate", "mlp.gate_proj", [inner, width]],
    ["ffn_up", "mlp.up_proj", [inner, width]],
    ["ffn_down", "mlp.down_proj", [width, inner]],
  ];
  const layers = Array.from({ length: config.num_hidden_layers }, (_, index) =>
    layer.map(([name, source, shape]): Slot => [`blk.${index}.${name}`, `model.layers.${index}.${source}`, shape]),
  );
  return [
    ["token_embd", "model.embed_tokens", [vocabulary, width]],
    ...layers.flat(),
    ["output_norm", "model.norm", [width]],
    ["output", "lm_head", [vocabulary, width]],
  ];
}

/** llama.cpp rotates neighbouring pairs in a Llama head, where transformers pairs row i with row i + size/2. */
function interleaveHeads(tensor: SourceTensor, headSize: number): SourceTensor {
  const width = elementsOf(tensor.shape.slice(1));
  const read = (start: number, values: Float32Array) => {
    for (let at = 0; at < values.length; at += width) {
      const row = (start + at) / width;
      const inHead = row % headSize;
      const sourceRow = row - inHead + (inHead >> 1) + ((inHead & 1) * headSize) / 2;
      tensor.read(sourceRow * width, values.subarray(at, at + width));
    }
  };
  return { ...tensor, read };
}

/** Llama 3.1 slows its low frequencies by `factor`, keeps the high ones, and blends those between. */
function frequencyFactors({ rope, headSize }: ModelConfig): SourceTensor {
  const factors = Array.from({ length: headSize / 2 }, (_, pair) => {
    const turns =
      (rope.original_max_position_embeddings ?? 8192) / (2 * Math.PI * rope.base ** ((2 * pair) / headSize));
    const kept = Math.min(
      1,
      Math.max(0, (turns - rope.low_freq_factor) / (rope.high_freq_factor - rope.low_freq_factor)),
    );
    return 1 / ((1 - kept) / (rope.factor ?? 8) + kept);
  });
  return {
    name: "rope_freqs.weight",
    shape: [factors.length],
    read: (start, values) => values.set(factors.slice(start, start + values.length)),
  };
}

/** The checkpoint's tensors under GGUF's names and in its layout. `read` takes whole rows. */
export function ggufTensors(config: ModelConfig, checkpoint: SourceTensor[]): SourceTensor[] {
  const unused = new Map(
    checkpoint.filter(({ name }) => !name.endsWith("rotary_emb.inv_freq")).map((tensor) => [tensor.name, tensor]),
  );
  const tensors = slotsOf(config).flatMap(([name, source, shape]) =>
    ["weight", "bias"].flatMap((part) => {
      const tensor = unused.get(`${source}.${part}`);
      const needed = part === "weight" && !(name === "output" && config.tie_word_embeddings);
      if (!tensor && !needed) return [];
      const expected = part === "weight" ? shape : shape.slice(0, 1);
      if (tensor?.shape.join() !== expected.join()) {
        const found = tensor ? `has the shape [${tensor.shape.join(", ")}]` : "is missing";
        throw new InputError(
          `${source}.${part} ${found}, but config.json calls for [${expected.join(", ")}]. Save the whole model again, with any adapter merged.`,
        );
      }
      unused.delete(tensor.name);
      const renamed = { ...tensor, name: `${name}.${part}` };
      return config.architecture === "llama" && /attn_[qk]$/.test(name)
        ? interleaveHeads(renamed, config.headSize)
        : renamed;
    }),
  );
  if (unused.size > 0) throw cannotConvert(`it has a tensor, ${[...unused.keys()][0]}, that its family does not`);
  return config.rope.kind === "llama3" ? [frequencyFactors(config), ...tensors] : tensors;
}
