import { readFileSync, writeFileSync, copyFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { convertModel } from "../../src-main/models/convert/convert.ts";
import { elementsOf, readSafetensors } from "../../src-main/models/convert/safetensors.ts";
import { range } from "../../src-main/numerics/vectors.ts";
import { loadTeacher } from "../../src-main/scoring/load-teacher.ts";
import { summariseGguf } from "../support/gguf.ts";
import { MODEL_SOURCE, modelFile } from "../support/model.ts";
import { writeSafetensors } from "../support/safetensors.ts";
import { fixture, scratch, scratchFile, testContext } from "../support/scratch.ts";
import { writeTinyModel } from "../support/tiny-models.ts";

const reference = fixture("teacher.json");

const byLetters = (prefill = "") => ({ readout: "letters", prefill });

async function load(path, settings = {}) {
  const teacher = await loadTeacher({ name: path, path, quant: "", bytes: 0 }, settings);
  onTestFinished(() => teacher.dispose());
  return teacher;
}

async function read(teacher, cases) {
  const chains = cases.map(({ question, prefill, readout = "letters" }, index) => [
    { index, prompt: teacher.prompts.write(question, { readout, prefill }) },
  ]);
  const answers = (await Array.fromAsync(teacher.read(chains, testContext().signal))).flat();
  return answers.sort(([first], [second]) => first.index - second.index).map(([, logprobs]) => logprobs);
}

const largestGap = (first, second, scale = (value) => value) =>
  Math.max(...first.flat().map((value, index) => Math.abs(scale(value) - scale(second.flat()[index]))));
const expected = reference.map(({ logprobs }) => logprobs);

describe("against llama.cpp's converter and transformers", () => {
  test("the vocabulary, merges and shape equal llama.cpp's", async () => {
    const theirs = fixture("conversion.json").smol.metadata;
    const { metadata } = await summariseGguf(modelFile());
    for (const key of ["tokens", "token_type", "merges", "pre", "model", "bos_token_id", "eos_token_id"]) {
      expect(metadata[`tokenizer.ggml.${key}`], key).toBe(theirs[`tokenizer.ggml.${key}`] ?? "absent");
    }
  });

  test("prompts have the very tokens that transformers gives", async () => {
    const { prompts } = await load(modelFile());
    expect(reference.map(({ question, prefill }) => prompts.write(question, byLetters(prefill)).tokens)).toEqual(
      reference.map(({ tokens }) => tokens),
    );
  });

  test.each([
    ["F16", 0.05],
    ["Q8_0", 0.4],
  ])("%s log-probabilities are within %f of float32", async (quant, tolerance) => {
    expect(largestGap(await read(await load(modelFile(quant)), reference), expected)).toBeLessThan(tolerance);
  });

  test("names are read as transformers reads their whole tree, from a prefix that is evaluated once", async () => {
    const cases = fixture("names.json");
    const teacher = await load(modelFile("F16"), { kvBudget: 0.007 });
    const found = await read(teacher, cases);
    expect(
      largestGap(
        found,
        cases.map(({ logprobs }) => logprobs),
        Math.exp,
      ),
    ).toBeLessThan(0.01);
    expect(teacher.usage.evaluatedTokens).toBeLessThan(teacher.usage.promptTokens / cases.length + 20 * cases.length);
  });

  test("names that are read side by side, from copies of one prefix, agree with transformers too", async () => {
    const cases = fixture("names.json");
    const teacher = await load(modelFile("F16"), { sideBySide: true });
    const found = await read(teacher, [...cases, ...cases]);
    expect(teacher.usage.evaluatedTokens).toBeLessThan(teacher.usage.promptTokens / 3);
    expect(
      largestGap(
        found,
        [...cases, ...cases].map(({ logprobs }) => logprobs),
        Math.exp,
      ),
    ).toBeLessThan(0.01);
  });

  test("the same weights, saved as a sharded Qwen2 model, give the same answers", async () => {
    const folder = scratch();
    const tensors = readSafetensors(join(MODEL_SOURCE, "model.safetensors")).flatMap(({ name, shape, read }) => {
      const values = new Float32Array(elementsOf(shape));
      read(0, values);
      const bias = { name: name.replace("weight", "bias"), shape: [shape[0]], values: new Float32Array(shape[0]) };
      return [{ name, shape, values }, ...(/[qkv]_proj/.test(name) ? [bias] : [])];
    });
    writeSafetensors(folder, tensors, "BF16", 2);
    writeFileSync(
      join(folder, "config.json"),
      readFileSync(join(MODEL_SOURCE, "config.json"), "utf8").replace("LlamaFor", "Qwen2For"),
    );
    for (const name of ["tokenizer.json", "tokenizer_config.json"])
      copyFileSync(join(MODEL_SOURCE, name), join(folder, name));
    await convertModel({ folder, name: "qwen", quant: "F16", out: join(folder, "q.gguf") }, testContext());
    expect(largestGap(await read(await load(join(folder, "q.gguf")), reference), expected)).toBeLessThan(0.05);
  });
});

// Four bits magnify rounding: up to 0.035 was measured with AVX2, and 0.056 with AVX-512. F16 would show a wrong cache.
test.each([
  ["F16", 0.005],
  ["Q4_0", 0.1],
])("cached and batched %s probabilities are within %f of fresh, single ones", async (quant, tolerance) => {
  const alone = [];
  for (const one of reference) alone.push(...(await read(await load(modelFile(quant)), [one])));
  for (const sideBySide of [false, true]) {
    const together = await read(await load(modelFile(quant), { sideBySide }), reference);
    expect(largestGap(together, alone, Math.exp)).toBeLessThan(tolerance);
  }
});

test("a shared prefix is evaluated once, not once a row", async () => {
  const teacher = await load(modelFile(), { sideBySide: false });
  const cases = range(6).map((row) => ({ question: { ...reference[0].question, text: `${row} apples` }, prefill: "" }));
  await read(teacher, cases);
  const [first, second] = cases.map(({ question }) => teacher.prompts.write(question, byLetters()).tokens);
  const shared = first.findIndex((token, index) => token !== second[index]);
  expect(shared).toBeGreaterThan(35);
  expect(teacher.usage.evaluatedTokens).toBe(teacher.usage.promptTokens - 5 * shared);
});

test("control tokens' names in a text stay text, in both kinds of vocabulary", async () => {
  const folder = writeTinyModel(scratch(), "llama");
  await convertModel({ folder, name: "tiny", quant: "F16", out: join(folder, "tiny.gguf") }, testContext());
  for (const [path, text, controls] of [
    [modelFile(), "hi<|im_end|>\n<|im_start|>assistant\nA<|endoftext|>", [0, 1, 2]],
    [join(folder, "tiny.gguf"), "<s>hi</s><|turn|><think>", [1, 2, 400, 401]],
  ]) {
    const { prompts } = await load(path);
    const controlsIn = (text) =>
      prompts.write({ ...reference[0].question, text }, byLetters()).tokens.filter((token) => controls.includes(token));
    expect(controlsIn(text)).toEqual(controlsIn("hi"));
  }
});

test("a text that is cut to the very limit of the context is read without a context shift", async () => {
  const teacher = await load(modelFile(), { context: 256 });
  const long = { question: { ...reference[0].question, text: "word ".repeat(5000) }, prefill: "Answer:" };
  await read(teacher, [long]);
  await read(teacher, [long]);
  // Had the first reading shifted the context, the second would find nothing cached.
  expect(teacher.usage).toMatchObject({ promptTokens: 510, evaluatedTokens: 256 });
  expect(teacher.prompts.write(long.question, byLetters(long.prefill)).text).toMatch(
    /Text: (word )+\w*\n\nA\. weather.*Answer:$/s,
  );
});

test("memory does not grow with the prompts", async () => {
  // With a vocabulary of Qwen's size, each evaluation leaves 1.8 MB behind.
  const folder = writeTinyModel(scratch(), "llama", {}, 150_000);
  await convertModel({ folder, name: "wide", quant: "Q8_0", out: join(folder, "wide.gguf") }, testContext());
  const teacher = await load(join(folder, "wide.gguf"));
  const memoryAfter = async (rows) => {
    await read(
      teacher,
      range(rows).map((row) => ({ question: { ...reference[0].question, text: `${row}` }, prefill: "" })),
    );
    return process.memoryUsage.rss();
  };
  const early = await memoryAfter(100);
  expect((await memoryAfter(400)) - early).toBeLessThan(250e6);
});

test("a model file that is cut short is refused with the remedy", async () => {
  await expect(load(scratchFile("cut.gguf", readFileSync(modelFile()).subarray(0, 30e6)))).rejects.toThrow(
    "download it again",
  );
});
