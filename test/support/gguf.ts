import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gguf } from "@huggingface/gguf";

const BYTES_PER_VALUE = { 0: 4, 1: 2, 2: 18 / 32, 8: 34 / 32 };
const short = (data) => hash("sha256", data).slice(0, 12);

/** A GGUF file in brief: its metadata, and each tensor's type, shape and digest. */
export async function summariseGguf(path) {
  const { metadata, tensorInfos, tensorDataOffset } = await gguf(path, { allowLocalFile: true });
  const file = readFileSync(path);
  const tensors = tensorInfos.map(({ name, dtype, shape, offset }) => {
    const start = Number(tensorDataOffset + offset);
    const bytes = file.subarray(start, start + Number(shape.reduce((a, b) => a * b)) * BYTES_PER_VALUE[dtype]);
    // Computed, not copied, so it may differ in the last bit.
    const content =
      name === "rope_freqs.weight"
        ? [...new Float32Array(Uint8Array.from(bytes).buffer)].map((value) => value.toPrecision(5))
        : short(bytes);
    return [name, `${dtype} ${shape.join("x")} ${content}`];
  });
  const kept = Object.entries(metadata).filter(([key]) => /^(llama|qwen2|tokenizer)\./.test(key));
  return {
    metadata: Object.fromEntries(
      kept.map(([key, value]) => [
        key,
        Array.isArray(value) || key.endsWith("template") ? short(JSON.stringify(value)) : value,
      ]),
    ),
    tensors: Object.fromEntries(tensors),
  };
}
