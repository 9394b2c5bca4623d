import { readdir } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { DEFAULTS } from "../common/defaults.ts";
import { sampleFolder } from "../common/paths.ts";
import { handler, modelChoice, words } from "./handler.ts";

const library = () => import("../models/library.ts");

export const machineHandlers = {
  doctor: handler({}, async (_, context) =>
    (await import("../workflows/doctor.ts")).diagnose(context.workspace, context),
  ),

  "models.list": handler({}, async () => ({ models: await (await library()).listModels() })),
  "models.pull": handler(modelChoice, async (choice, context) =>
    (await import("../workflows/scorers/obtain-model.ts")).obtainModel(choice, context),
  ),
  "models.remove": handler({ model: words, quant: words.optional() }, async ({ model, quant }) => ({
    removed: await (await library()).removeModel(model, quant?.toUpperCase()),
  })),
  "models.shelf": handler({}, async () => (await import("../workflows/scorers/model-shelf.ts")).describeShelf()),
  "models.add": handler(modelChoice, async (choice, context) =>
    (await import("../workflows/scorers/model-shelf.ts")).addModel(choice, context),
  ),
  "models.offer": handler(modelChoice, async (choice, context) =>
    (await import("../workflows/scorers/obtain-model.ts")).describeOffer(choice, context.signal),
  ),

  "paths.suggest": handler({ typed: z.string() }, async ({ typed }) =>
    (await import("../workflows/suggest-paths.ts")).suggestPaths(typed),
  ),

  /** What the window's forms start from. */
  defaults: handler({}, async () => {
    const entries = await readdir(sampleFolder, { withFileTypes: true });
    const samples = entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(sampleFolder, name));
    // What a command need not spell out.
    const { seed, rows, prefill, encoder, labelsPerClass, draws, target, examplesPerClass, outOfScopeRows } = DEFAULTS;
    const flags = {
      seed,
      rows,
      prefill,
      encoder,
      labelsPerClass,
      draws,
      target,
      examplesPerClass,
      outOfScopeRows,
      format: "jsonl",
      distractors: "random",
    };
    return { ...DEFAULTS, flags, samples, outputFolder: join(homedir(), "credence-dataset") };
  }),
};
