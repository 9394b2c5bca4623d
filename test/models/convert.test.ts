import { readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gguf } from "@huggingface/gguf";
import { expect, test } from "vitest";
import { convertModel } from "../../src-main/models/convert/convert.ts";
import { summariseGguf } from "../support/gguf.ts";
import { fixture, scratch, testContext } from "../support/scratch.ts";
import { TINY_MODELS, writeTinyModel } from "../support/tiny-models.ts";

async function convert(folder, quant = "Q4_0") {
  const out = join(folder, "out.gguf");
  await convertModel({ folder, name: "tiny", quant, out }, testContext());
  return out;
}

const cases = Object.keys(TINY_MODELS).flatMap((name) => ["F16", "Q8_0", "Q4_0"].map((quant) => [name, quant]));

test.each(cases)("%s in %s has the same bytes in every tensor as llama.cpp's conversion", async (name, quant) => {
  const theirs = fixture("conversion.json")[`${name} ${quant}`];
  const ours = await summariseGguf(await convert(writeTinyModel(scratch(), name), quant));
  expect(ours.tensors).toEqual(theirs.tensors);
  // llama.cpp works these out from the rest, or has no use for them.
  const needed = Object.entries(theirs.metadata).filter(([key]) => !/vocab_size|add_sep_token/.test(key));
  expect(ours.metadata).toMatchObject(Object.fromEntries(needed));
});

function withByteLevelTokenizer(pattern) {
  const folder = writeTinyModel(scratch(), "qwen2");
  rmSync(join(folder, "tokenizer.model"));
  const pretokenizers = [
    { type: "Split", pattern: { Regex: pattern } },
    { type: "ByteLevel", add_prefix_space: false, use_regex: false },
  ];
  const definition = {
    normalizer: { type: "NFC" },
    post_processor: { type: "ByteLevel" },
    pre_tokenizer: { type: "Sequence", pretokenizers },
    model: { type: "BPE", vocab: { a: 0, ["__proto__"]: 1 }, merges: [["a", "a"]] },
  };
  writeFileSync(join(folder, "tokenizer.json"), JSON.stringify(definition));
  return folder;
}

// As llama.cpp's llama-vocab.cpp quotes them from each family's tokenizer.json.
test.each([
  [
    "qwen2",
    "(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\\r\\n\\p{L}\\p{N}]?\\p{L}+|\\p{N}| ?[^\\s\\p{L}\\p{N}]+[\\r\\n]*|\\s*[\\r\\n]+|\\s+(?!\\S)|\\s+",
  ],
  [
    "llama-bpe",
    "(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\\r\\n\\p{L}\\p{N}]?\\p{L}+|\\p{N}{1,3}| ?[^\\s\\p{L}\\p{N}]+[\\r\\n]*|\\s*[\\r\\n]+|\\s+(?!\\S)|\\s+",
  ],
])("the %s pre-tokenizer is known by its pattern", async (name, pattern) => {
  const { metadata } = await gguf(await convert(withByteLevelTokenizer(pattern)), { allowLocalFile: true });
  expect(metadata).toMatchObject({
    "tokenizer.ggml.pre": name,
    "tokenizer.ggml.merges": ["a a"],
    "tokenizer.ggml.normalizer.nfc": true,
    "tokenizer.ggml.add_bos_token": false,
  });
  expect(metadata["tokenizer.ggml.tokens"].slice(0, 3)).toEqual(["a", "__proto__", "[PAD2]"]);
});

test.each([
  [{ architectures: ["GPT2LMHeadModel"] }, /"GPT2LMHeadModel".*Llama and Qwen2.*GGUF repository/],
  [{ quantization_config: { bits: 4 } }, /already quantised/],
  [{ rope_scaling: { type: "longrope" } }, /scales positions by "longrope"/],
  [{ num_hidden_layers: 3 }, /layers\.2\.input_layernorm\.weight is missing/],
  [{ num_hidden_layers: 1 }, /has a tensor, model\.layers\.1/],
  [{ intermediate_size: 128 }, /shape \[96, 64].*\[128, 64]/],
  [{ tie_word_embeddings: false }, /lm_head\.weight is missing/],
])("%j is refused, with the way forward", async (changes, message) => {
  await expect(convert(writeTinyModel(scratch(), "llama", changes))).rejects.toThrow(message);
});

test("an unknown tokenizer and cut weights are refused", async () => {
  await expect(convert(withByteLevelTokenizer("\\w+"))).rejects.toThrow("tokenizer splits text in a way");
  const folder = writeTinyModel(scratch(), "llama");
  const weights = join(folder, "model.safetensors");
  truncateSync(weights, readFileSync(weights).length - 1);
  await expect(convert(folder)).rejects.toThrow("cut short");
});
