import { MAX_SKIPPED } from "../../../analysis/audit/choose-sample.ts";
import { InputError } from "../../../common/errors.ts";
import { counted, quoteAll } from "../../../../src-shared/wording.ts";
import { textColumns, textOf } from "../../../formats/labelled-texts.ts";
import {
  formOf,
  idOf,
  labelColumn,
  markOf,
  type SheetFile,
  type SheetForm,
} from "../../../formats/labelling/sheet-file.ts";
import { findColumn } from "../../../formats/tables/columns.ts";
import { guardFormula } from "../../../formats/tables/formulas.ts";
import { columnKey, type Fields } from "../../../formats/tables/table.ts";
import { appendRows, packFields, rowReader } from "../../../store/dataset-rows.ts";
import type { Labelling, Layout } from "../../../store/labellings.ts";
import type { Workspace } from "../../../store/workspace.ts";
import type { LabelRequest } from "./inputs.ts";
import { matchRows, type Target } from "./match-rows.ts";
import { columnsIn } from "./recognise.ts";

/** Where a file that has come back keeps its texts and labels. With ids, it needs no texts. */
export function returnedColumns(
  file: SheetFile,
  form: SheetForm,
  request: LabelRequest,
): { text: string[] | undefined; label: string } {
  const canDoWithout = file.added.id !== undefined && request.text === undefined;
  const text =
    columnsIn(file, form.text) ??
    (canDoWithout ? undefined : textColumns(file.path, file.sample, request, [form.label]));
  const label = columnsIn(file, [form.label])?.[0] ?? labelColumn(file, text ?? [], request.label, undefined);
  if (!file.columns.includes(label))
    throw new InputError(
      `${file.path} has lost its column ${quoteAll([form.label])}. Put it back, or name the column of labels with --label.`,
    );
  return { text, label };
}

/** The cells that the person has changed. An apostrophe that Credence put there is no change. */
function changedCells(columns: string[], stored: Fields, now: Fields): Fields | undefined {
  const cellOf = (fields: Fields, column: string) => (Object.hasOwn(fields, column) ? fields[column] : undefined);
  const changed = columns.filter((column) => {
    const [before, after] = [cellOf(stored, column), cellOf(now, column)];
    if (before === after || (typeof before === "string" && after === guardFormula(before))) return false;
    return typeof after !== "object" || JSON.stringify(before) !== JSON.stringify(after);
  });
  return changed.length > 0
    ? Object.fromEntries(changed.map((column) => [column, cellOf(now, column) ?? null]))
    : undefined;
}

/** A file that lacks most rows, much of the sample or every guess is a share of the work, not a table with rows deleted. */
function isAPart(file: SheetFile, before: number[], missing: number[], checks: Set<number>): boolean {
  const checksIn = (rows: number[]) => rows.filter((row) => checks.has(row)).length;
  const isOnlyLabelled = file.rows.every((row) => ["given", "check"].includes(markOf(file, row) ?? ""));
  return isOnlyLabelled || missing.length > before.length / 2 || checksIn(missing) > MAX_SKIPPED * checksIn(before);
}

/** Rows that another file added after this one was written, as far as its ids show. It cannot have deleted those. */
function addedSince(file: SheetFile, { added = [] }: Layout): Set<number> {
  const newest = file.rows.reduce((most, row) => Math.max(most, idOf(file, row)?.row ?? 0), 0);
  return new Set(added.flatMap(([row, path]) => (row > newest && path !== file.path ? row : [])));
}

/** With the rows that were left out earlier, in their old places unless the table has been sorted. */
function restored({ rows, dropped = [] }: Layout): number[] {
  const all = [...rows, ...dropped];
  return rows.every((row, at) => at === 0 || rows[at - 1] < row) ? all.sort((first, second) => first - second) : all;
}

function columnNotes({ path, columns }: SheetFile, { form }: Layout, isPart: boolean): string[] {
  const others = (some: string[], all: string[]) => some.filter((name) => !findColumn(all, columnKey(name)));
  const lacking = isPart ? others(columns, form.columns) : others(form.columns, columns);
  if (lacking.length === 0) return [];
  return [
    isPart
      ? `Only the labels of a part are taken, so ${quoteAll(lacking)} stays in ${path} alone.`
      : `${path} no longer has ${quoteAll(lacking)}, and nor will the output. To keep every column, give the file to --answers.`,
  ];
}

/** Matches a returned table's rows, adds those that are new to the dataset, and gives the layout of the next output. */
export function takeTable(
  workspace: Workspace,
  { datasetId }: Labelling,
  layout: Layout,
  file: SheetFile,
  target: Target,
  request: LabelRequest,
): { rows: (number | undefined)[]; label: string; layout: Layout; notes: string[] } {
  const { text, label } = returnedColumns(file, layout.form, request);
  const matched = matchRows(file, text, target, false);
  const fresh = text ? file.rows.filter((_, at) => matched[at] === undefined) : [];
  let next = target.texts.length;
  if (text) {
    const own = (fields: Fields) =>
      Object.fromEntries(Object.entries(fields).filter(([column]) => file.columns.includes(column)));
    appendRows(
      workspace,
      datasetId,
      fresh.map((row) => ({ split: null, text: textOf(file.path, row, text), fields: own(row.fields) })),
    );
  }
  const rows = matched.map((row) => row ?? (text && next++));
  const places = new Map(rows.flatMap((row, at) => (row === undefined ? [] : [[row, at]])));
  const unseen = request.missing === "drop" ? new Set() : addedSince(file, layout);
  const all = restored(layout);
  const missing = (request.missing === "keep" ? all : layout.rows).filter(
    (row) => !places.has(row) && !unseen.has(row),
  );
  const isPart =
    !text ||
    (missing.length > 0 &&
      (request.missing ? request.missing === "keep" : isAPart(file, layout.rows, missing, target.checks)));
  const kept = new Set(
    isPart
      ? [...(request.missing === "keep" ? all : layout.rows), ...places.keys()]
      : [...places.keys(), ...layout.rows.filter((row) => unseen.has(row))],
  );
  const added = places.keys().filter((row) => row >= target.texts.length);
  const after = {
    ...layout,
    rows: [...kept],
    dropped: all.filter((row) => !kept.has(row)),
    added: [...(layout.added ?? []), ...added.map((row): [number, string] => [row, file.path])],
  };
  const effect = isPart
    ? "so it is taken as a part, and the output has them all. To leave them out, give --missing drop."
    : "so the output does too. Their labels are kept, and --missing keep brings them back.";
  const lacks = `${file.path} lacks ${counted(missing.length, "row")} of its labelling, ${effect}`;
  const notes = [...(missing.length > 0 && !request.missing ? [lacks] : []), ...columnNotes(file, layout, isPart)];
  if (isPart) return { rows, label, notes, layout: after };

  const read = rowReader(workspace, datasetId);
  const cells = [...places].flatMap(([row, at]): Layout["cells"] => {
    const changed = changedCells(file.columns, read(row).fields, file.rows[at].fields);
    return changed ? [[row, packFields(changed)]] : [];
  });
  const others = layout.cells.filter(([row]) => !places.has(row));
  const form = formOf(file.columns, text, label, file.dialect);
  return { rows, label, notes, layout: { ...after, form, cells: [...others, ...cells] } };
}
