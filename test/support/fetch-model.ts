import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { convertModel } from "../../src-main/models/convert/convert.ts";
import { downloadFiles } from "../../src-main/models/download.ts";
import { listHubFiles } from "../../src-main/models/hub.ts";
import { MODEL_NAME, MODEL_SOURCE, modelFile } from "./model.ts";

/** Downloads the 135M model once, and converts it afresh with the code under test. */
export default async function setup() {
  const monitor = { signal: new AbortController().signal, progress() {}, note() {} };
  const needed = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"];
  if (!needed.every((name) => existsSync(join(MODEL_SOURCE, name)))) {
    console.log(`Downloading ${MODEL_NAME} (270 MB) for the tests.`);
    mkdirSync(MODEL_SOURCE, { recursive: true });
    const files = await listHubFiles(MODEL_NAME, monitor.signal);
    await downloadFiles(
      files.filter(({ path }) => needed.includes(path)),
      MODEL_SOURCE,
      "",
      monitor,
    );
  }
  for (const quant of ["Q4_0", "Q8_0", "F16"])
    await convertModel({ folder: MODEL_SOURCE, name: "smol", quant, out: modelFile(quant) }, monitor);
}
