import { z } from "zod";
import { ABSTENTION_METHODS, PREDICTORS } from "../analysis/orders/methods.ts";
import { DEFAULTS, MAX_OPTIONS } from "../common/defaults.ts";
import { READOUTS } from "../scoring/scorer.ts";
import { offload } from "../workflows/threads/offload.ts";
import {
  at,
  handler,
  id,
  index,
  nameOrPath,
  path,
  prefix,
  reading,
  seed,
  source,
  teacher,
  words,
  type Context,
} from "./handler.ts";

const flag = z.boolean().default(false);

const orderFlags = { allOrdersCsv: path.optional(), allOrders: words.optional() };

const sources = {
  estimationDataPath: prefix.optional(),
  estimationRun: id.optional(),
  applicationDataPath: prefix.optional(),
  applicationRun: id.optional(),
  ...orderFlags,
  numOptions: z.int().min(2).max(MAX_OPTIONS).optional(),
  resultPath: path.optional(),
  halves: z.boolean().optional(),
};

const mixture = {
  scenario: z.enum(["classification", "mcq"]),
  useCensor: flag,
  censorRatio: z.number().min(0).lt(0.5).default(DEFAULTS.censorRatio),
  steps: z.int().min(1).max(100_000).default(DEFAULTS.mixtureSteps),
  untilConverged: flag,
  balanced: flag,
};

const setup = z.strictObject({ id, estimationId: id.optional(), ...mixture });

const selected = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
  z.strictObject({ kind: z.literal(kind), ...shape });

const selection = z.discriminatedUnion("kind", [
  selected("all", {}),
  selected("unstable", {}),
  selected("wrong under order", { order: index }),
  selected("picked at position", { order: index, position: index }),
  selected("wrong by method", { method: z.enum(PREDICTORS) }),
  selected("confusion", { method: z.enum(PREDICTORS), gold: index, answer: index }),
  selected("declined", { method: z.enum(ABSTENTION_METHODS), order: index, threshold: z.number() }),
  selected("z between", { option: index, dimension: index, from: z.number(), to: z.number() }),
  selected("estimation row", { row: index }),
]);

const inStudy = <Input extends { setup: z.output<typeof setup> }>(input: Input, context: Context) => ({
  ...input,
  setup: at(input.setup, context),
});

export const orderHandlers = {
  score: handler(
    {
      file: source,
      out: prefix.optional(),
      options: nameOrPath.optional(),
      answerAs: z.enum(["text", "letter", "index", "number"]).optional(),
      instruction: words.optional(),
      orders: words.optional(),
      ...orderFlags,
      adaptive: flag,
      readout: z.enum(READOUTS).optional(),
      examples: path.optional(),
      question: words.optional(),
      ...reading,
      ...teacher,
    },
    async (params, context) => (await import("../workflows/orders/score.ts")).score(params, context),
  ),

  gmm: handler(
    {
      ...sources,
      ...mixture,
      savedParamsPath: path.optional(),
      saveParamsPath: path.optional(),
      labels: z.union([index, z.literal("all")], 'give a whole number or "all"').default(DEFAULTS.supervisedLabels),
      seed,
    },
    (request, context) => offload("gmm", at(request, context), context),
  ),

  abstain: handler({ ...sources, gmmResultPath: path.optional() }, (request, context) =>
    offload("abstain", at(request, context), context),
  ),

  "orders.overview": handler({ setup }, (input, context) => offload("orderOverview", inStudy(input, context), context)),
  "orders.mixture": handler({ setup, option: index, x: index, y: index }, (input, context) =>
    offload("mixturePicture", inStudy(input, context), context),
  ),
  "orders.abstention": handler({ setup, order: index }, (input, context) =>
    offload("abstentionPicture", inStudy(input, context), context),
  ),
  "orders.rows": handler({ setup, selection, page: index }, (input, context) =>
    offload("orderRows", inStudy(input, context), context),
  ),
};
