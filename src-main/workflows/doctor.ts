import { existsSync } from "node:fs";
import { toFailure } from "../common/errors.ts";
import type { Monitor } from "../common/progress.ts";
import { listModels, modelsFolder, type LocalModel } from "../models/library.ts";
import { backendLabel, defaultTeacher, describeBackend, type Backend } from "../scoring/backend.ts";
import { listDatasets } from "../store/datasets.ts";
import { listRuns } from "../store/runs.ts";
import { checkHealth, withWorkspace } from "../store/workspace.ts";
import { offload } from "./offload.ts";

export interface WorkspaceHealth {
  path: string;
  healthy: boolean;
  summary: string;
}

export interface Diagnosis {
  node: string;
  backend: Backend & { label: string };
  freeMemoryBytes: number;
  defaultTeacher: string;
  modelsFolder: string;
  models: LocalModel[];
  workspace: WorkspaceHealth;
}

export async function inspectWorkspace({ workspace: path }: { workspace: string }): Promise<WorkspaceHealth> {
  if (!existsSync(path)) return { path, healthy: true, summary: "not created yet" };
  try {
    return await withWorkspace(path, (workspace) => {
      const { format, integrity } = checkHealth(workspace);
      if (integrity !== "ok") return { path, healthy: false, summary: `damaged (${integrity}). Restore a copy of it.` };
      return {
        path,
        healthy: true,
        summary: `healthy, format ${format}, datasets: ${listDatasets(workspace).length}, runs: ${listRuns(workspace).length}`,
      };
    });
  } catch (error) {
    return { path, healthy: false, summary: toFailure(error).message };
  }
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
