import { stat } from "node:fs/promises";
import { DECISION_TYPES, type Decision } from "../../analysis/calibration/decision.ts";
import { isPermutation } from "../../analysis/orders/order.ts";
import { InputError } from "../../common/errors.ts";
import { quote } from "../../../src-shared/wording.ts";
import { findSplitFiles, type SplitFile } from "../split-folder.ts";
import { readTable } from "../tables/read.ts";
import { lineError, type Fields, type TableRow } from "../tables/table.ts";

export interface DecisionRow {
  decision: Decision;
  fields: Fields;
}

const MAX_STORED_OPTIONS = 10_000;

export async function findDatasetFiles(folder: string): Promise<SplitFile[]> {
  const layout = "a folder with validation.jsonl, to fit on, and test.jsonl, to report on";
  if (!(await stat(folder)).isDirectory()) throw new InputError(`${folder} is a file. Give ${layout}.`);
  const files = await findSplitFiles(folder);
  const missing = ["validation", "test"].find((needed) => !files.some(({ split }) => split === needed));
  if (missing) throw new InputError(`${folder} has no ${missing} split. Give ${layout}.`);
  return files;
}

const typeNamed = (name: unknown) => DECISION_TYPES.find((known) => known === name);

function toDecision(path: string, { line, fields }: TableRow): Decision {
  const wrong = (field: string, rule: string) =>
    lineError(path, line, `${field} must be ${rule}, but is ${quote(fields[field])}.`);
  const { source, options, gold_index: gold, teacher_option_logprobs: logprobs, display_perm: shown } = fields;
  const type = typeNamed(fields.type) ?? typeNamed(String(fields.type).trim().toLowerCase());
  if (typeof source !== "string" || source.trim() === "") throw wrong("source", "a name");
  if (!type) throw wrong("type", '"choice", "noul" or "score"');
  if (!Array.isArray(options) || options.length < 2 || options.length > MAX_STORED_OPTIONS)
    throw wrong("options", "a list of 2 to 10,000 options");
  const names = options.map(String);
  if (type === "noul" && (names.length !== 2 || /^(true|yes)$/i.test(names[0])))
    throw wrong("options", '["false", "true"] in a yes/no row');
  if (typeof gold !== "number" || !Number.isInteger(gold) || gold < 0 || gold >= names.length) {
    throw wrong("gold_index", `a whole number from 0 to ${names.length - 1}`);
  }
  if (!Array.isArray(logprobs) || logprobs.length !== names.length || !logprobs.every(Number.isFinite)) {
    throw wrong("teacher_option_logprobs", `a list of ${names.length} finite numbers, one for each option`);
  }
  return {
    source: source.trim(),
    type,
    options: names,
    gold,
    logprobs: logprobs as number[],
    shown: isPermutation(shown, names.length) ? shown : undefined,
  };
}

export async function* readDecisions(path: string, encoding?: string): AsyncGenerator<DecisionRow[]> {
  for await (const rows of readTable(path, { encoding })) {
    yield rows.map((row) => ({ decision: toDecision(path, row), fields: row.fields }));
  }
}
