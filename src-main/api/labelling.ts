import { z } from "zod";
import { DECISIONS } from "../analysis/audit/decisions.ts";
import { DEFAULTS } from "../common/defaults.ts";
import { PURPOSES } from "../store/labels.ts";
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
  source,
  target,
  teacher,
  words,
} from "./handler.ts";

const label = () => import("../workflows/labelling/label.ts");
const review = () => import("../workflows/labelling/review.ts");
const stored = () => import("../workflows/labelling/stored.ts");
const policies = () => import("../store/policies.ts");
const policyFile = () => import("../formats/labelling/policy-file.ts");

const name = words.max(200);
const author = name.optional();
const mode = z.enum(["both", "train", "check", "review"]);

const stepping = {
  toLabel: path.optional(),
  count: z.int().min(1).max(2000).optional(),
  check: z.int().min(1).optional(),
  savePolicy: name.optional(),
};

export const labellingHandlers = {
  label: handler(
    {
      file: source,
      out: path.optional(),
      question: name.optional(),
      options: nameOrPath.optional(),
      descriptions: path.optional(),
      none: words.optional(),
      target: target.optional(),
      delta: z.number().gt(0).max(0.5).optional(),
      labelsAreRandom: z.boolean().optional(),
      encoder: encoder.optional(),
      policy: z.union([z.literal(false), nameOrPath]).optional(),
      run: z.union([z.literal(false), id]).optional(),
      answers: z.array(path).optional(),
      author,
      newLabels: z.boolean().optional(),
      missing: z.enum(["keep", "drop"]).optional(),
      recover: z.boolean().optional(),
      seed: z.int().optional(),
      instruction: words.optional(),
      teacherSeconds: z.number().positive().default(DEFAULTS.teacherSeconds),
      ...stepping,
      ...reading,
      ...teacher,
    },
    async (params, context) => (await label()).label(params, context),
  ),

  "labellings.list": handler({}, (input, context) => offload("currentLabellings", at(input, context), context)),
  "labellings.show": handler({ id }, (input, context) => offload("showLabelling", at(input, context), context)),
  "labellings.labels": handler({ id, row: words.optional() }, (input, context) =>
    offload("labelHistory", at(input, context), context),
  ),
  "labellings.set": handler(
    { id, row: words, label: words.max(1000).nullable(), author, newLabels: z.boolean().optional() },
    ({ id, row, label, ...how }, context) =>
      change(context, stored(), ({ setLabel }, workspace) => setLabel(workspace, id, row, label, how)),
  ),
  "labellings.reopen": handler({ id, rows: z.array(words).default([]), author }, ({ id, rows, author }, context) =>
    change(context, stored(), ({ reopenRows }, workspace) => reopenRows(workspace, id, rows, author)),
  ),
  "labellings.pack": handler({ id, out: path }, (input, context) =>
    offload("packLabelling", at(input, context), context),
  ),
  "labellings.import": handler({ file: path }, (input, context) =>
    offload("importLabelling", at(input, context), context),
  ),
  "labellings.advance": handler(
    {
      id,
      out: path.optional(),
      train: z.enum(["both", "train"]).optional(),
      goOn: z.boolean().optional(),
      ...stepping,
    },
    async ({ id, ...options }, context) => (await label()).advance(id, options, context),
  ),
  "labellings.rows": handler(
    {
      id,
      decision: z.enum(DECISIONS).optional(),
      label: z.string().optional(),
      position: index.optional(),
      search: z.string().max(1000).optional(),
      page: index,
    },
    (input, context) => offload("labellingRows", at(input, context), context),
  ),
  "labellings.remove": handler({ id }, (input, context) => offload("deleteLabelling", at(input, context), context)),

  "review.next": handler({ id, mode }, ({ id, mode }, context) =>
    change(context, review(), ({ nextTurn }, workspace) => nextTurn(workspace, id, mode)),
  ),
  "review.answer": handler(
    {
      id,
      mode,
      position: index,
      label: words.max(1000),
      purpose: z.enum(PURPOSES),
      author,
      isNewClass: z.boolean().optional(),
    },
    ({ id, mode, ...given }, context) =>
      change(context, review(), ({ answer }, workspace) => answer(workspace, id, mode, given)),
  ),
  "review.undo": handler({ id, mode, labelId: id }, ({ id, mode, labelId }, context) =>
    change(context, review(), ({ undo }, workspace) => undo(workspace, id, mode, labelId)),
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
