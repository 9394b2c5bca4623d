import { randomUUID } from "node:crypto";
import { checkDistinct } from "../analysis/question/edits.ts";
import { liveOptions, type Definition, type Question } from "../analysis/question/question.ts";
import { InputError } from "../common/errors.ts";
import { quote } from "../../src-shared/wording.ts";
import type { Workspace } from "./workspace.ts";

export interface QuestionEntry extends Pick<Question, "id" | "name" | "version" | "instruction" | "isNamed"> {
  optionCount: number;
}

const VERSIONS = "questions JOIN question_versions AS own ON id = question_id";

export function listQuestions(workspace: Workspace): QuestionEntry[] {
  const query = `SELECT id, name, own.version, instruction, option_count AS optionCount, is_named AS isNamed FROM ${VERSIONS}
    WHERE own.version = questions.version AND is_listed ORDER BY is_named DESC, id DESC`;
  return workspace
    .prepare<[], QuestionEntry>(query)
    .all()
    .map((entry) => ({ ...entry, isNamed: Boolean(entry.isNamed) }));
}

/** By default, its newest version. */
export function getQuestion(workspace: Workspace, id: number, version?: number): Question {
  const query = `SELECT id, uid, name, is_named AS isNamed, own.version, instruction, definition FROM ${VERSIONS}
    WHERE id = ? AND own.version = coalesce(?, questions.version)`;
  const stored = workspace.prepare<unknown[], Question & { definition: string }>(query).get(id, version ?? null);
  if (!stored) throw new InputError(`The workspace has no question ${id}. See "credence questions list".`);
  const { definition, ...rest } = stored;
  return { ...(JSON.parse(definition) as Definition), ...rest, isNamed: Boolean(stored.isNamed) };
}

export function findQuestion(workspace: Workspace, by: { name: string } | { uid: string }): Question | undefined {
  const query = `SELECT id FROM questions WHERE ${"uid" in by ? "uid = @uid" : "name = @name AND is_listed"}`;
  const id = workspace.prepare<object, number>(query).pluck().get(by);
  return id === undefined ? undefined : getQuestion(workspace, id);
}

export function questionNamed(workspace: Workspace, name: string): Question {
  const question = findQuestion(workspace, { name });
  if (!question) throw new InputError(`The workspace has no question ${quote(name)}. See "credence questions list".`);
  return question;
}

export function definitionOf({ instruction, options, isClosed, none, meaning }: Definition): Definition {
  return { instruction, options, isClosed, none, meaning };
}

/** Gives the question as it then is. A definition that changes nothing makes no version. */
export function addVersion(workspace: Workspace, question: Question, next: Definition): Question {
  if (question.version > 0 && JSON.stringify(definitionOf(question)) === JSON.stringify(definitionOf(next)))
    return question;
  checkDistinct(next);
  const [version, { instruction, ...rest }] = [question.version + 1, definitionOf(next)];
  workspace
    .prepare("INSERT INTO question_versions VALUES (?, ?, ?, ?, ?)")
    .run(question.id, version, liveOptions(next).length, instruction, JSON.stringify(rest));
  workspace.prepare("UPDATE questions SET version = ? WHERE id = ?").run(version, question.id);
  return { ...question, ...rest, instruction, version };
}

const isTaken = (workspace: Workspace, name: string, id = 0) =>
  workspace.prepare("SELECT 1 FROM questions WHERE name = ? AND is_listed AND id != ?").get(name, id) !== undefined;

export function checkNameIsFree(workspace: Workspace, name: string, id?: number): void {
  if (isTaken(workspace, name, id))
    throw new InputError(`Another question is called ${quote(name)}. Choose another name.`);
}

/** A name that is taken gets a number. */
function freeName(workspace: Workspace, name: string, id?: number): string {
  let free = name;
  for (let count = 2; isTaken(workspace, free, id); count++) free = `${name}-${count}`;
  return free;
}

export function addQuestion(
  workspace: Workspace,
  { name, isNamed, uid = randomUUID() }: Pick<Question, "name" | "isNamed"> & { uid?: string },
  definition: Definition,
): Question {
  const free = freeName(workspace, name);
  const insert = "INSERT INTO questions VALUES (NULL, ?, ?, ?, 1, 0) RETURNING id";
  const id = workspace.prepare(insert).pluck().get(uid, free, Number(isNamed)) as number;
  return addVersion(workspace, { ...definition, id, uid, name: free, isNamed, version: 0 }, definition);
}

export function nameQuestion(workspace: Workspace, question: Question, name: string): Question {
  if (name === question.name) return question;
  checkNameIsFree(workspace, name, question.id);
  workspace.prepare("UPDATE questions SET name = ?, is_named = 1, is_listed = 1 WHERE id = ?").run(name, question.id);
  return { ...question, name, isNamed: true };
}

export function unlistQuestion(workspace: Workspace, id: number): void {
  workspace.prepare("UPDATE questions SET is_listed = 0 WHERE id = ?").run(id);
}

/** The newest of that name. */
export function removedQuestion(workspace: Workspace, name: string): number | undefined {
  const query = "SELECT id FROM questions WHERE name = ? AND NOT is_listed ORDER BY id DESC";
  return workspace.prepare<[string], number>(query).pluck().get(name);
}

export function relistQuestion(workspace: Workspace, { id, name }: Question): void {
  workspace.prepare("UPDATE questions SET is_listed = 1, name = ? WHERE id = ?").run(freeName(workspace, name, id), id);
}
