import { z } from "zod";
import { DEFAULTS } from "../common/defaults.ts";
import { READOUTS } from "../scoring/scorer.ts";
import { offload } from "../workflows/threads/offload.ts";
import {
  at,
  change,
  encoder,
  handler,
  id,
  index,
  keyEnv,
  model,
  path,
  query,
  reading,
  seed,
  source,
  target,
  teacher,
  words,
} from "./handler.ts";

const reportFile = path.refine((file) => /\.(md|html?)$/i.test(file), "must end in .md or .html");

const studies = () => import("../store/studies.ts");
const views = () => import("../workflows/worth/studies.ts");

export const worthHandlers = {
  worth: handler(
    {
      train: source,
      test: source.optional(),
      perClass: z.int().min(1).optional(),
      outOfScope: z.array(z.string()).optional(),
      outOfScopeRows: index.default(DEFAULTS.outOfScopeRows),
      writeSample: path.optional(),
      ...teacher,
      model: z.array(model).default([]),
      keyEnv: z.array(keyEnv).default([]),
      scores: z.array(path).default([]),
      readout: z.enum(READOUTS).default("names"),
      examplesPerClass: index.max(50).default(DEFAULTS.examplesPerClass),
      instruction: words.optional(),
      descriptions: path.optional(),
      encoder: encoder.default(DEFAULTS.encoder),
      labelsPerClass: z
        .array(z.int().min(1))
        .max(20)
        .default(DEFAULTS.labelsPerClass)
        .transform((sizes) => [...new Set(sizes)].sort((first, second) => first - second)),
      draws: z.int().min(1).max(20).default(DEFAULTS.draws),
      target: target.default(DEFAULTS.target),
      report: z.array(reportFile).default([]),
      seed,
      ...reading,
    },
    async (params, context) => (await import("../workflows/worth/worth.ts")).worth(params, context),
  ),

  "studies.list": handler({}, (_, context) =>
    query(context, studies(), ({ listStudies }, workspace) => ({ studies: listStudies(workspace) })),
  ),
  "studies.show": handler({ id }, ({ id }, context) =>
    query(context, views(), ({ showStudy }, workspace) => showStudy(workspace, id)),
  ),
  "studies.document": handler({ id, format: z.enum(["md", "html"]) }, ({ id, format }, context) =>
    query(context, views(), ({ showStudy, studyDocument }, workspace) =>
      studyDocument(showStudy(workspace, id), format),
    ),
  ),
  "studies.export": handler({ id, out: reportFile }, (input, context) =>
    offload("exportStudy", at(input, context), context),
  ),
  "studies.remove": handler({ id }, ({ id }, context) =>
    change(context, studies(), ({ removeStudy }, workspace) => removeStudy(workspace, id)),
  ),

  "answers.rows": handler(
    {
      id,
      filter: z
        .strictObject({
          gold: index,
          answer: index,
          inScope: z.boolean(),
          isWrong: z.boolean(),
          bin: index,
          group: z.strictObject({
            source: z.string(),
            type: z.string(),
            temperature: z.number().positive(),
            shift: z.number(),
          }),
          classifier: z.strictObject({ studyId: id, size: index }),
        })
        .partial(),
      page: index,
    },
    (input, context) => offload("answerRows", at(input, context), context),
  ),
};
