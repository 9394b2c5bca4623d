import { labelKey } from "../../analysis/labels.ts";
import { withLabels } from "../../analysis/question/edits.ts";
import { NO_LABEL, NONE_OF_THESE, Options, type Question } from "../../analysis/question/question.ts";
import { meantAs } from "../../analysis/question/spelling.ts";
import { usualAuthor } from "../../common/author.ts";
import { InputError } from "../../common/errors.ts";
import { quote, quoteAll } from "../../../src-shared/wording.ts";
import { addLabels, type NewLabels, type Subject } from "../../store/labels.ts";
import { addVersion, getQuestion } from "../../store/questions.ts";
import type { Workspace } from "../../store/workspace.ts";

/** Even a closed list of options takes "none of these". */
export function isAllowed({ isClosed }: Pick<Question, "isClosed">, options: Options, written: string): boolean {
  return !isClosed || options.find(written) !== undefined || labelKey(written) === NONE_OF_THESE;
}

export function notAnOption(written: string, { live }: Options): string {
  const names = live.map(({ name }) => name);
  const meant = meantAs(written, names);
  return `the label ${quote(written)} is not one of ${quoteAll(names)}.${meant ? ` Was ${quote(meant)} meant?` : ""}`;
}

/** Labels that a person gives in the window or on the command line. A null one takes the row's label back. */
export function giveLabels(
  workspace: Workspace,
  subject: Subject,
  labels: [row: number, written: string | null][],
  { isNewClass, ...how }: Pick<NewLabels, "chosen" | "isCorrection"> & { author?: string; isNewClass?: boolean },
): number {
  const question = getQuestion(workspace, subject.questionId);
  const written = labels.flatMap(([, label]) => label ?? []);
  const known = new Options(question);
  const stray = written.find((label) => !isNewClass && !isAllowed(question, known, label));
  if (stray !== undefined)
    throw new InputError(`For ${quote(question.name)}, ${notAnOption(stray, known)} Add it as a class first.`);
  const spellings = written.map((label): [string, number] => [label, 1]);
  const options = new Options(addVersion(workspace, question, withLabels(question, spellings)));
  return addLabels(workspace, subject, {
    ...how,
    author: how.author ?? usualAuthor(),
    source: null,
    rows: labels.map(([row]) => row),
    options: labels.map(([, label]) => (label === null ? NO_LABEL : (options.find(label) as number))),
  });
}
