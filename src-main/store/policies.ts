import type { Policy } from "../analysis/policy/policy.ts";
import { InputError } from "../common/errors.ts";
import { quote } from "../../src-shared/wording.ts";
import type { Workspace } from "./workspace.ts";

export type PolicyEntry = Omit<Policy, "predictor" | "profile" | "question"> & { question: string | null };

export function listPolicies(workspace: Workspace): PolicyEntry[] {
  const query =
    "SELECT json_set(json_remove(document, '$.predictor', '$.profile'), '$.question', document ->> '$.question.name') FROM policies ORDER BY name";
  return workspace
    .prepare<[], string>(query)
    .pluck()
    .all()
    .map((entry) => JSON.parse(entry) as PolicyEntry);
}

export function findPolicy(workspace: Workspace, name: string): Policy | undefined {
  const document = workspace
    .prepare<[string], string>("SELECT document FROM policies WHERE name = ?")
    .pluck()
    .get(name);
  return document === undefined ? undefined : (JSON.parse(document) as Policy);
}

export function getPolicy(workspace: Workspace, name: string): Policy {
  const policy = findPolicy(workspace, name);
  if (!policy)
    throw new InputError(`There is no policy, and no file, called ${quote(name)}. See "credence policies list".`);
  return policy;
}

/** Saving the same policy again does nothing, and another never replaces it. */
export function addPolicy(workspace: Workspace, policy: Policy): void {
  const known = findPolicy(workspace, policy.name);
  const essence = ({ classes, predictor, certificate }: Policy) =>
    JSON.stringify([classes, predictor.weights, certificate?.at, certificate?.threshold]);
  if (!known) workspace.prepare("INSERT INTO policies VALUES (?, ?)").run(policy.name, JSON.stringify(policy));
  else if (essence(known) !== essence(policy)) throw nameTaken(policy.name);
}

export function nameTaken(name: string): InputError {
  return new InputError(
    `Another policy is called ${quote(name)}. Choose a new name, or remove it with "credence policies remove".`,
  );
}

export function removePolicy(workspace: Workspace, name: string): { name: string } {
  workspace.prepare("DELETE FROM policies WHERE name = ?").run(getPolicy(workspace, name).name);
  return { name };
}
