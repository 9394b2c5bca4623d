import { existsSync } from "node:fs";
import { toFailure } from "../common/errors.ts";
import { listDatasets } from "../store/datasets.ts";
import { listRuns } from "../store/runs.ts";
import { checkHealth, withWorkspace } from "../store/workspace.ts";

export interface WorkspaceHealth {
  path: string;
  healthy: boolean;
  summary: string;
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
