import { z } from "zod";
import { offload } from "../workflows/threads/offload.ts";
import { datasetFormat } from "./decisions.ts";
import { at, handler, id, index, path, prefix, query } from "./handler.ts";

export const storedHandlers = {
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
  "runs.compare": handler({ ids: z.array(id).min(2, "give two or more runs").max(12) }, (input, context) =>
    offload("compareRuns", at(input, context), context),
  ),
  "runs.pairedRows": handler(
    {
      ids: z.array(id).length(2),
      which: z.enum(["all", "only the first right", "only the second right", "both wrong"]),
      page: index,
    },
    (input, context) => offload("pairedRows", at(input, context), context),
  ),
  /** Importing, as a job. */
  "runs.add": handler({ folder: path }, async (params, context) =>
    (await import("../workflows/job.ts")).runJob(
      { kind: "importScores", params, identity: params },
      context,
      async (_, monitor) => ({
        runId: (await offload("importRuns", at(params, context), monitor)).runs[0].id,
      }),
    ),
  ),
  "embeddings.clear": handler({}, (input, context) => offload("forgetEmbeddings", at(input, context), context)),
  "runs.remove": handler({ id }, (input, context) => offload("deleteRun", at(input, context), context)),
};
