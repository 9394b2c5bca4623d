import { withLabels } from "../../../analysis/question/edits.ts";
import { Options, type Question } from "../../../analysis/question/question.ts";
import { meantAs } from "../../../analysis/question/spelling.ts";
import { usualAuthor } from "../../../common/author.ts";
import { InputError } from "../../../common/errors.ts";
import { counted, quote, quoteAll } from "../../../../src-shared/wording.ts";
import { cellText } from "../../../formats/labelled-texts.ts";
import { markOf, type SheetFile } from "../../../formats/labelling/sheet-file.ts";
import { unguardFormula } from "../../../formats/tables/formulas.ts";
import { isBlank, lineError, type TableRow } from "../../../formats/tables/table.ts";
import { rowReader } from "../../../store/dataset-rows.ts";
import type { Labelling } from "../../../store/labellings.ts";
import { addLabels, labelRecords, standingLabels, type NewLabels } from "../../../store/labels.ts";
import { findOutput } from "../../../store/outputs.ts";
import { addVersion, getQuestion } from "../../../store/questions.ts";
import type { Workspace } from "../../../store/workspace.ts";
import { isAllowed, notAnOption } from "../../question/give-labels.ts";
import type { LabelRequest } from "./inputs.ts";
import type { Target } from "./match-rows.ts";
import { labelIn, mergeLabels, type Change, type ReturnedFile } from "./merge-labels.ts";
import { underOurClasses } from "./other-classes.ts";

const MAX_LISTED = 30;
const ROWS_NAMED = 10;

const misplacedLabel = ({ path }: SheetFile, { line }: TableRow, found: string | undefined, column: string) =>
  lineError(path, line, `the check row has its label in ${quote(found)}. Move the labels to ${quote(column)}.`);

export function checkLabelsAreInPlace(file: SheetFile, column: string): void {
  const { added } = file;
  const misplaced = file.rows.find(
    (row) =>
      markOf(file, row) === "check" &&
      isBlank(row.fields[column]) &&
      added.predicted &&
      !isBlank(row.fields[added.predicted]),
  );
  if (misplaced) throw misplacedLabel(file, misplaced, added.predicted, column);
}

/** Where no check row has a label, they may have been written in a column that holds another question's. */
function checkNoneAreBeside(
  workspace: Workspace,
  { datasetId, questionId }: Labelling,
  file: SheetFile,
  column: string,
  rows: (number | undefined)[],
): void {
  const checks = file.rows.flatMap((own, at) => (markOf(file, own) === "check" ? { own, row: rows[at] } : []));
  if (checks.some(({ own }) => !isBlank(own.fields[column]))) return;
  const [options, read] = [new Options(getQuestion(workspace, questionId)), rowReader(workspace, datasetId)];
  for (const { own, row } of checks) {
    const stored = row === undefined ? own.fields : read(row).fields;
    const isAnswer = (other: string) =>
      isBlank(stored[other]) && typeof own.fields[other] === "string" && (options.find(own.fields[other]) ?? 0) > 0;
    const beside = file.columns.find(isAnswer);
    if (beside !== undefined) throw misplacedLabel(file, own, beside, column);
  }
}

/** `rows` has the dataset's row for each of the file's. */
export function returnedFile(
  workspace: Workspace,
  labelling: Labelling,
  file: SheetFile,
  column: string,
  rows: (number | undefined)[],
  isTable: boolean,
): ReturnedFile {
  const { path } = file;
  checkLabelsAreInPlace(file, column);
  checkNoneAreBeside(workspace, labelling, file, column, rows);
  const output = findOutput(workspace, path);
  const cells = file.rows.flatMap((own, at) => {
    const row = rows[at];
    const shown = markOf(file, own) === "given" ? cellText(path, own, file.added.predicted) : null;
    return row === undefined ? [] : { row, line: own.line, written: cellText(path, own, column), shown };
  });
  return { path, isTable, cells, writtenAt: output?.labellingId === labelling.id ? output.labelsId : 0 };
}

const rowsText = (rows: number[]) =>
  `row ${rows
    .slice(0, ROWS_NAMED)
    .map((row) => row + 1)
    .join(", ")}${rows.length > ROWS_NAMED ? ", …" : ""}`;

const listOf = (lines: string[]) =>
  [...lines.slice(0, MAX_LISTED), ...(lines.length > MAX_LISTED ? ["…"] : [])].map((line) => `\n  ${line}`).join("");

/** Labels that a closed question does not have are all named at once. */
export function checkAreOptions(
  labels: { path: string; line: number; written: string }[],
  question: Pick<Question, "isClosed">,
  options: Options,
): void {
  const [first, ...others] = labels.filter(({ written }) => !isAllowed(question, options, written));
  if (!first) return;
  const more =
    others.length > 0
      ? ` Nor are these:${listOf(others.map(({ written, line }) => `${quote(written)}, line ${line}`))}`
      : "";
  throw lineError(
    first.path,
    first.line,
    `${notAnOption(first.written, options)} Correct it, add it to --options, name it with --none, or name another column with --label.${more}`,
  );
}

/** A slip would count as a wrong guess in a check row, and as a split class in a correction, so it is named first. */
export function checkSpelling(labels: { path: string; line: number; written: string }[], names: string[]): void {
  const slips = labels.flatMap(({ written, line }) => {
    const meant = meantAs(written, names);
    return meant === undefined ? [] : `line ${line}: ${quote(written)}, for ${quote(meant)}?`;
  });
  if (slips.length > 0)
    throw new InputError(
      `${labels[0].path} has ${counted(slips.length, "label")} that may be misspelt, so nothing was taken in or tested:${listOf(slips)}\nCorrect them or, if they are new classes, run again with --new-labels.`,
    );
}

export interface Returned extends Target {
  files: ReturnedFile[];
  picked: Set<number>;
  /** The question's list of options does not bind, as under a policy. */
  isOpen: boolean;
}

/** Appends the labels that the files bring, and gives what the user should know of them. */
export function takeLabels(
  workspace: Workspace,
  labelling: Labelling,
  returned: Returned,
  { author, newLabels }: LabelRequest,
): string[] {
  const { files, texts, checks, picked, copies } = returned;
  if (files.length === 0) return [];
  const question = getQuestion(workspace, labelling.questionId);
  const [before, records] = [new Options(question), labelRecords(workspace, labelling)];
  const labels = standingLabels(records, texts.length, before);
  const known = { records, labels, options: before, texts };
  const { changes, outdated } = mergeLabels(
    files.map((file) => underOurClasses(file, known)),
    known,
  );

  const unknown = changes.flatMap(({ written, ...rest }) =>
    written !== null && labelIn(written, before) === undefined ? { ...rest, written: unguardFormula(written) } : [],
  );
  checkAreOptions(unknown, { isClosed: question.isClosed && !returned.isOpen }, before);
  const sampled = new Set(checks.values().map((row) => copies.groupOf[row]));
  if (!newLabels)
    checkSpelling(
      unknown.filter(({ row }) => sampled.has(copies.groupOf[row]) || labels[row] > 0),
      before.live.map(({ name }) => name),
    );
  const options = new Options(
    addVersion(
      workspace,
      question,
      withLabels(
        question,
        unknown.map(({ written }) => [written, 1]),
      ),
    ),
  );

  const chosenOf = ({ row }: Change): NewLabels["chosen"] =>
    picked.has(row) ? "train" : checks.has(row) ? "check" : "own";
  for (const alike of Map.groupBy(changes, (change) =>
    [change.path, chosenOf(change), change.isCorrection].join(),
  ).values())
    addLabels(workspace, labelling, {
      author: author ?? usualAuthor(),
      source: alike[0].path,
      chosen: chosenOf(alike[0]),
      isCorrection: alike[0].isCorrection,
      rows: alike.map(({ row }) => row),
      options: alike.map(({ written }) => labelIn(written, options) as number),
    });

  const added = options.live.slice(before.live.length).map(({ name }) => name);
  const replaced = changes.filter(({ row }) => labels[row] > 0).length;
  return [
    added.length > 0 ? `New among the labels: ${quoteAll(added)}.` : [],
    replaced > 0
      ? `${counted(replaced, "earlier label")} changed or emptied. "credence labellings labels ${labelling.id}" keeps each row's history.`
      : [],
    outdated.length > 0
      ? `For ${counted(outdated.length, "row")} the file seems older than the workspace, whose label stands: ${rowsText(outdated)}. "credence labellings set" changes one.`
      : [],
  ].flat();
}
