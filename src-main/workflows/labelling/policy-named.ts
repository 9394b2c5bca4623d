import { statSync } from "node:fs";
import type { Policy } from "../../analysis/policy/labelling.ts";
import { readPolicyFile } from "../../formats/labelling/policy-file.ts";
import { getPolicy } from "../../store/policies.ts";
import type { Workspace } from "../../store/workspace.ts";

/** What `--policy` names: a file, or else a saved policy. */
export async function policyNamed(workspace: Workspace, given: string): Promise<Policy> {
  return statSync(given, { throwIfNoEntry: false })?.isFile() ? readPolicyFile(given) : getPolicy(workspace, given);
}
