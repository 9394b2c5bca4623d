import type { Question } from "../../../analysis/question/question.ts";
import { InputError } from "../../../common/errors.ts";
import { quoteAll } from "../../../../src-shared/wording.ts";
import type { Layout } from "../../../store/labellings.ts";
import type { Subject } from "../../../store/labels.ts";
import { addQuestion, findQuestion, getQuestion } from "../../../store/questions.ts";
import type { Workspace } from "../../../store/workspace.ts";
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
