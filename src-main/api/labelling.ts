import { z } from "zod";
import { DECISIONS } from "../analysis/policy/sheet.ts";
import { DEFAULTS } from "../common/defaults.ts";
import { PURPOSES } from "../store/answers.ts";
import { offload } from "../workflows/threads/offload.ts";
import {
  at,
  change,
  encoder,
  handler,
  id,
  index,
  nameOrPath,
  path,
  query,
  reading,
  target,
  teacher,
  words,
} from "./handler.ts";

const label = () => import("../workflows/labelling/label.ts");
const review = () => import("../workflows/labelling/review.ts");
const policies = () => import("../store/policies.ts");
const policyFile = () => import("../formats/labelling/policy-file.ts");

const name = words.max(200);
const mode = z.enum(["both", "train", "check", "review"]);

const settling = {
  toLabel: path.optional(),
  count: z.int().min(1).max(2000).optional(),
  check: z.int().min(1).optional(),
  savePolicy: name.optional(),
};

export const labellingHandlers = {
  label: handler(
    {
      file: path,
      out: path.optional(),
      options: nameOrPath.optional(),
      descriptions: path.optional(),
      none: words.optional(),
      target: target.optional(),
      delta: z.number().gt(0).max(0.5).optional(),
      labelsAreRandom: z.boolean().optional(),
      encoder: encoder.optional(),
      policy: z.union([z.literal(false), nameOrPath]).optional(),
      answers: path.optional(),
      seed: z.int().optional(),
      instruction: words.optional(),
      teacherSeconds: z.number().positive().default(DEFAULTS.teacherSeconds),
      ...settling,
      ...reading,
      ...teacher,
    },
    async (params, context) => (await label()).label(params, context),
  ),

  "labellings.list": handler({}, (_, context) =>
    query(context, import("../store/labellings.ts"), (store, workspace) => ({
      labellings: store.listLabellings(workspace),
    })),
  ),
  "labellings.show": handler({ id }, ({ id }, context) =>
    query(context, review(), ({ showLabelling }, workspace) => showLabelling(workspace, id)),
  ),
  "labellings.advance": handler(
    { id, out: path.optional(), train: z.boolean().optional(), goOn: z.boolean().optional(), ...settling },
    async ({ id, ...options }, context) => (await label()).advance(id, options, context),
  ),
  "labellings.rows": handler(
    {
      id,
      decision: z.enum(DECISIONS).optional(),
      label: z.string().optional(),
      page: index,
    },
    (input, context) => offload("labellingRows", at(input, context), context),
  ),
  "labellings.remove": handler({ id }, (input, context) => offload("deleteLabelling", at(input, context), context)),

  "review.next": handler({ id, mode }, ({ id, mode }, context) =>
    query(context, review(), ({ nextTurn }, workspace) => nextTurn(workspace, id, mode)),
  ),
  "review.answer": handler(
    { id, mode, text: index, label: words.max(1000), purpose: z.enum(PURPOSES) },
    ({ id, mode, text, label, purpose }, context) =>
      change(context, review(), ({ answer, nextTurn }, workspace) => {
        answer(workspace, id, text, label, purpose);
        return nextTurn(workspace, id, mode);
      }),
  ),
  "review.undo": handler({ id, mode }, ({ id, mode }, context) =>
    change(context, review(), ({ undo }, workspace) => undo(workspace, id, mode)),
  ),

  "policies.list": handler({}, (_, context) =>
    query(context, policies(), ({ listPolicies }, workspace) => ({ policies: listPolicies(workspace) })),
  ),
  "policies.export": handler({ name, out: path }, async ({ name, out }, context) => {
    const policy = await query(context, policies(), ({ getPolicy }, workspace) => getPolicy(workspace, name));
    await (await policyFile()).writePolicyFile(out, policy);
    return { out };
  }),
  "policies.import": handler({ file: path, name: name.optional() }, async ({ file, name }, context) => {
    const read = await (await policyFile()).readPolicyFile(file);
    const policy = { ...read, name: name ?? read.name };
    await change(context, policies(), ({ addPolicy }, workspace) => addPolicy(workspace, policy));
    return { name: policy.name };
  }),
  "policies.remove": handler({ name }, ({ name }, context) =>
    change(context, policies(), ({ removePolicy }, workspace) => removePolicy(workspace, name)),
  ),

  student: handler(
    {
      folder: path,
      source: words.optional(),
      encoding: reading.encoding,
      encoder: encoder.default(DEFAULTS.encoder),
      savePolicy: name.optional(),
      trainedOn: z.enum(["gold", "soft", "both"]).default("both"),
    },
    async (input, context) => {
      const chosen = await query(
        context,
        import("../workflows/scorers/choose-encoder.ts"),
        ({ chooseEncoder }, workspace) => chooseEncoder(workspace, input.encoder, context),
      );
      return offload("compareStudents", { ...at(input, context), encoder: chosen }, context);
    },
  ),
};
