import { writeFile } from "node:fs/promises";
import { z } from "zod";
import type { Policy } from "../../analysis/policy/policy.ts";
import { readCheckedJson } from "../checked-json.ts";
import { checkIsNew, writeWhole } from "../whole-files.ts";

const numbers = z.array(z.number());
const cuts = z.array(z.tuple([z.number(), z.int().min(0)]));

const option = z.object({
  id: z.int(),
  name: z.string().min(1),
  description: z.string(),
  isListed: z.boolean(),
  formerNames: z.array(z.string()).optional(),
  mergedInto: z.int().optional(),
  isRemoved: z.boolean().optional(),
});

const definition = z
  .object({
    instruction: z.string().nullable(),
    options: z.array(option),
    isClosed: z.boolean(),
    none: z.int().positive().optional(),
    meaning: z.int(),
  })
  .refine(
    ({ options, none = 0 }) =>
      none <= options.length &&
      options.every(
        ({ id, mergedInto = id }, at) =>
          id === at + 1 &&
          options[mergedInto - 1] !== undefined &&
          (mergedInto === id || options[mergedInto - 1].mergedInto === undefined),
      ),
    "its options do not fit together. Export it again",
  );

const policy: z.ZodType<Policy> = z
  .object({
    format: z.literal(
      "credence-policy-1",
      'a policy file has "format": "credence-policy-1". If it is newer, update Credence',
    ),
    name: z.string().min(1),
    savedAt: z.string(),
    source: z.string(),
    question: z.object({ uid: z.string(), name: z.string().min(1), definition }).optional(),
    encoder: z.object({ name: z.string(), key: z.string() }),
    classes: z.array(z.string()).min(2),
    predictor: z.object({
      mean: numbers,
      weights: z.array(numbers),
      intercepts: numbers,
      calibrated: z.boolean(),
      centreShare: z.number(),
    }),
    profile: z.object({
      rows: z.int().min(0),
      picks: z.array(z.int().min(0)),
      cuts: z.object({ confidence: cuts, familiarity: cuts }),
    }),
    certificate: z
      .object({
        file: z.string(),
        at: z.string(),
        target: z.number(),
        delta: z.number(),
        threshold: z.number(),
        accepted: z.number(),
        checkRows: z.number(),
        labelsDeclaredRandom: z.boolean(),
        usedTeacher: z.boolean(),
      })
      .nullable(),
  })
  .refine(
    ({ classes, predictor: { mean, weights, intercepts }, profile }) =>
      [weights, intercepts, profile.picks].every(({ length }) => length === classes.length) &&
      weights.every(({ length }) => length === mean.length),
    "its weights do not fit its classes. Export it again",
  );

export function readPolicyFile(path: string): Promise<Policy> {
  return readCheckedJson(path, policy);
}

export function writePolicyFile(path: string, document: Policy): Promise<void> {
  checkIsNew(path);
  return writeWhole([[path, (draft) => writeFile(draft, `${JSON.stringify(document)}\n`)]]);
}
