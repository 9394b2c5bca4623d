import type { Llama } from "node-llama-cpp";
import { threadLimit } from "../numerics/threads.ts";

export interface Backend {
  name: "cuda" | "metal" | "vulkan" | "cpu";
  devices: string[];
  threads: number;
  ramBytes: number;
  vramBytes: number;
  llamaCpp: string;
}

let llama: Promise<Llama> | undefined;

/** llama.cpp on the best backend that this machine has. It is loaded once, on first use. */
export function loadLlama(): Promise<Llama> {
  return (llama ??= import("node-llama-cpp").then(async ({ getLlama, LlamaLogLevel }) => {
    const loaded = await getLlama({
      build: "never",
      progressLogs: "stderr",
      logLevel: LlamaLogLevel.error,
      logger: (_, message) => console.error(`llama.cpp: ${message.trimEnd()}`),
    });
    // The library's own default is at least four threads, which fight over fewer cores.
    loaded.maxThreads = Math.max(1, Math.min(loaded.cpuMathCores, threadLimit()));
    return loaded;
  }));
}

export async function describeBackend(): Promise<Backend> {
  const loaded = await loadLlama();
  return {
    name: loaded.gpu || "cpu",
    devices: await loaded.getGpuDeviceNames(),
    threads: loaded.maxThreads,
    ramBytes: Math.min((await loaded.getRamState()).total, process.constrainedMemory() || Infinity),
    vramBytes: (await loaded.getVramState()).total,
    llamaCpp: loaded.llamaCppRelease.release,
  };
}

export function backendLabel({ name, devices, threads }: Backend): string {
  return name === "cpu"
    ? `CPU (${threads} threads)`
    : `${{ cuda: "CUDA", metal: "Metal", vulkan: "Vulkan" }[name]} (${devices.join(", ")})`;
}

/** The 7B model's weights take 4.7 GB, and its cache and working memory about 2 more. */
const VRAM_FOR_7B = 7.5e9;

export function defaultTeacher({ vramBytes }: Pick<Backend, "vramBytes">): string {
  if (process.env.CREDENCE_MODEL) return process.env.CREDENCE_MODEL;
  return vramBytes >= VRAM_FOR_7B ? "Qwen/Qwen2.5-7B-Instruct-GGUF" : "HuggingFaceTB/SmolLM2-1.7B-Instruct";
}
