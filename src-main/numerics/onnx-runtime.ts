import type { InferenceSession, TensorConstructor } from "onnxruntime-web";
import { threadLimit } from "./threads.ts";

export interface OnnxSession {
  session: InferenceSession;
  Tensor: TensorConstructor;
  runtime: "native" | "WebAssembly";
}

/** The native package is optional, since its install fails where it cannot download. The other has the same API. */
export async function openOnnx(
  model: string | Uint8Array,
  options: InferenceSession.SessionOptions = {},
): Promise<OnnxSession> {
  const native = await import("onnxruntime-node").catch(() => undefined);
  const { InferenceSession, Tensor } = native ?? (await import("onnxruntime-web"));
  const session = await InferenceSession.create(model as string, {
    intraOpNumThreads: Math.min(threadLimit(), 16),
    logSeverityLevel: 3,
    // The caller works between runs, and a spinning thread would take its core.
    extra: { session: { intra_op: { allow_spinning: "0" } } },
    ...options,
  });
  return { session, Tensor, runtime: native ? "native" : "WebAssembly" };
}
