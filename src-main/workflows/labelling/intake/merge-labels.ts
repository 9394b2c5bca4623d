import { basename } from "node:path";
import { labelKey } from "../../../analysis/labels.ts";
import { NO_LABEL, UNSURE, type Options } from "../../../analysis/question/question.ts";
import { InputError } from "../../../common/errors.ts";
import { counted, quote, startOf } from "../../../../src-shared/wording.ts";
import { unguardFormula } from "../../../formats/tables/formulas.ts";
import { eachLabel, type LabelRecord } from "../../../store/labels.ts";

/** The label cell of one row in a file that has come back. */
export interface Cell {
  row: number;
  line: number;
  written: string | null;
  /** The label that Credence wrote beside it as `given`, which is what the row had then. */
  shown: string | null;
}

export interface ReturnedFile {
  path: string;
  /** The table itself, and not answers beside it. Only there does an emptied cell take a label back. */
  isTable: boolean;
  /** The last record of labels when Credence wrote a file at this path, or 0. */
  writtenAt: number;
  cells: Cell[];
}

/** A label that is news to the workspace. */
export interface Change extends Pick<Cell, "row" | "line" | "written"> {
  path: string;
  isCorrection: boolean;
}

interface Entry {
  label: number;
  record: LabelRecord;
}

export interface Known {
  records: LabelRecord[];
  labels: Int32Array;
  options: Options;
  texts: string[];
}

const MAX_LISTED = 30;
/** Past both of these, a file's changes to its given labels are no corrections. */
const MOST_CORRECTED = { rows: 10, share: 0.25 };

/** Undefined for a name that is no option yet. */
export function labelIn(written: string | null, options: Options): number | undefined {
  return written === null ? NO_LABEL : (options.find(written) ?? options.find(unguardFormula(written)));
}

export const isAsShown = ({ written, shown }: Cell) =>
  written !== null && shown !== null && labelKey(written) === labelKey(shown);

function historiesOf({ records, options }: Known, rows: Set<number>): Map<number, Entry[]> {
  const histories = new Map<number, Entry[]>();
  eachLabel(records, (row, stored, record) => {
    const entry = { label: options.current(stored), record };
    if (rows.has(row) && !histories.get(row)?.push(entry)) histories.set(row, [entry]);
  });
  return histories;
}

/** The newest record whose labels the file is known to have been written with. */
function ageOf({ cells, writtenAt }: ReturnedFile, { records, options }: Known): number {
  const shown = new Map(cells.flatMap(({ row, shown }) => (shown === null ? [] : [[row, labelIn(shown, options)]])));
  let age = writtenAt;
  eachLabel(records, (row, stored, { id }) => {
    if (shown.get(row) === options.current(stored) && shown.delete(row)) age = Math.max(age, id);
  });
  return age;
}

/** What a file at this path said of each row when it was last taken in. */
function broughtBy({ path }: ReturnedFile, age: number, { records, options }: Known): Map<number, Entry> {
  const brought = new Map<number, Entry>();
  eachLabel(
    records.filter(({ id, source, rows }) => source === path && rows !== null && id > age),
    (row, stored, record) => brought.set(row, { label: options.current(stored), record }),
  );
  return brought;
}

/**
 * Two people's copies may be saved at one path in turn. The same copy still has most of what it brought, or else it
 * differs only in a few of those rows.
 */
function isSameCopy({ cells }: ReturnedFile, brought: Map<number, Entry>, { labels, options }: Known): boolean {
  const again = cells.filter(({ row }) => brought.has(row));
  const changed = again.filter(({ row, written }) => labelIn(written, options) !== brought.get(row)?.label).length;
  const isNews = (cell: Cell) =>
    cell.written !== null &&
    !brought.has(cell.row) &&
    !isAsShown(cell) &&
    labelIn(cell.written, options) !== labels[cell.row];
  return changed < again.length / 2 || (changed <= MOST_CORRECTED.rows && !cells.some(isNews));
}

/** What is known of a returned file's past. */
interface Past {
  isTable: boolean;
  age: number;
  brought: Map<number, Entry>;
  isSameCopy: boolean;
}

/**
 * What a cell says, where it differs from its row's label. A file may be older than the workspace's labels, so this is
 * a merge of three: what the file said before, the cell, and the label now.
 */
function judge(
  cell: Cell,
  past: Past,
  history: Entry[],
  options: Options,
): "old" | "new" | "correction" | "disagreement" {
  const [label, last, before] = [labelIn(cell.written, options), history.at(-1), past.brought.get(cell.row)];
  if (!last) return "new";
  if (before && before.label === label) return "old";
  const isOwnEdit = past.isSameCopy && before?.record === last.record;
  const sawIt = cell.shown !== null && labelIn(cell.shown, options) === last.label;
  if (label === NO_LABEL) {
    const wasRestored = history.some((entry) => entry.label === NO_LABEL && entry.record.id > past.age);
    const wasEmptied = (sawIt && !wasRestored) || isOwnEdit || (last.label === UNSURE && last.record.id <= past.age);
    return past.isTable && wasEmptied ? "correction" : "old";
  }
  if (isOwnEdit) return "correction";
  const earlier = history.filter((entry) => entry.label === label);
  // A spreadsheet may have rewritten the name.
  if (isAsShown(cell) && (label === undefined || earlier.length > 0)) return "old";
  // It was overruled since, though it comes again under another file's name.
  if (sawIt) return earlier.some(({ record }) => record.id > past.age && record.source !== null) ? "old" : "correction";
  if (!before && last.label > 0 && earlier.length > 0) return "old";
  if (last.label <= 0) return "new";
  // Given in another workspace, over the label that the table began with.
  if (before?.record === last.record || (isAsShown(cell) && last.record.rows === null)) return "correction";
  return label === UNSURE ? "old" : "disagreement";
}

function checkIsSameQuestion({ path, cells }: ReturnedFile, changes: Change[], { labels }: Known): void {
  const given = new Set(cells.flatMap(({ row, shown }) => (shown !== null && labels[row] > 0 ? row : [])));
  const changed = changes.filter(({ row }) => given.has(row)).length;
  if (changed > Math.max(MOST_CORRECTED.rows, MOST_CORRECTED.share * given.size))
    throw new InputError(
      `${path} changes or empties ${changed} of the ${given.size} labels that it was written with. If it now answers another question, delete the columns that Credence added. If these are corrections, give the file to --answers. To rename a class, use "credence questions rename".`,
    );
}

type Said = { written: string | null; where: string };

function refusal(conflicts: [row: number, said: Said[]][], texts: string[]): InputError {
  const lines = conflicts
    .slice(0, MAX_LISTED)
    .map(
      ([row, said]) =>
        `  row ${row + 1}, ${quote(startOf(texts[row], 50))}: ${said.map(({ written, where }) => `${quote(written)} in ${where}`).join(", but ")}`,
    );
  return new InputError(
    [
      `The labels disagree on ${counted(conflicts.length, "row")}, so nothing was taken in:`,
      ...lines,
      ...(conflicts.length > MAX_LISTED ? ["  …"] : []),
      'Keep one label for each. To change a label that the workspace has, use "credence labellings set".',
    ].join("\n"),
  );
}

/** The labels in these files that are news. Where two of them disagree, neither has the right to win, so all are refused. */
export function mergeLabels(files: ReturnedFile[], known: Known): { changes: Change[]; outdated: number[] } {
  const { labels, options, texts } = known;
  const differs = ({ row, written }: Cell) => labelIn(written, options) !== labels[row];
  const histories = historiesOf(
    known,
    new Set(files.flatMap(({ cells }) => cells.filter(differs).map(({ row }) => row))),
  );
  const said = new Map<number, Map<number | string, Said>>();
  const say = (row: number, written: string | null, where: string) => {
    const own = said.get(row) ?? new Map<number | string, Said>();
    const label = labelIn(written, options) ?? labelKey(written as string);
    // Being unsure contradicts nobody.
    if (label !== UNSURE && label !== NO_LABEL && !own.has(label)) said.set(row, own.set(label, { written, where }));
  };
  const outdated = new Set<number>();
  const changes = files.flatMap((file) => {
    const { path, isTable, cells } = file;
    const age = ageOf(file, known);
    const brought = broughtBy(file, age, known);
    const past = { isTable, age, brought, isSameCopy: isSameCopy(file, brought, known) };
    const own = cells.flatMap((cell): Change[] => {
      const { row, line, written } = cell;
      const history = histories.get(row) ?? [];
      const verdict = differs(cell) ? judge(cell, past, history, options) : "same";
      if (verdict === "old" && (written !== null || brought.has(row))) outdated.add(row);
      if (verdict === "disagreement" && !isTable)
        say(row, options.nameOf(labels[row]), basename(history.at(-1)?.record.source ?? "the window"));
      if (verdict !== "old" && !(verdict === "same" && (isAsShown(cell) || isTable)))
        say(row, written, `${basename(path)}, line ${line}`);
      return verdict === "old" || verdict === "same"
        ? []
        : [{ row, line, written, path, isCorrection: verdict === "correction" }];
    });
    if (isTable) checkIsSameQuestion(file, own, known);
    return own;
  });
  const conflicts = [...said].flatMap(([row, own]): [number, Said[]][] =>
    own.size > 1 ? [[row, [...own.values()]]] : [],
  );
  if (conflicts.length > 0) throw refusal(conflicts, texts);
  const isSure = ({ written }: Change) => (labelIn(written, options) ?? 1) > 0;
  const byRow = Map.groupBy(changes, ({ row }) => row);
  return { changes: [...byRow.values()].map((own) => own.find(isSure) ?? own[0]), outdated: [...outdated] };
}
