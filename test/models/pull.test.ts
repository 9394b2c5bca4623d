import { randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { call } from "../../src-main/api/index.ts";
import { chooseGguf } from "../../src-main/models/gguf-files.ts";
import { filesOf, listen, mockHub } from "../support/mock-hub.ts";
import { scratch, testContext } from "../support/scratch.ts";
import { writeTinyModel } from "../support/tiny-models.ts";

const fakeGguf = () => Buffer.concat([Buffer.from("GGUF"), randomBytes(50_000)]);
const pull = (input = {}, context = testContext()) => call("models.pull", { model: "me/model", ...input }, context);
const listed = async () => (await call("models.list", {}, testContext())).models;

async function useHub(files, intercept) {
  const hub = await mockHub(files, intercept);
  vi.stubEnv("HF_ENDPOINT", hub.url);
  return hub;
}

beforeEach(() => {
  vi.stubEnv("CREDENCE_HOME", scratch());
  vi.stubEnv("HF_TOKEN", "");
});
afterEach(() => vi.unstubAllEnvs());

test("a GGUF repository gives its 4-bit model with all parts, once, and says the size first", async () => {
  const parts = ["q4/m-q4_k_m-00001-of-00002.gguf", "q4/m-q4_k_m-00002-of-00002.gguf"];
  const files = Object.fromEntries(
    ["m-fp16.gguf", "mmproj-Q4_K_M.gguf", "m-q8_0.gguf", ...parts].map((name) => [name, fakeGguf()]),
  );
  const { requests } = await useHub(files);
  expect(await call("models.offer", { model: "me/model" }, testContext())).toEqual({
    downloadBytes: 100_008,
  });
  const notes = [];
  const model = await pull(
    {},
    testContext({ note: (note) => notes.push([note, requests.filter(({ name }) => name).length]) }),
  );
  expect(notes).toEqual([["Downloading me/model: 0.1 MB.", 0]]);
  expect(model).toMatchObject({ quant: "Q4_K_M", bytes: 100_008 });
  expect(readFileSync(model.path.replace("00001-of", "00002-of"))).toEqual(files[parts[1]]);

  requests.length = 0;
  expect(await pull()).toEqual(model);
  expect(requests).toEqual([]);
  expect((await pull({ model: "me/model:f16" })).quant).toBe("F16");
  await expect(pull({ quant: "Q2_K" })).rejects.toThrow(/has no Q2_K file.*m-q8_0/);

  await call("models.remove", { model: "me/model", quant: "f16" }, testContext());
  expect(await listed()).toMatchObject([model]);
});

test("a download that breaks off resumes where it stopped, in the next command too", async () => {
  const file = fakeGguf();
  let down = true;
  const { requests } = await useHub({ "m.gguf": file }, (_, request, response) => {
    if (!down) return false;
    if (request.headers.range) response.writeHead(503).end();
    else
      response
        .writeHead(200, { "Content-Length": file.length })
        .write(file.subarray(0, 20_000), () => setTimeout(() => response.destroy(), 100));
    return true;
  });
  await expect(pull()).rejects.toThrow(/broke off.*again to resume/);
  expect(await listed()).toEqual([]);
  down = false;
  expect(readFileSync((await pull()).path)).toEqual(file);
  expect(requests.at(-1).range).toBe("bytes=20000-");
});

test("bytes that fail the checksum are discarded", async () => {
  await useHub({ "m.gguf": fakeGguf() }, (_, __, response) => response.end(fakeGguf()));
  await expect(pull()).rejects.toThrow("does not match the size and checksum");
  expect(await listed()).toEqual([]);
});

test("HF_TOKEN goes to the hub, and not to where it redirects", async () => {
  const file = fakeGguf();
  const seen = [];
  const storage = await listen((request, response) => seen.push(request.headers.authorization) && response.end(file));
  const { requests } = await useHub({ "m.gguf": file }, (_, __, response) =>
    response.writeHead(302, { Location: storage }).end(),
  );
  vi.stubEnv("HF_TOKEN", "hf_secret");
  await pull();
  expect(requests.map(({ authorization }) => authorization)).toEqual(["Bearer hf_secret", "Bearer hf_secret"]);
  expect(seen).toEqual([undefined]);
  await expect(pull({ model: "me/gated" })).rejects.toThrow(/404.*HF_TOKEN/);
});

test("a sharded safetensors repository is converted once, however many ask at the same time", async () => {
  const { requests } = await useHub(filesOf(writeTinyModel(scratch(), "qwen2")));
  const [first, second] = await Promise.all([pull({ quant: "q8_0" }), pull({ quant: "Q8_0" })]);
  expect(second).toEqual(first);
  expect(readFileSync(first.path).subarray(0, 4).toString()).toBe("GGUF");
  expect(requests.filter(({ name }) => name.endsWith(".safetensors"))).toHaveLength(3);
});

test("an unsupported repository is refused before its weights are fetched", async () => {
  const { requests } = await useHub(
    filesOf(writeTinyModel(scratch(), "llama", { architectures: ["GemmaForCausalLM"] })),
  );
  await expect(pull()).rejects.toThrow("cannot convert this model");
  expect(requests.map(({ name }) => name)).not.toContain("model.safetensors");
});

test("a folder is converted again when it changes, and removing it leaves the user's files", async () => {
  const folder = writeTinyModel(scratch(), "llama");
  const before = readFileSync((await pull({ model: folder })).path);
  writeTinyModel(folder, "llama", { rope_theta: 123 });
  expect(readFileSync((await pull({ model: folder })).path).equals(before)).toBe(false);
  await call("models.remove", { model: folder }, testContext());
  expect(await listed()).toEqual([]);
  expect(existsSync(join(folder, "model.safetensors"))).toBe(true);
});

test.each([
  [{ "m-00001-of-00002.gguf": "GGUF" }, /00002-of-00002\.gguf is missing/],
  [{ "m.gguf": "<html>" }, /not a GGUF file/],
  [{ "adapter_config.json": "{}" }, /Merge it into its base model/],
  [{ "config.json": "{}", "pytorch_model.bin": "" }, /neither a GGUF file nor model\.safetensors/],
])("a folder with %j is refused", async (files, message) => {
  await expect(pull({ model: scratch(files) })).rejects.toThrow(message);
});

test("two models of one quantisation are never chosen between silently", () => {
  expect(() => chooseGguf("here", ["small.Q4_0.gguf", "large.Q4_0.gguf"])).toThrow("holds several models");
});
