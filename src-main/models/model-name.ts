import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { DEFAULTS } from "../common/defaults.ts";
import { InputError } from "../common/errors.ts";
import { quote, quoteAll } from "../../src-shared/wording.ts";

export type ModelPlace = { kind: "file" | "folder" | "repository"; name: string; quant: string | undefined };

const REPOSITORY = /^(?:hf:|https:\/\/(?:huggingface\.co|hf\.co)\/)?(\w[\w.-]*\/\w[\w.-]*)\/?(?::(\w+))?$/;

export function isServerAddress(given: string | undefined): boolean {
  return given !== undefined && /^https?:\/\//i.test(given) && !/^https:\/\/(huggingface|hf)\.co\//.test(given);
}

/** Reads `http://a:8000,http://b:8000#name`. A job's parameters are stored, so an address may hold no secret. */
export function serverAddresses(given: string): { addresses: string[]; name: string | undefined } {
  const urls = given.split(/\s*,\s*/).map((each) => {
    const url = isServerAddress(each) ? URL.parse(each) : null;
    if (url && !url.username && !url.password && !url.search) return url;
    throw new InputError(
      `A model's address is written as http://host:8000, with no password or query. Several are joined by commas, and #name picks a model. Put its key in ${DEFAULTS.keyEnv}.`,
    );
  });
  const names = new Set(urls.flatMap(({ hash }) => decodeURIComponent(hash.slice(1)) || []));
  if (names.size > 1)
    throw new InputError(`The addresses name different models: ${quoteAll([...names])}. Give addresses of one.`);
  const roots = urls.map(
    ({ origin, pathname }) => origin + pathname.replace(/(\/v1(\/systemone|(\/chat)?\/completions)?)?\/*$/, ""),
  );
  return { addresses: [...new Set(roots)], name: [...names].at(0) };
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
