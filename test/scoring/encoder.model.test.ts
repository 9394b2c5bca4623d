import { readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { dot } from "../../src-main/numerics/vectors.ts";
import { withWorkspace } from "../../src-main/store/workspace.ts";
import { chooseEncoder } from "../../src-main/workflows/scorers/choose-encoder.ts";
import { embedTexts } from "../../src-main/workflows/scorers/embed.ts";
import { obtainEncoder } from "../../src-main/workflows/scorers/obtain-model.ts";
import { ENCODER_NAME } from "../support/model.ts";
import { fixture, scratch, testContext } from "../support/scratch.ts";

const { texts, ...reference } = fixture("worth.json").vectors;

const embed = (name, asked, context = testContext()) =>
  withWorkspace(context.workspace, async (workspace) =>
    embedTexts(workspace, await chooseEncoder(workspace, name, context), asked, context),
  );

/** The real weights, in a folder with other settings. */
async function folderWith(files) {
  const { path } = await obtainEncoder(ENCODER_NAME, testContext());
  const copied = ["tokenizer.json", "tokenizer_config.json"].map((name) => [
    name,
    readFileSync(join(dirname(path), name)),
  ]);
  const given = Object.entries(files).map(([name, content]) => [name, JSON.stringify(content)]);
  const folder = scratch({ ...Object.fromEntries([...copied, ...given]), "onnx/README": "" });
  symlinkSync(path, join(folder, "onnx", "model.onnx"));
  return folder;
}

const expectVectors = (found, expected) =>
  expect(found.toLists().flatMap((vector) => vector.slice(0, 12))).toEqual(
    expected.flat().map((value) => expect.closeTo(value, 4)),
  );

test("vectors equal sentence-transformers', and come from the workspace the second time", async () => {
  const stages = [];
  const context = testContext({ progress: ({ stage }) => stages.push(stage) });
  expectVectors(await embed(ENCODER_NAME, texts, context), reference.mean);
  expect(stages.splice(0)).toContain("Embedding");
  expectVectors(await embed(ENCODER_NAME, texts.toReversed(), context), reference.mean.toReversed());
  expect(stages).toEqual([]);
});

test.each([
  ["cls", { pooling_mode_cls_token: true, pooling_mode_mean_tokens: false }],
  ["max", { pooling_mode_max_tokens: true }],
  ["lasttoken", { pooling_mode: "lasttoken" }],
])("an encoder's own %s pooling and prefix are used", async (pooling, config) => {
  const prompts = { prompts: { classification: "query: " } };
  const folder = await folderWith({ "1_Pooling/config.json": config, "config_sentence_transformers.json": prompts });
  expectVectors(await embed(folder, texts), reference[pooling]);
});

test("a copy without those files gets its family's", async () => {
  const folder = await folderWith({ "config.json": { _name_or_path: "intfloat/e5-small-v2" } });
  const [e5, plain] = [await embed(folder, [texts[0]]), await embed(ENCODER_NAME, [`query: ${texts[0]}`])];
  expect(dot(e5.values, plain.values)).toBeCloseTo(1, 5);
});

test("layers that the graph lacks are refused", async () => {
  const folder = await folderWith({ "modules.json": [{ type: "sentence_transformers.models.Dense" }] });
  await expect(embed(folder, texts)).rejects.toThrow("layers after its pooling");
});

test("a long text's end counts, and a marker's name in a text is text", async () => {
  const [filler, ending] = ["the meeting went on and on. ".repeat(60), "my credit card was stolen. ".repeat(60)];
  const vectors = await embed(ENCODER_NAME, [filler + ending, filler + filler, ending, "a [SEP] b", "a [ sep ] b"]);
  expect(dot(vectors.row(0), vectors.row(2))).toBeGreaterThan(dot(vectors.row(1), vectors.row(2)) + 0.3);
  expect(dot(vectors.row(3), vectors.row(4))).toBeCloseTo(1, 5);
});
