import { z } from "zod";
import { labelKey } from "../analysis/labels.ts";
import { MAX_CLASSES, MAX_OPTIONS } from "../common/defaults.ts";
import type { QuestionEdit } from "../workflows/question/edit.ts";
import { change, handler, id, query, teacher, words, type Context } from "./handler.ts";

const store = () => import("../store/questions.ts");
const edits = () => import("../workflows/question/edit.ts");

const name = words.max(200);
const label = words.max(1000);
/** The window has a question's id, and the command line its name. */
const which = { question: z.union([id, words]) };

const editing = (context: Context, question: number | string, edit: QuestionEdit) =>
  change(context, edits(), ({ editQuestion }, workspace) => editQuestion(workspace, question, edit));

const wording = {
  instruction: words,
  options: z
    .array(z.strictObject({ id: id.optional(), name: label, description: z.string().trim() }))
    .min(2, "give two or more")
    .max(MAX_CLASSES)
    .refine(
      (options) => new Set(options.map(({ name }) => labelKey(name))).size === options.length,
      "give each option once",
    ),
};

export const questionHandlers = {
  "questions.list": handler({}, (_, context) =>
    query(context, store(), ({ listQuestions }, workspace) => ({ questions: listQuestions(workspace) })),
  ),
  "questions.show": handler(which, ({ question }, context) =>
    query(context, edits(), ({ showQuestion }, workspace) => showQuestion(workspace, question)),
  ),
  "questions.save": handler(
    { id: id.optional(), version: id.optional(), name, ...wording, instruction: words.optional() },
    (input, context) => change(context, edits(), ({ saveQuestion }, workspace) => saveQuestion(workspace, input)),
  ),
  "questions.add": handler({ ...which, class: label, description: z.string().trim().optional() }, (input, context) =>
    editing(context, input.question, { kind: "add", name: input.class, description: input.description }),
  ),
  "questions.rename": handler({ ...which, from: label, to: label }, ({ question, ...names }, context) =>
    editing(context, question, { kind: "rename", ...names }),
  ),
  "questions.merge": handler({ ...which, from: label, into: label }, ({ question, from, into }, context) =>
    editing(context, question, { kind: "merge", from, to: into }),
  ),
  "questions.edit": handler(
    { ...which, name: name.optional(), instruction: words.optional(), none: label.optional() },
    ({ question, ...parts }, context) => editing(context, question, { kind: "word", ...parts }),
  ),
  "questions.remove": handler(which, ({ question }, context) =>
    change(context, edits(), ({ removeQuestion }, workspace) => removeQuestion(workspace, question)),
  ),
  "questions.restore": handler(which, ({ question }, context) =>
    change(context, edits(), ({ restoreQuestion }, workspace) => restoreQuestion(workspace, question)),
  ),
  "questions.try": handler(
    { ...wording, options: wording.options.max(MAX_OPTIONS), text: z.string(), ...teacher },
    async (input, context) => (await import("../workflows/scorers/try-question.ts")).tryQuestion(input, context),
  ),
};
