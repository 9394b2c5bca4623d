import { isAbsolute } from "node:path";
import { ONNX } from "../../models/encoder-files.ts";
import { listInPlace, listModels, type LocalModel } from "../../models/library.ts";
import { backendLabel, defaultTeacher, describeBackend } from "../../scoring/backend.ts";
import { fitOf, type Fit } from "../../scoring/load-teacher.ts";
import { runJob, type JobContext } from "../job.ts";
import { obtainModel } from "./obtain-model.ts";
import type { ModelChoice } from "./chosen.ts";

export interface Shelf {
  backend: string;
  memoryBytes: number;
  defaultTeacher: string;
  /** `isOwnFile`: the user's file, used where it is, which removing leaves alone. */
  models: (LocalModel & { isEncoder: boolean; isOwnFile: boolean; fit: Fit })[];
}

export async function describeShelf(): Promise<Shelf> {
  const backend = await describeBackend();
  const models = (await listModels()).map(({ name, quant, path, bytes, file }) => ({
    name,
    quant,
    path,
    bytes,
    isEncoder: quant === ONNX,
    isOwnFile: isAbsolute(file),
    fit: fitOf(bytes, quant === ONNX ? { ...backend, vramBytes: 0 } : backend),
  }));
  return {
    backend: backendLabel(backend),
    memoryBytes: backend.ramBytes,
    defaultTeacher: defaultTeacher(backend),
    models,
  };
}

/** Downloads or converts a model as a job. A GGUF file on disk is listed where it is. */
export function addModel(params: ModelChoice, context: JobContext): Promise<object> {
  return runJob({ kind: "pull", params, identity: params }, context, async (_, monitor) => {
    const model = await obtainModel(params, monitor);
    if (model.name === model.path) await listInPlace(model);
    return {};
  });
}
