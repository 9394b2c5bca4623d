import { getListedDataset, setListed, type Dataset } from "../../store/datasets.ts";
import { datasetDependents, deleteUnneeded, type Dependent } from "../../store/dependents.ts";
import { atomically, withWorkspace, type Workspace } from "../../store/workspace.ts";

/** It leaves the lists at once. Its rows go when the last of its dependents does. */
export function removeDataset(workspace: Workspace, id: number): Dataset & { dependents: Dependent[] } {
  return atomically(workspace, () => {
    const removed = { ...getListedDataset(workspace, id), dependents: datasetDependents(workspace, id) };
    setListed(workspace, id, false);
    deleteUnneeded(workspace);
    return removed;
  });
}

export function deleteDataset({
  workspace,
  id,
}: {
  workspace: string;
  id: number;
}): Promise<ReturnType<typeof removeDataset>> {
  return withWorkspace(workspace, (opened) => removeDataset(opened, id));
}
