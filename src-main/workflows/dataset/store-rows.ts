import { addDatasetRows, type FlatRows } from "../../store/dataset-rows.ts";
import { withWorkspace } from "../../store/workspace.ts";

export function storeRows({
  workspace: path,
  id,
  first,
  values,
}: {
  workspace: string;
  id: number;
  first: number;
  values: FlatRows;
}): Promise<void> {
  return withWorkspace(path, (workspace) => addDatasetRows(workspace, id, first, values));
}
