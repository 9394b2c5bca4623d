import type { LlamaModel, Token } from "node-llama-cpp";
import { DEFAULTS } from "../common/defaults.ts";
import { InputError } from "../common/errors.ts";
import { byteSize } from "../../src-shared/wording.ts";
import type { LocalModel } from "../models/library.ts";
import { backendLabel, describeBackend, loadLlama, type Backend } from "./backend.ts";
import { chatFrame, thinkingSkips } from "./chat-frame.ts";
import { kvBytesPerToken, longestContext, type KvBudget } from "./kv-budget.ts";
import { LAYOUTS } from "./layouts.ts";
import { letterTokens } from "./letters.ts";
import { lineEndTokens } from "./names.ts";
import { PromptWriter, type Tokenizer } from "./prompt.ts";
import { Teacher } from "./teacher.ts";

export interface TeacherSettings {
  /** Gigabytes for the attention cache. */
  kvBudget?: number;
  /** The most tokens that one prompt may take. */
  context?: number;
  /** It will be asked all kinds of questions, a few at a time. */
  isServing?: boolean;
  /** Whether it evaluates all its sequences at once. Left out, that follows the hardware and the prompts. */
  sideBySide?: boolean;
}

/** A few short prompts keep a CPU busy. A GPU needs many. */
const MAX_SEQUENCES = { cpu: 8, gpu: 32 };

/** llama.cpp's buffers and Node itself. */
const WORKING_BYTES = 0.5e9;

type Memory = Pick<Backend, "name" | "ramBytes" | "vramBytes">;

export type Fit = "fits the GPU" | "fits" | "tight" | "too large";

/** Metal's memory is the system's. */
const memoryOf = ({ name, ramBytes, vramBytes }: Memory) => ramBytes + (name === "metal" ? 0 : vramBytes);

export function fitOf(bytes: number, backend: Memory): Fit {
  const needed = bytes + WORKING_BYTES;
  if (needed > memoryOf(backend)) return "too large";
  const withCache = needed + DEFAULTS.cpuKvBudgetGb * 1e9;
  return withCache <= backend.vramBytes ? "fits the GPU" : withCache <= 0.8 * memoryOf(backend) ? "fits" : "tight";
}

export function checkFits({ name, bytes }: Pick<LocalModel, "name" | "bytes">, backend: Memory): void {
  if (fitOf(bytes, backend) !== "too large") return;
  throw new InputError(
    `${name} needs about ${byteSize(bytes + WORKING_BYTES)} of memory and this machine has ${byteSize(memoryOf(backend))}. Choose a smaller model or fewer bits.`,
  );
}

function tokenizerOf(model: LlamaModel, vocabulary: readonly string[]): Tokenizer {
  // User-defined markers such as <think> steer a model just as control tokens do.
  const isControl = (piece: string, token: number) => {
    if (!/^[<[].+[>\]]$/.test(piece)) return false;
    const { control, userDefined, unknown } = model.getTokenAttributes(token as Token);
    return control || userDefined || unknown;
  };
  return {
    tokenize: (text) => model.tokenize(text, true),
    bos: model.tokens.shouldPrependBosToken ? model.tokens.bos : null,
    controlNames: vocabulary.filter(isControl),
    letters: letterTokens(vocabulary),
    ends: [...new Set([...lineEndTokens(vocabulary), model.tokens.eos ?? [], model.tokens.eot ?? []].flat())],
  };
}

async function budgetOf(model: LlamaModel, gigabytes: number | undefined): Promise<KvBudget> {
  const onGpu = model.gpuLayers > 0;
  const fallback = onGpu
    ? Math.max(DEFAULTS.cpuKvBudgetGb * 1e9, (await model.llama.getVramState()).free / 2)
    : DEFAULTS.cpuKvBudgetGb * 1e9;
  return {
    bytes: gigabytes === undefined ? fallback : gigabytes * 1e9,
    bytesPerToken: kvBytesPerToken(model.fileInfo.architectureMetadata),
    maxSequences: MAX_SEQUENCES[onGpu ? "gpu" : "cpu"],
  };
}

export async function loadTeacher(local: LocalModel, settings: TeacherSettings): Promise<Teacher> {
  const backend = await describeBackend();
  checkFits(local, backend);
  // A full sliding-window cache keeps prefixes reusable.
  const options = {
    modelPath: local.path,
    defaultContextFlashAttention: "auto",
    defaultContextSwaFullCache: true,
  } as const;
  const model = await (await loadLlama()).loadModel(options).catch((error: Error) => {
    throw new InputError(
      `${local.path} cannot be loaded (${error.message}). If the file is cut short or damaged, download it again.`,
    );
  });
  try {
    const { chat_template: source, ggml } = model.fileInfo.metadata.tokenizer;
    if (!source)
      throw new InputError(
        `${local.name} has no chat template, so it is probably a base model. Use its Instruct or Chat version.`,
      );
    const template = { source, bos: model.tokens.bosString ?? "", eos: model.tokens.eosString ?? "" };
    const frames = {
      letters: chatFrame(template, LAYOUTS.letters.system),
      names: chatFrame(template, LAYOUTS.names.system),
    };
    const budget = await budgetOf(model, settings.kvBudget);
    const contextLimit = Math.min(
      settings.context ?? DEFAULTS.maxContext,
      model.trainContextSize,
      longestContext(budget),
    );
    return new Teacher({
      model,
      budget,
      contextLimit,
      keepsContext: settings.isServing ?? false,
      sideBySide: settings.sideBySide,
      backend: backendLabel(model.gpuLayers > 0 ? backend : { ...backend, name: "cpu" }),
      prompts: new PromptWriter(frames, tokenizerOf(model, ggml.tokens), contextLimit - 1),
      thinkingSkips: thinkingSkips(template, frames.letters),
    });
  } catch (error) {
    await model.dispose();
    throw error;
  }
}
