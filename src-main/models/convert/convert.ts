import { open } from "node:fs/promises";
import { join } from "node:path";
import type { Reporter } from "../../common/progress.ts";
import { sum } from "../../numerics/vectors.ts";
import { readModelConfig, type ModelConfig } from "./config.ts";
import { ggufHeader, paddingAfter, typed, type Metadata } from "./gguf-header.ts";
import { BLOCK, FORMATS, type TargetQuant, type TensorFormat } from "./quantise.ts";
import { elementsOf, readSafetensors, weightFiles, type SourceTensor } from "./safetensors.ts";
import { ggufTensors } from "./tensors.ts";
import { vocabularyMetadata } from "./vocabulary.ts";

export interface Conversion {
  folder: string;
  name: string;
  quant: TargetQuant;
  out: string;
}

const FILE_TYPES = { F16: 1, Q4_0: 2, Q8_0: 7 };
const CHUNK_VALUES = 1 << 18;

function modelMetadata(config: ModelConfig, { name, quant }: Conversion): Metadata {
  const { architecture, rope } = config;
  const stretched = ["linear", "yarn"].includes(rope.kind) ? rope : undefined;
  const shape: Metadata = {
    block_count: typed.count(config.num_hidden_layers),
    context_length: typed.count(config.max_position_embeddings),
    embedding_length: typed.count(config.hidden_size),
    feed_forward_length: typed.count(config.intermediate_size),
    "attention.head_count": typed.count(config.num_attention_heads),
    "attention.head_count_kv": typed.count(config.kvHeads),
    "attention.key_length": typed.count(config.headSize),
    "attention.value_length": typed.count(config.headSize),
    "attention.layer_norm_rms_epsilon": typed.float(config.rms_norm_eps),
    "rope.dimension_count": typed.count(config.headSize),
    "rope.freq_base": typed.float(rope.base),
    "rope.scaling.type": typed.text(stretched?.kind),
    "rope.scaling.factor": typed.float(stretched?.factor),
    "rope.scaling.original_context_length": typed.count(stretched?.original_max_position_embeddings),
  };
  return {
    "general.architecture": typed.text(architecture),
    "general.name": typed.text(name),
    "general.file_type": typed.count(FILE_TYPES[quant]),
    "general.quantization_version": typed.count(2),
    ...Object.fromEntries(Object.entries(shape).map(([key, value]) => [`${architecture}.${key}`, value])),
  };
}

function formatOf({ name, shape }: SourceTensor, quant: TargetQuant, outputName: string): TensorFormat {
  if (shape.length === 1) return FORMATS.F32;
  if (quant === "F16" || shape[1] % BLOCK !== 0) return FORMATS.F16;
  // The logits come straight from this matrix, so it never gets fewer than 8 bits.
  return name === outputName ? FORMATS.Q8_0 : FORMATS[quant];
}

/** Refuses a model from its small files alone, before its weights are fetched. */
export async function checkConvertible({ folder }: { folder: string }): Promise<string[]> {
  await vocabularyMetadata(folder, await readModelConfig(folder));
  return weightFiles(folder);
}

/** Converts a safetensors folder to one GGUF file, a megabyte at a time. */
export async function convertModel(conversion: Conversion, reporter: Reporter): Promise<void> {
  const { folder, quant, out } = conversion;
  const config = await readModelConfig(folder);
  const metadata = { ...modelMetadata(config, conversion), ...(await vocabularyMetadata(folder, config)) };
  const tensors = ggufTensors(
    config,
    (await weightFiles(folder)).flatMap((name) => readSafetensors(join(folder, name))),
  );
  const outputName = tensors.some(({ name }) => name === "output.weight") ? "output.weight" : "token_embd.weight";
  const entries = tensors.map((tensor) => {
    const format = formatOf(tensor, quant, outputName);
    return { ...tensor, ...format, bytes: format.bytesFor(elementsOf(tensor.shape)) };
  });

  const total = sum(entries.map(({ bytes }) => bytes));
  let done = 0;
  const file = await open(out, "w");
  try {
    await file.appendFile(ggufHeader(metadata, entries));
    for (const { shape, read, encode, bytesFor, bytes } of entries) {
      const width = elementsOf(shape.slice(1));
      const elements = elementsOf(shape);
      const buffer = new Float32Array(Math.min(elements, Math.ceil(CHUNK_VALUES / width) * width));
      for (let start = 0; start < elements; start += buffer.length) {
        const values = buffer.subarray(0, elements - start);
        const encoded = new Uint8Array(bytesFor(values.length));
        read(start, values);
        encode(values, encoded);
        await file.appendFile(encoded);
        reporter.progress({ stage: `Converting to ${quant}`, done: (done += encoded.length), total, unit: "bytes" });
      }
      await file.appendFile(paddingAfter(bytes));
    }
    await file.sync();
  } finally {
    await file.close();
  }
}
