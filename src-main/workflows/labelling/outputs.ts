import { statSync } from "node:fs";
import { copyKey } from "../../analysis/copies.ts";
import { labelKey } from "../../analysis/labels.ts";
import type { RowOutcome } from "../../analysis/policy/roles.ts";
import type { Guesses } from "../../analysis/policy/labelling.ts";
import type { Sheet } from "../../analysis/policy/sheet.ts";
import { digestFiles } from "../../common/digest.ts";
import { InputError } from "../../common/errors.ts";
import { ADDED, readSheetFile, type SheetForm } from "../../formats/labelling/sheet-file.ts";
import { tableWriter, type Table } from "../../formats/tables/write.ts";
import { checkNotInputs } from "../../formats/whole-files.ts";
import { labellingFields, type Labelling, type StoredOutcome } from "../../store/labellings.ts";
import { recall, remember } from "../../store/memos.ts";
import type { Workspace } from "../../store/workspace.ts";

export interface Outputs {
  out?: string;
  /** Where the most informative rows go. */
  toLabel?: string;
}

interface Labelled {
  form: SheetForm;
  rows: { text: string; label: string | null }[];
}

const pairOf = ({ text, label }: Labelled["rows"][number]) => `${labelKey(label ?? "")}\n${copyKey(text)}`;

/** Notes a file's content, so that a later change to it is seen. */
export async function rememberFile(workspace: Workspace, path: string, how: "read" | "written"): Promise<void> {
  await remember(workspace, ["content", await digestFiles([path])], () => Promise.resolve(true));
  if (how === "written") await remember(workspace, ["written to", path], () => Promise.resolve(true));
}

async function canReplace(workspace: Workspace, path: string, { form, rows }: Labelled): Promise<boolean> {
  const isUnchanged = recall<true>(workspace, ["content", await digestFiles([path])]);
  const wasWritten = recall<true>(workspace, ["written to", path]);
  if (wasWritten && !isUnchanged) return false;
  const there = await readSheetFile(path, { text: form.text.join(), label: form.label }).catch(() => undefined);
  const [known, texts] = [new Set(rows.map(pairOf)), new Set(rows.map(({ text }) => copyKey(text)))];
  const lost = there?.rows.filter((row) => row.label !== null && !known.has(pairOf(row))) ?? [];
  // An untouched output of another file is no loss, but one of this file with more labels may be all that holds them.
  if (wasWritten) return !lost.some(({ text }) => texts.has(copyKey(text)));
  return (
    there?.isOurs === true && there.form.columns.every((column) => form.columns.includes(column)) && lost.length === 0
  );
}

/** An output may replace an earlier one, but never an input, someone else's file, or labels that are only there. */
export async function checkOutputs(
  workspace: Workspace,
  { out, toLabel }: Outputs,
  inputs: (string | undefined)[],
  labelled: Labelled,
): Promise<void> {
  const paths = [out ?? [], toLabel ?? []].flat();
  checkNotInputs(paths, [...inputs, workspace.name]);
  if (paths.length > new Set(paths).size) throw new InputError("--out and --to-label must be different files.");
  for (const path of paths) {
    tableWriter(path);
    if (statSync(path, { throwIfNoEntry: false })?.size && !(await canReplace(workspace, path, labelled)))
      throw new InputError(
        `${path} holds labels or other work that writing over it would lose. To go on from it, give it as the input. Else choose another name.`,
      );
  }
}

async function write(workspace: Workspace, path: string, table: Table): Promise<void> {
  await tableWriter(path)(table);
  await rememberFile(workspace, path, "written");
}

/** Each row's decision, with a person's label or else the guess. A check row shows neither. */
export function shownOutcomes(
  sheet: Sheet,
  outcomes: RowOutcome[],
  { classes, picks, confidence }: Guesses,
): StoredOutcome[] {
  const spellings = new Map(classes.map((name) => [labelKey(name), name]));
  return outcomes.map(({ decision, known }, row) => {
    const { text } = sheet.rows[row];
    if (known !== undefined) return [decision, spellings.get(labelKey(known)) ?? known, 1];
    return decision === "check" || text === null || text >= picks.length
      ? [decision, null, null]
      : [decision, classes[picks[text]], confidence[text]];
  });
}

/** The user's rows, with `predicted`, `confidence` and `decision` after them. */
export function writeLabelled(
  workspace: Workspace,
  path: string,
  { id, form }: Labelling,
  outcomes: RowOutcome[],
  shown: StoredOutcome[],
): Promise<void> {
  const [predicted, confidence, decision] = ADDED.map((name) => form.prefix + name);
  const rows = () =>
    labellingFields(workspace, id).map((fields, row) => ({
      ...fields,
      [form.label]: outcomes[row].filledIn ?? (Object.hasOwn(fields, form.label) ? fields[form.label] : null),
      [predicted]: shown[row][1],
      [confidence]: shown[row][2],
      [decision]: shown[row][0],
    }));
  return write(workspace, path, {
    columns: [...form.columns, predicted, confidence, decision],
    rows,
    dialect: form.dialect,
  });
}

/** One row for each of these texts, with an empty label. */
export function writeToLabel(
  workspace: Workspace,
  path: string,
  { id, form }: Labelling,
  sheet: Sheet,
  texts: number[],
): Promise<void> {
  const wanted = new Set(texts.map((text) => sheet.rowsOf[text][0]));
  const rows = () =>
    labellingFields(workspace, id)
      .filter((_, row) => wanted.has(row))
      .map((fields) => ({ ...fields, [form.label]: null }));
  return write(workspace, path, { columns: form.columns, rows, dialect: form.dialect });
}
