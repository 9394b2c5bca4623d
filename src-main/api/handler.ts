import { existsSync } from "node:fs";
import { z } from "zod";
import { DEFAULTS } from "../common/defaults.ts";
import { InputError } from "../common/errors.ts";
import { joinPrefix, splitPrefix, userPath } from "../common/paths.ts";
import { readDatasetAddress } from "../../src-shared/dataset-address.ts";
import { isServerAddress, serverAddresses } from "../models/model-name.ts";
import type { Workspace } from "../store/workspace.ts";
import type { JobContext } from "../workflows/job.ts";

/** What a host gives to every call. */
export type Context = JobContext;

export interface Handler<Schema extends z.ZodType, Output> {
  input: Schema;
  run: (input: z.output<Schema>, context: Context) => Promise<Output>;
}

export function handler<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  run: (input: z.output<z.ZodObject<Shape>>, context: Context) => Promise<Output>,
): Handler<z.ZodObject<Shape>, Output> {
  return { input: z.strictObject(shape), run };
}

export const words = z.string().trim().min(1, "must not be empty");
export const path = z.string().min(1, "must not be empty").transform(userPath);
/** A table or a folder, or the address of a dataset in the workspace. */
export const source = z
  .string()
  .min(1, "must not be empty")
  .transform((given) => (readDatasetAddress(given) ? given : userPath(given)));
/** The start of file names. Unlike a path, it keeps a closing separator. */
export const prefix = z
  .string()
  .min(1, "must not be empty")
  .transform(splitPrefix)
  .transform(({ folder, start }) => joinPrefix(userPath(folder), start));
/** A name, or a path that is pinned to its place so that its job can be resumed from any folder. */
export const nameOrPath = words.transform((given) => (existsSync(userPath(given)) ? userPath(given) : given));
export const id = z.int().positive();
export const index = z.int().min(0);
export const encoder = nameOrPath;
export const target = z
  .number()
  .min(0.5, "give a share from 0.5 to just under 1, as in 0.95")
  .lt(1, "give a share from 0.5 to just under 1, as in 0.95");
export const seed = z.int().default(DEFAULTS.seed);

export const reading = {
  text: words.optional(),
  label: words.optional(),
  encoding: words.optional(),
  sheet: words.optional(),
};

export const model = nameOrPath.superRefine((given) => {
  if (isServerAddress(given)) serverAddresses(given);
});
export const keyEnv = z.string().superRefine((given) => {
  if (!/^[A-Z_][A-Z\d_]*$/.test(given))
    throw new InputError("--key-env takes the name of an environment variable, in capitals, and not the key itself.");
});

export const modelChoice = { model: model.optional(), quant: words.optional() };

export const at = <Input extends object>(input: Input, { workspace }: Context) => ({ ...input, workspace });

export const teacher = {
  ...modelChoice,
  prefill: z.string().max(1000).default(DEFAULTS.prefill),
  kvBudget: z.number().positive().optional(),
  context: z.int().min(64).optional(),
  keyEnv: keyEnv.optional(),
  concurrency: z.int().min(1).max(1024).optional(),
  timeout: z.number().positive().max(3600).optional(),
};

/** For queries that are quick enough for the main thread. */
export async function query<Module, T>(
  context: Context,
  module: Promise<Module>,
  ask: (module: Module, workspace: Workspace) => T | Promise<T>,
): Promise<T> {
  const [{ withWorkspace }, loaded] = await Promise.all([import("../store/workspace.ts"), module]);
  return withWorkspace(context.workspace, (workspace) => ask(loaded, workspace));
}

/** The same for one write, made by a person who may be watching a job that writes all the time. */
export async function change<Module, T>(
  context: Context,
  module: Promise<Module>,
  write: (module: Module, workspace: Workspace) => T,
): Promise<T> {
  const { atomically, whenFree } = await import("../store/workspace.ts");
  return query(context, module, (loaded, workspace) =>
    whenFree(workspace, () => atomically(workspace, () => write(loaded, workspace))),
  );
}
