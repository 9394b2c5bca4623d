import { statSync } from "node:fs";
import type { Policy } from "../../analysis/policy/labelling.ts";
import { InputError } from "../../common/errors.ts";
import { quote } from "../../../src-shared/wording.ts";
import { readPolicyFile } from "../../formats/labelling/policy-file.ts";
import { getPolicy } from "../../store/policies.ts";
import type { Workspace } from "../../store/workspace.ts";

/** What `--policy` names: a file, or else a saved policy. */
export async function policyNamed(workspace: Workspace, given: string): Promise<Policy> {
  return statSync(given, { throwIfNoEntry: false })?.isFile() ? readPolicyFile(given) : getPolicy(workspace, given);
}

export function checkEncoder({ name, encoder }: Policy, { key }: { key: string }): void {
  if (key !== encoder.key)
    throw new InputError(
      `The policy ${quote(name)} was made with another encoder, or another version of ${encoder.name}. Give that one to --encoder.`,
    );
}

export function newPolicy({ encoder: { name, key }, ...parts }: Omit<Policy, "format" | "savedAt">): Policy {
  return { format: "credence-policy-1", savedAt: new Date().toISOString(), ...parts, encoder: { name, key } };
}
