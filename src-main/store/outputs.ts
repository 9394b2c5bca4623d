import type { Workspace } from "./workspace.ts";

/** A file that a labelling wrote. */
export interface OutputRecord {
  path: string;
  labellingId: number;
  /** The last record of labels at that time. */
  labelsId: number;
  /** Digests of its bytes: as it was written, and when its labels were last taken in. */
  written: string;
  returned: string | null;
}

export function findOutput(workspace: Workspace, path: string): OutputRecord | undefined {
  const query =
    "SELECT path, labelling_id AS labellingId, labels_id AS labelsId, written, returned FROM outputs WHERE path = ?";
  return workspace.prepare<[string], OutputRecord>(query).get(path);
}

export function addOutput(workspace: Workspace, output: Omit<OutputRecord, "returned">): void {
  workspace.prepare("REPLACE INTO outputs VALUES (@path, @labellingId, @labelsId, @written, NULL)").run(output);
}

export function markReturned(workspace: Workspace, labellingId: number, path: string, digest: string): void {
  workspace
    .prepare("UPDATE outputs SET returned = ? WHERE path = ? AND labelling_id = ?")
    .run(digest, path, labellingId);
}
