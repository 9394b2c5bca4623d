import { z } from "zod";
import { SORTS } from "../analysis/dataset/catalogue.ts";
import { ROW_FILTER as filter } from "../analysis/dataset/filter.ts";
import { offload } from "../workflows/threads/offload.ts";
import { at, change, handler, id, index, path, query, reading, seed, words } from "./handler.ts";

const store = () => import("../store/datasets.ts");

const source = { source: path, ...reading, noLabels: z.boolean().optional() };
const label = words.max(1000);

const edit = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("label"), position: index, label: label.nullable() }),
  z.strictObject({ kind: z.literal("rename"), from: label, to: label }),
  z.strictObject({
    kind: z.literal("split"),
    shares: z
      .array(z.number().min(0))
      .length(3)
      .refine((shares) => shares.some(Boolean), "one must be above 0"),
    seed,
  }),
  z.strictObject({ kind: z.literal("undo"), editId: id.optional() }),
]);

export const datasetHandlers = {
  "datasets.list": handler({}, (_, context) =>
    query(context, store(), ({ listDatasets }, workspace) => ({ datasets: listDatasets(workspace) })),
  ),
  "datasets.preview": handler(source, (input, context) => offload("previewSource", input, context)),
  "datasets.import": handler(source, (input, context) => offload("importDataset", at(input, context), context)),
  /** The same as a job, which leaves the dataset ready to browse. */
  "datasets.add": handler(source, async (params, context) =>
    (await import("../workflows/job.ts")).runJob(
      { kind: "import", params, identity: params },
      context,
      async (_, monitor) => {
        const { id } = await offload("importDataset", at(params, context), monitor);
        monitor.progress({ stage: "Indexing", done: 0, total: null, unit: "rows" });
        await offload(
          "browseDataset",
          at({ id, filter: {}, sort: { by: "position", descending: false } as const, page: 0 }, context),
          monitor,
        );
        return { datasetId: id };
      },
    ),
  ),
  "datasets.show": handler({ id }, ({ id }, context) =>
    query(context, import("../workflows/dataset/browse.ts"), ({ showDataset }, workspace) =>
      showDataset(workspace, id),
    ),
  ),
  "datasets.browse": handler(
    { id, filter, sort: z.strictObject({ by: z.enum(SORTS), descending: z.boolean() }), page: index },
    (input, context) => offload("browseDataset", at(input, context), context),
  ),
  "datasets.edit": handler({ id, edit }, (input, context) => offload("editDataset", at(input, context), context)),
  "datasets.credit": handler(
    { id, licence: z.string().max(1000), credit: z.string().max(5000) },
    ({ id, ...about }, context) =>
      change(context, store(), ({ addAbout }, workspace) => addAbout(workspace, id, about)),
  ),
  "datasets.export": handler({ id, out: path, filter: filter.optional() }, (input, context) =>
    offload("exportDataset", at(input, context), context),
  ),
  /** Whose labels it shows, exports and gives to jobs. */
  "datasets.question": handler({ id, questionId: id }, ({ id: datasetId, questionId }, context) =>
    change(context, store(), ({ showQuestionOf }, workspace) => showQuestionOf(workspace, { datasetId, questionId })),
  ),
  "datasets.remove": handler({ id }, (input, context) => offload("deleteDataset", at(input, context), context)),
};
