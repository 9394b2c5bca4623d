import { z } from "zod";
import { DEFAULTS } from "../common/defaults.ts";
import { offload } from "../workflows/threads/offload.ts";
import { at, encoder, handler, id, path, reading, seed, source, teacher, words } from "./handler.ts";

const ROWS_RULE = "give three whole numbers, for train, validation and test, as in 1000,300,300";

export const datasetFormat = z.enum(["jsonl", "parquet"]).default("jsonl");

export const decisionHandlers = {
  build: handler(
    {
      sources: z.array(source).min(1, "give at least one table or folder"),
      out: path,
      format: datasetFormat,
      rows: z
        .array(z.int(ROWS_RULE).min(0, ROWS_RULE))
        .length(3, ROWS_RULE)
        .refine((rows) => rows.some((count) => count > 0), "ask for at least one row")
        .default(DEFAULTS.rows),
      seed,
      distractors: z.enum(["random", "hard"]).default("random"),
      encoder: encoder.default(DEFAULTS.encoder),
      instruction: words.optional(),
      licence: words.optional(),
      credit: words.optional(),
      exclude: z.array(words).optional(),
      descriptions: path.optional(),
      about: path.optional(),
      ...reading,
      ...teacher,
    },
    async (params, context) => (await import("../workflows/decisions/build.ts")).build(params, context),
  ),

  calibrate: handler({ folder: path, out: path.optional(), encoding: reading.encoding, seed }, (request, context) =>
    offload("calibrateFolder", request, context),
  ),

  "runs.calibration": handler({ id }, (input, context) => offload("calibrateRun", at(input, context), context)),
};
