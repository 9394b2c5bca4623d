import { statSync } from "node:fs";
import { labelKey } from "../../analysis/labels.ts";
import type { Policy } from "../../analysis/policy/policy.ts";
import { Options, type Question } from "../../analysis/question/question.ts";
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

/** The option that each of a policy's classes now is. Under its own question, that holds through any rename or merge. */
export function optionsOfPolicy({ classes, question: own }: Policy, question: Question): (number | undefined)[] {
  const [now, then] = [new Options(question), own?.uid === question.uid ? new Options(own.definition) : undefined];
  return classes.map((name) => {
    const option = question.options.at((then?.find(name) ?? Infinity) - 1);
    const isSame =
      option &&
      !option.isRemoved &&
      [option.name, ...(option.formerNames ?? [])].map(labelKey).includes(labelKey(name));
    return isSame ? now.current(option.id) : now.find(name);
  });
}
