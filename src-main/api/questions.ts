import { z } from "zod";
import { labelKey } from "../analysis/labels.ts";
import { MAX_OPTIONS } from "../common/defaults.ts";
import { change, handler, id, query, teacher, words } from "./handler.ts";

const store = () => import("../store/questions.ts");

const question = {
  instruction: words,
  options: z
    .array(z.strictObject({ name: words, description: z.string().trim() }))
    .min(2, "give two or more")
    .max(MAX_OPTIONS)
    .refine(
      (options) => new Set(options.map(({ name }) => labelKey(name))).size === options.length,
      "give each option once",
    ),
};

export const questionHandlers = {
  "questions.list": handler({}, (_, context) =>
    query(context, store(), ({ listQuestions }, workspace) => ({ questions: listQuestions(workspace) })),
  ),
  "questions.save": handler({ id: id.optional(), name: words.max(200), ...question }, (input, context) =>
    change(context, store(), ({ saveQuestion }, workspace) => saveQuestion(workspace, input)),
  ),
  "questions.remove": handler({ id }, ({ id }, context) =>
    change(context, store(), ({ removeQuestion }, workspace) => removeQuestion(workspace, id)),
  ),
  "questions.try": handler({ ...question, text: z.string(), ...teacher }, async (input, context) =>
    (await import("../workflows/scorers/try-question.ts")).tryQuestion(input, context),
  ),
};
