import { NO_LABEL, Options } from "../../../analysis/question/question.ts";
import { InputError } from "../../../common/errors.ts";
import { quoteAll } from "../../../../src-shared/wording.ts";
import { cellText, textOf } from "../../../formats/labelled-texts.ts";
import { ID_COLUMN, idOf, markOf, type SheetFile } from "../../../formats/labelling/sheet-file.ts";
import { findColumn } from "../../../formats/tables/columns.ts";
import { unguardFormula } from "../../../formats/tables/formulas.ts";
import { columnKey, type TableRow } from "../../../formats/tables/table.ts";
import { allLabellings, findLabelling, readPart, type Labelling } from "../../../store/labellings.ts";
import { eachLabel, labelRecords } from "../../../store/labels.ts";
import { getQuestion } from "../../../store/questions.ts";
import type { Workspace } from "../../../store/workspace.ts";
import { textsOf } from "../state.ts";
import type { LabelRequest } from "./inputs.ts";

/** A spreadsheet may rewrite a few labels, such as 007. */
const MIN_SAME_LABELS = 0.9;

/** The file's own spellings of these columns, if it has them all. */
export function columnsIn({ columns }: SheetFile, wanted: string[]): string[] | undefined {
  const found = wanted.flatMap((name) =>
    columns.includes(name) ? name : (findColumn(columns, columnKey(name)) ?? []),
  );
  return found.length === wanted.length ? found : undefined;
}

/** A row's text as it stands, and without the apostrophes that guarded it in a CSV file and that a workbook keeps. */
export function spellingsOf(path: string, row: TableRow, columns: string[]): string[] {
  const text = textOf(path, row, columns);
  if (!text.includes("'")) return [text];
  const cells = columns.map((column): [string, string] => [column, unguardFormula(cellText(path, row, column) ?? "")]);
  return [text, textOf(path, { ...row, fields: Object.fromEntries(cells) }, columns)];
}

/** The labellings that a file's ids name, by their own ids. */
export function uidsIn(file: SheetFile): string[] {
  return file.added.id === undefined ? [] : [...new Set(file.rows.flatMap((row) => idOf(file, row)?.uid ?? []))];
}

/** Whether the file has no text but the labelling's, and each check mark and given label is one that it wrote. */
function hasItsMarks(workspace: Workspace, labelling: Labelling, file: SheetFile): boolean {
  const form = readPart(workspace, labelling.id, "layouts")?.form;
  const text = form && columnsIn(file, [form.label]) && columnsIn(file, form.text);
  const audit = text && readPart(workspace, labelling.id, "audits");
  if (!audit) return false;
  const { copies } = textsOf(workspace, labelling.datasetId);
  const options = new Options(getQuestion(workspace, labelling.questionId));
  const sampled = [audit.sample, ...audit.unused].flatMap(({ order, next, checks }) => [
    ...order.slice(0, next),
    ...checks,
  ]);
  const asked = new Set(
    [...sampled, ...audit.tests.flatMap(({ checks }) => checks.map(([row]) => row))].map((row) => copies.groupOf[row]),
  );
  const given = new Set<string>();
  eachLabel(labelRecords(workspace, labelling), (row, label) =>
    given.add(`${copies.groupOf[row]} ${options.current(label)}`),
  );

  let [checks, labels, same] = [0, 0, 0];
  for (const row of file.rows) {
    const spellings = spellingsOf(file.path, row, text);
    if (spellings[0] === "") continue;
    const group = spellings.map((each) => copies.find(each)).find((found) => found !== undefined);
    const mark = markOf(file, row);
    if (group === undefined || (mark === "check" && !asked.has(group))) return false;
    checks += Number(mark === "check");
    if (mark !== "given") continue;
    labels++;
    same += Number(
      given.has(`${group} ${options.find(cellText(file.path, row, file.added.predicted) ?? "") ?? NO_LABEL}`),
    );
  }
  return checks + labels > 0 && same >= MIN_SAME_LABELS * labels;
}

function unknownOutput(path: string): InputError {
  return new InputError(
    `${path} was written by a labelling that this workspace does not have, which holds its target, its sample and its tests. If another workspace has it, run this there with --workspace, or bring it: "credence labellings pack ID --out FILE" there, and "credence labellings import FILE" here. If it was removed or is lost, add --recover to the first run's flags.`,
  );
}

/** The labelling that wrote this file, by its ids or else by its exact texts and marks. Undefined for a new dataset. */
export function labellingThatWrote(
  workspace: Workspace,
  file: SheetFile,
  { question, recover }: LabelRequest,
): Labelling | undefined {
  const uids = uidsIn(file);
  if (uids.length > 1)
    throw new InputError(
      `${file.path} has rows of ${uids.length} labellings. Give each one's rows on their own or, to start a new dataset, delete the columns that Credence added, ${ID_COLUMN} among them.`,
    );
  const named = uids.length > 0 ? findLabelling(workspace, uids[0]) : undefined;
  if (named) return named;
  if (uids.length > 0 && !recover) throw unknownOutput(file.path);
  if (file.added.decision === undefined) return undefined;

  const nameOf = ({ questionId }: Labelling) => getQuestion(workspace, questionId).name;
  const all = allLabellings(workspace).filter((labelling) => hasItsMarks(workspace, labelling, file));
  const found = all.length > 1 && question !== undefined ? all.filter((each) => nameOf(each) === question) : all;
  if (found.length > 1)
    throw new InputError(
      `${file.path} has no ${ID_COLUMN}, and fits the questions ${quoteAll(found.map(nameOf))} alike. Name one with --question.`,
    );
  if (found.length === 0 && !recover && file.rows.some((row) => markOf(file, row) === "accept"))
    throw unknownOutput(file.path);
  return found.at(0);
}
