import { InputError } from "../common/errors.ts";
import { quote } from "../../src-shared/wording.ts";
import type { Workspace } from "./workspace.ts";

export interface SavedQuestion {
  id: number;
  name: string;
  instruction: string;
  options: { name: string; description: string }[];
}

export function listQuestions(workspace: Workspace): SavedQuestion[] {
  return workspace
    .prepare<[], Omit<SavedQuestion, "options"> & { options: string }>("SELECT * FROM questions ORDER BY id DESC")
    .all()
    .map((question) => ({ ...question, options: JSON.parse(question.options) as SavedQuestion["options"] }));
}

export function questionNamed(workspace: Workspace, name: string): SavedQuestion {
  const question = listQuestions(workspace).find((each) => each.name === name);
  if (!question) throw new InputError(`The workspace has no question ${quote(name)}. See "credence questions list".`);
  return question;
}

export function saveQuestion(
  workspace: Workspace,
  { id, name, instruction, options }: Omit<SavedQuestion, "id"> & { id?: number },
): { id: number } {
  if (listQuestions(workspace).some((other) => other.name === name && other.id !== id))
    throw new InputError(`Another question is called ${quote(name)}. Choose another name.`);
  const upsert = `INSERT INTO questions VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
    SET name = excluded.name, instruction = excluded.instruction, options = excluded.options RETURNING id`;
  return workspace.prepare(upsert).get(id ?? null, name, instruction, JSON.stringify(options)) as { id: number };
}

export function removeQuestion(workspace: Workspace, id: number): void {
  workspace.prepare("DELETE FROM questions WHERE id = ?").run(id);
}
