import { existsSync, statSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { InputError } from "../common/errors.ts";
import type { Monitor } from "../common/progress.ts";
import { byteSize } from "../../src-shared/wording.ts";
import { downloadFiles, totalSize } from "./download.ts";
import type { HubFile } from "./hub.ts";
import { stagingFolder, type LocalModel, type Manifest } from "./library.ts";

/** What an encoder is listed with, in place of a quantisation. */
export const ONNX = "ONNX";

const WEIGHTS = ["onnx/model.onnx", "model.onnx"];
export const POOLING_FILE = "1_Pooling/config.json";
const SETTINGS_FILES = [
  "tokenizer.json",
  "tokenizer_config.json",
  "config.json",
  "modules.json",
  "sentence_bert_config.json",
  "config_sentence_transformers.json",
];

/** Language models' repositories often hold an ONNX export too. */
export function isEncoderRepository(paths: string[]): boolean {
  return (
    paths.includes("modules.json") ||
    (WEIGHTS.some((path) => paths.includes(path)) && !paths.some((path) => path.endsWith(".safetensors")))
  );
}

function weightsAmong(name: string, has: (path: string) => boolean): string {
  const weights = WEIGHTS.find(has);
  if (weights && has("tokenizer.json")) return weights;
  throw new InputError(
    `${name} has no ${weights ? "tokenizer.json" : "onnx/model.onnx"}, which an encoder needs. Name a repository that has one, or export it with "optimum-cli export onnx" and give that folder.`,
  );
}

export async function downloadEncoder(name: string, files: HubFile[], monitor: Monitor): Promise<Manifest> {
  const weights = weightsAmong(name, (wanted) => files.some(({ path }) => path === wanted));
  // Weights past 2 GB lie in a file beside the graph.
  const needed = files.filter(({ path }) => path.startsWith(weights) || SETTINGS_FILES.includes(path));
  const folder = stagingFolder(name);
  monitor.note(`Downloading ${name}: ${byteSize(totalSize(needed))}.`);
  await downloadFiles(needed, folder, "Downloading", monitor);
  await mkdir(join(folder, dirname(POOLING_FILE)), { recursive: true });
  await downloadFiles(
    files.filter(({ path }) => path === POOLING_FILE),
    join(folder, dirname(POOLING_FILE)),
    "Downloading",
    monitor,
  );
  const companions = needed.filter(({ path }) => path !== weights).map(({ path }) => basename(path));
  return { name, quant: ONNX, file: basename(weights), companions: [...companions, dirname(POOLING_FILE)] };
}

/** The folder that holds the settings of this ONNX file. */
export function settingsFolder(weights: string): string {
  return basename(dirname(weights)) === "onnx" && !existsSync(join(dirname(weights), "tokenizer.json"))
    ? dirname(dirname(weights))
    : dirname(weights);
}

/** An encoder on disk, by its folder or its ONNX file. */
export function useEncoderAt(name: string): LocalModel {
  const path = statSync(name).isDirectory()
    ? join(
        name,
        weightsAmong(name, (file) => existsSync(join(name, file))),
      )
    : name;
  return { name, quant: ONNX, path, bytes: statSync(path).size };
}
