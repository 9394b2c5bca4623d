import type { Workspace } from "../store/workspace.ts";
import { offload } from "../workflows/offload.ts";
import { datasetFormat } from "./decisions.ts";
import { at, handler, id, path, prefix, reading, type Context } from "./handler.ts";

/** For queries that are quick enough for the main thread. */
export async function query<Module, T>(
  context: Context,
  module: Promise<Module>,
  ask: (module: Module, workspace: Workspace) => T | Promise<T>,
): Promise<T> {
  const [{ withWorkspace }, loaded] = await Promise.all([import("../store/workspace.ts"), module]);
  return withWorkspace(context.workspace, (workspace) => ask(loaded, workspace));
}

export const storedHandlers = {
  "datasets.list": handler({}, (_, context) =>
    query(context, import("../store/datasets.ts"), (store, workspace) => ({ datasets: store.listDatasets(workspace) })),
  ),
  "datasets.import": handler({ source: path, ...reading }, (input, context) =>
    offload("importDataset", at(input, context), context),
  ),
  "datasets.export": handler({ id, out: path }, (input, context) =>
    offload("exportDataset", at(input, context), context),
  ),
  "datasets.remove": handler({ id }, (input, context) => offload("deleteDataset", at(input, context), context)),

  "runs.list": handler({}, (_, context) =>
    query(context, import("../store/runs.ts"), (store, workspace) => ({ runs: store.listRuns(workspace) })),
  ),
  "runs.show": handler({ id }, (input, context) => offload("describeRun", at(input, context), context)),
  "runs.import": handler({ folder: path }, (input, context) => offload("importRuns", at(input, context), context)),
  "runs.export": handler({ id, out: prefix, format: datasetFormat }, async (input, context) => {
    const { kind } = await query(context, import("../store/runs.ts"), ({ getRun }, workspace) =>
      getRun(workspace, input.id),
    );
    return offload(kind === "decisions" ? "exportDecisions" : "exportOrders", at(input, context), context);
  }),
  "embeddings.clear": handler({}, (input, context) => offload("forgetEmbeddings", at(input, context), context)),
  "runs.remove": handler({ id }, (input, context) => offload("deleteRun", at(input, context), context)),
};
