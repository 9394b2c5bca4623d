import type { Study } from "../analysis/worth/study.ts";
import { InputError } from "../common/errors.ts";
import type { Workspace } from "./workspace.ts";

export interface StudyEntry {
  id: number;
  name: string;
  models: number;
  testRows: number;
  createdAt: string;
}

export function listStudies(workspace: Workspace): StudyEntry[] {
  const query = `SELECT id, name, json_array_length(result, '$.models') AS models, result ->> 'testRows' AS testRows,
    created_at AS createdAt FROM studies ORDER BY id DESC`;
  return workspace.prepare<[], StudyEntry>(query).all();
}

export function getStudy(workspace: Workspace, id: number): Study {
  const result = workspace.prepare<[number], string>("SELECT result FROM studies WHERE id = ?").pluck().get(id);
  if (result === undefined) throw new InputError(`The workspace has no study ${id}. See "credence studies list".`);
  return JSON.parse(result) as Study;
}

interface StoredAnswers {
  picks: number[];
  confidence: number[];
}

/** Of the first draw at each size. */
export function studyAnswers(workspace: Workspace, id: number): StoredAnswers[] {
  const answers = workspace
    .prepare<[number], string | null>("SELECT answers FROM studies WHERE id = ?")
    .pluck()
    .get(id);
  if (!answers) throw new InputError(`Study ${id} holds no answers of its classifiers. Run it again.`);
  return JSON.parse(answers) as StoredAnswers[];
}

export function saveStudy(workspace: Workspace, key: string, study: Study, answers: StoredAnswers[]): number {
  const insert =
    "INSERT INTO studies (key, name, result, answers) VALUES (?, ?, ?, ?) ON CONFLICT (key) DO UPDATE SET result = excluded.result, answers = excluded.answers RETURNING id";
  return workspace
    .prepare(insert)
    .pluck()
    .get(key, study.name, JSON.stringify(study), JSON.stringify(answers)) as number;
}

export function removeStudy(workspace: Workspace, id: number): { name: string } {
  const { name } = getStudy(workspace, id);
  workspace.prepare("DELETE FROM studies WHERE id = ?").run(id);
  return { name };
}
