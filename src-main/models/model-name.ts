import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../common/errors.ts";
import { quote } from "../common/wording.ts";

export type ModelPlace = { kind: "file" | "folder" | "repository"; name: string; quant: string | undefined };

const REPOSITORY = /^(?:hf:|https:\/\/(?:huggingface\.co|hf\.co)\/)?(\w[\w.-]*\/\w[\w.-]*)\/?(?::(\w+))?$/;

export function isServerAddress(given: string | undefined): boolean {
  return given !== undefined && /^https?:\/\//i.test(given) && !/^https:\/\/(huggingface|hf)\.co\//.test(given);
}

/** Reads `--model`: a path that exists, or else a repository with an optional `:QUANT`. */
export function locateModel(given: string, quant: string | undefined): ModelPlace {
  if (existsSync(given))
    return {
      kind: statSync(given).isDirectory() ? "folder" : "file",
      name: resolve(given),
      quant: quant?.toUpperCase(),
    };
  const match = /\.gguf$/i.test(given) ? null : REPOSITORY.exec(given);
  if (match) return { kind: "repository", name: match[1], quant: (quant ?? match.at(2))?.toUpperCase() };
  throw new InputError(
    `There is no model at ${quote(given)}. Give a .gguf file, a folder, or a Hugging Face repository such as HuggingFaceTB/SmolLM2-1.7B-Instruct.`,
  );
}
