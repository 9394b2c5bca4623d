import type { Monitor } from "../common/progress.ts";
import { listModels, modelsFolder, type LocalModel } from "../models/library.ts";
import { backendLabel, defaultTeacher, describeBackend, type Backend } from "../scoring/backend.ts";
import { offload } from "./threads/offload.ts";
import type { WorkspaceHealth } from "./workspace-health.ts";

export interface Diagnosis {
  node: string;
  backend: Backend & { label: string };
  freeMemoryBytes: number;
  defaultTeacher: string;
  modelsFolder: string;
  models: LocalModel[];
  workspace: WorkspaceHealth;
}

export async function diagnose(workspace: string, monitor: Monitor): Promise<Diagnosis> {
  const backend = await describeBackend();
  return {
    node: process.versions.node,
    backend: { ...backend, label: backendLabel(backend) },
    freeMemoryBytes: process.availableMemory(),
    defaultTeacher: defaultTeacher(backend),
    modelsFolder: modelsFolder(),
    models: await listModels(),
    workspace: await offload("inspectWorkspace", { workspace }, monitor),
  };
}
