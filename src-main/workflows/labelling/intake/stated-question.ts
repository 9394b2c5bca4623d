import { labelKey } from "../../../analysis/labels.ts";
import { described, instructed, withLabels, withListed, withNone } from "../../../analysis/question/edits.ts";
import { liveOptions, Options, type Definition, type Question } from "../../../analysis/question/question.ts";
import { InputError } from "../../../common/errors.ts";
import { quote } from "../../../../src-shared/wording.ts";
import { addVersion, findQuestion, getQuestion, nameQuestion } from "../../../store/questions.ts";
import type { Workspace } from "../../../store/workspace.ts";
import { keepingOnly } from "../../question/edit.ts";
import { optionsOfPolicy } from "../policies.ts";
import type { Inputs, LabelRequest } from "./inputs.ts";

/** The classes that the request itself brings, if it does. */
export function statedClasses({ options, policy, run }: Inputs): string[] | undefined {
  return options ?? policy?.classes ?? run?.provenance.design?.options;
}

/** Whether the flags only add to this question. Any that contradict it ask another question of the same texts. */
export function isSameQuestion(
  question: Question,
  classes: string[] | undefined,
  request: LabelRequest,
  inputs: Inputs,
): boolean {
  const options = new Options(question);
  const stated = new Set(classes?.map((name) => options.find(name)));
  const isBinding = ({ id, isListed }: (typeof options.live)[number]) =>
    id !== options.none && (isListed || !question.isClosed);
  const shared = options.live.filter(({ id }) => stated.has(id));
  const keepsClasses =
    !classes ||
    options.live.filter(isBinding).every(({ id, isListed }) => stated.has(id) || (!isListed && shared.length > 0));
  const keepsDescriptions = (inputs.descriptions ?? []).every(([name, description]) => {
    const id = options.find(name) ?? 0;
    return id <= 0 || [description.trim(), ""].includes(options.get(id).description);
  });
  return (
    keepsClasses &&
    keepsDescriptions &&
    [question.instruction ?? request.instruction, undefined].includes(request.instruction)
  );
}

/** An output answers the question that it was written for. `--question` may give that its first name. */
export function checkNamedAs(workspace: Workspace, questionId: number, path: string, name: string | undefined): void {
  const question = getQuestion(workspace, questionId);
  if (name === undefined || name === question.name) return;
  if (question.isNamed || findQuestion(workspace, { name }))
    throw new InputError(
      `${path} answers the question ${quote(question.name)}, so its labels cannot go to ${quote(name)}. Leave out --question or, to ask another question, start from your own file.`,
    );
  nameQuestion(workspace, question, name);
}

function withPolicyClasses(question: Question, { policy }: Inputs): Definition {
  if (!policy) return question;
  const known = optionsOfPolicy(policy, question);
  const isOther =
    policy.question?.uid !== question.uid && liveOptions(question).length > 0 && known.every((id) => id === undefined);
  if (isOther)
    throw new InputError(
      `The policy ${quote(policy.name)} has none of the classes of ${quote(question.name)}. Choose another policy, or another column with --label.`,
    );
  return withLabels(
    question,
    policy.classes.flatMap((name, place) => (known[place] === undefined ? [[name, 1] as [string, number]] : [])),
  );
}

/** Makes the question's next version from the flags. Those that are left out change nothing. */
export function applyFlags(workspace: Workspace, questionId: number, request: LabelRequest, inputs: Inputs): Question {
  const question = getQuestion(workspace, questionId);
  let next = withPolicyClasses(question, inputs);
  if (request.run)
    next = withLabels(
      next,
      (statedClasses(inputs) ?? []).map((name) => [name, 1]),
    );
  if (request.none !== undefined) next = withNone(next, request.none);
  if (inputs.options) {
    // A list that was written before a rename or a merge still means the same classes.
    const before = new Options(next);
    const names = [...new Set(inputs.options.map((name) => before.nameOf(before.find(name) ?? 0) ?? name))];
    const keys = new Set(names.map(labelKey));
    const kept = keepingOnly(
      workspace,
      { ...question, ...next },
      ({ id, name }) => id === before.none || keys.has(labelKey(name)),
    );
    next = { ...withListed(kept, names), isClosed: true };
  }
  const options = new Options(next);
  for (const [name, description] of inputs.descriptions ?? []) {
    const id = options.find(name) ?? 0;
    if (id > 0) next = described(next, id, description.trim());
  }
  return addVersion(
    workspace,
    question,
    request.instruction === undefined ? next : instructed(next, request.instruction),
  );
}
