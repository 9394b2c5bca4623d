import { isUnsureMark, liveOptions, Options, type Question } from "../../../analysis/question/question.ts";
import { meantAs } from "../../../analysis/question/spelling.ts";
import { InputError } from "../../../common/errors.ts";
import { quote, quoteAll } from "../../../../src-shared/wording.ts";
import type { Layout } from "../../../store/labellings.ts";
import type { Subject } from "../../../store/labels.ts";
import { addQuestion, findQuestion, getQuestion, listQuestions, removedQuestion } from "../../../store/questions.ts";
import type { Workspace } from "../../../store/workspace.ts";
import type { WrittenLabels } from "../../question/label-column.ts";
import type { SamplingRequest } from "../sampling.ts";
import type { Inputs, LabelRequest } from "./inputs.ts";
import { isSameQuestion, statedClasses } from "./stated-question.ts";

/** The dataset and the question that a request is about, and what a new labelling of them would begin with. */
export interface Start extends Pick<SamplingRequest, "marked"> {
  subject: Subject;
  scope: string;
  name: string;
  origin: string;
  layout: Layout;
  notes: string[];
}

/** The question that `--question` names, or else the policy's. Undefined where it is new, or left to the dataset. */
export function askedQuestion(
  workspace: Workspace,
  { question: name }: LabelRequest,
  { policy }: Inputs,
): Question | undefined {
  if (name !== undefined) return findQuestion(workspace, { name });
  if (!policy?.question) return undefined;
  const { uid, definition } = policy.question;
  return (
    findQuestion(workspace, { uid }) ??
    addQuestion(workspace, { uid, name: policy.question.name, isNamed: true }, definition)
  );
}

/** What to say of a column that joins a question which has classes already. One that has none of them is refused. */
export function joiningNotes(
  asked: Question | undefined,
  written: WrittenLabels,
  where: string,
  { newLabels }: LabelRequest,
): string[] {
  if (!asked || liveOptions(asked).length === 0) return [];
  const options = new Options(asked);
  const labels = written.counts.map(([label]) => label).filter((label) => !isUnsureMark(label));
  const unknown = labels.filter((label) => options.find(label) === undefined);
  if (unknown.length > 1 && unknown.length === labels.length && !newLabels)
    throw new InputError(
      `${where} has the labels ${quoteAll(unknown)}, and none of the classes of ${quote(asked.name)}. Name another question, or another column with --label. If they are new classes, add --new-labels.`,
    );
  return unknown.length > 0 ? [`New among the labels: ${quoteAll(unknown)}.`] : [];
}

/** A slip in `--question` starts a new one. */
export function nameNotes(workspace: Workspace, { question: name }: LabelRequest): string[] {
  if (name === undefined || findQuestion(workspace, { name })) return [];
  if (removedQuestion(workspace, name) !== undefined)
    return [
      `${quote(name)} was removed, so this is a new question. "credence questions restore" brings back the old one and its labels.`,
    ];
  const meant = meantAs(
    name,
    listQuestions(workspace).map((each) => each.name),
  );
  return meant === undefined
    ? []
    : [`${quote(name)} is a new question, with no earlier labels. Was ${quote(meant)} meant?`];
}

/** Of the questions that a dataset has, the one that is asked, or else the one that the flags do not contradict. */
export function fittingColumn<Candidate extends Subject>(
  workspace: Workspace,
  candidates: Candidate[],
  asked: Question | undefined,
  request: LabelRequest,
  inputs: Inputs,
): Candidate | undefined {
  if (asked || request.question !== undefined) return candidates.find(({ questionId }) => questionId === asked?.id);
  const classes = statedClasses(inputs);
  const fitting = candidates
    .map((candidate) => ({ candidate, question: getQuestion(workspace, candidate.questionId) }))
    .filter(({ question }) => isSameQuestion(question, classes, request, inputs));
  const unnamed = fitting.filter(({ question }) => !question.isNamed);
  const best = unnamed.length > 0 ? unnamed : fitting;
  if (new Set(best.map(({ question }) => question.id)).size > 1)
    throw new InputError(
      `${request.file} has the questions ${quoteAll(best.map(({ question }) => question.name))}. Name one with --question.`,
    );
  return best.at(0)?.candidate;
}
