import { labelKey } from "../../analysis/labels.ts";
import {
  checkNamesAreFree,
  described,
  instructed,
  merged,
  optionNamed,
  renamed,
  withListed,
  withNone,
  withoutOption,
} from "../../analysis/question/edits.ts";
import {
  liveOptions,
  Options,
  UNWORDED,
  type Definition,
  type Option,
  type Question,
} from "../../analysis/question/question.ts";
import { InputError } from "../../common/errors.ts";
import { counted, quote } from "../../../src-shared/wording.ts";
import { getDataset } from "../../store/datasets.ts";
import { deleteUnneeded, questionDependents, type Dependent } from "../../store/dependents.ts";
import { labelledDatasets, labelRecords, standingLabels } from "../../store/labels.ts";
import {
  addQuestion,
  addVersion,
  checkNameIsFree,
  getQuestion,
  nameQuestion,
  questionNamed,
  relistQuestion,
  removedQuestion,
  unlistQuestion,
} from "../../store/questions.ts";
import type { Workspace } from "../../store/workspace.ts";

export type QuestionEdit =
  | { kind: "add"; name: string; description?: string }
  | { kind: "rename" | "merge"; from: string; to: string }
  | { kind: "word"; name?: string; instruction?: string; none?: string };

export interface ShownQuestion extends Pick<Question, "id" | "name" | "version" | "instruction" | "isClosed"> {
  /** Each with the rows that have it, in all datasets. */
  options: (Pick<Option, "id" | "name" | "description"> & { rows: number })[];
  none: string | null;
  dependents: Dependent[];
}

/** The window has a question's id, and the command line its name. */
const questionOf = (workspace: Workspace, given: number | string) =>
  typeof given === "number" ? getQuestion(workspace, given) : questionNamed(workspace, given);

/** By option's id. */
function rowsByOption(workspace: Workspace, question: Question): number[] {
  const [options, counts] = [new Options(question), new Array<number>(question.options.length + 1).fill(0)];
  for (const datasetId of labelledDatasets(workspace, question.id)) {
    const records = labelRecords(workspace, { datasetId, questionId: question.id });
    for (const label of standingLabels(records, getDataset(workspace, datasetId).rows, options))
      if (label > 0) counts[label]++;
  }
  return counts;
}

export function showQuestion(workspace: Workspace, given: number | string): ShownQuestion {
  const question = questionOf(workspace, given);
  const { id, name, version, instruction, isClosed } = question;
  const [options, rows] = [new Options(question), rowsByOption(workspace, question)];
  return {
    id,
    name,
    version,
    instruction,
    isClosed,
    options: options.live.map(({ id, name, description }) => ({ id, name, description, rows: rows[id] })),
    none: options.none === undefined ? null : options.nameOf(options.none),
    dependents: questionDependents(workspace, id),
  };
}

/** Drops the options that `isKept` turns down. One that any row has cannot go. */
export function keepingOnly(workspace: Workspace, question: Question, isKept: (option: Option) => boolean): Definition {
  const dropped = liveOptions(question).filter((option) => !isKept(option));
  const rows = dropped.length > 0 ? rowsByOption(workspace, question) : [];
  const used = dropped.find(({ id }) => rows[id] > 0);
  if (used)
    throw new InputError(
      `${quote(used.name)} is the label of ${counted(rows[used.id], "row")}, so it cannot be left out of the classes. Keep it, or merge it into another.`,
    );
  return dropped.reduce((next: Definition, { id }) => withoutOption(next, id), question);
}

/** Saves a person's edit as the next version. */
export function saveEdit(workspace: Workspace, question: Question, next: Definition): Question {
  if (questionDependents(workspace, question.id).some(({ kind }) => kind === "labelling"))
    checkNamesAreFree(question, next);
  return addVersion(workspace, question, next);
}

function edited(question: Question, edit: QuestionEdit): Definition {
  if (edit.kind === "word") {
    const worded = edit.instruction === undefined ? question : instructed(question, edit.instruction);
    return edit.none === undefined ? worded : withNone(worded, edit.none);
  }
  if (edit.kind === "add") {
    const next = withListed(question, [edit.name]);
    return edit.description === undefined ? next : described(next, optionNamed(next, edit.name).id, edit.description);
  }
  const { id } = optionNamed(question, edit.from);
  return edit.kind === "rename"
    ? renamed(question, id, edit.to)
    : merged(question, id, optionNamed(question, edit.to).id);
}

export function editQuestion(workspace: Workspace, given: number | string, edit: QuestionEdit): ShownQuestion {
  const question = questionOf(workspace, given);
  saveEdit(workspace, question, edited(question, edit));
  if (edit.kind === "word" && edit.name !== undefined) nameQuestion(workspace, question, edit.name);
  return showQuestion(workspace, question.id);
}

export interface QuestionDraft {
  id?: number;
  /** The one that the draft was made from. */
  version?: number;
  name: string;
  instruction?: string;
  /** One with no id is new. */
  options: { id?: number; name: string; description: string }[];
}

/** Saves the window's form. An option keeps its labels under any name, since the form knows its id. */
export function saveQuestion(
  workspace: Workspace,
  { id, version, name, instruction, options }: QuestionDraft,
): { id: number } {
  checkNameIsFree(workspace, name, id);
  const question =
    id === undefined
      ? addQuestion(workspace, { name, isNamed: true }, { ...UNWORDED, isClosed: true })
      : nameQuestion(workspace, getQuestion(workspace, id), name);
  // A class that came with a label since the form was opened is not one that the person left out.
  const inView = getQuestion(workspace, question.id, version).options.length;
  const kept = new Map(options.flatMap((option) => (option.id === undefined ? [] : [[option.id, option]])));
  const names = new Set(options.map(({ name }) => labelKey(name)));
  const isKept = (option: Option) => option.id > inView || kept.has(option.id) || names.has(labelKey(option.name));
  let next = keepingOnly(workspace, question, isKept);
  if (instruction !== undefined) next = instructed(next, instruction);
  for (const option of liveOptions(next)) next = renamed(next, option.id, kept.get(option.id)?.name ?? option.name);
  next = withListed(
    next,
    options.flatMap((option) => (option.id === undefined ? option.name : [])),
  );
  for (const { name, description } of options) next = described(next, optionNamed(next, name).id, description);
  return { id: saveEdit(workspace, question, next).id };
}

/** Labels are never deleted with their question: it leaves the lists, and stays for what depends on it. */
export function removeQuestion(
  workspace: Workspace,
  given: number | string,
): { name: string; dependents: Dependent[] } {
  const { id, name } = questionOf(workspace, given);
  const dependents = questionDependents(workspace, id);
  unlistQuestion(workspace, id);
  deleteUnneeded(workspace);
  return { name, dependents };
}

export function restoreQuestion(workspace: Workspace, given: number | string): ShownQuestion {
  const id = typeof given === "number" ? given : removedQuestion(workspace, given);
  if (id === undefined)
    throw new InputError(`No removed question is called ${quote(given)}. One goes for good once no labels answer it.`);
  relistQuestion(workspace, getQuestion(workspace, id));
  return showQuestion(workspace, id);
}
