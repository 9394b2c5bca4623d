import { MAX_SKIPPED } from "../../../analysis/audit/choose-sample.ts";
import { InputError } from "../../../common/errors.ts";
import { counted, quoteAll } from "../../../../src-shared/wording.ts";
import { textColumns, textOf } from "../../../formats/labelled-texts.ts";
import { formOf, labelColumn, type SheetFile, type SheetForm } from "../../../formats/labelling/sheet-file.ts";
import { guardFormula } from "../../../formats/tables/formulas.ts";
import type { Fields } from "../../../formats/tables/table.ts";
import { addDatasetRows, flatRows, packFields, rowReader } from "../../../store/dataset-rows.ts";
import { completeDataset, markEdited } from "../../../store/datasets.ts";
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

/** A file that lacks most of the rows, or much of the sample, is a share of the work and not a table with rows deleted. */
function isAPart(before: number[], missing: number[], checks: Set<number>): boolean {
  const checksIn = (rows: number[]) => rows.filter((row) => checks.has(row)).length;
  return missing.length > before.length / 2 || checksIn(missing) > MAX_SKIPPED * checksIn(before);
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
  if (text && fresh.length > 0) {
    const own = (fields: Fields) =>
      Object.fromEntries(Object.entries(fields).filter(([column]) => file.columns.includes(column)));
    addDatasetRows(
      workspace,
      datasetId,
      next,
      flatRows(fresh.map((row) => ({ split: null, text: textOf(file.path, row, text), fields: own(row.fields) }))),
    );
    completeDataset(workspace, datasetId, next + fresh.length);
    markEdited(workspace, datasetId);
  }
  const rows = matched.map((row) => row ?? (text && next++));
  const places = new Map(rows.flatMap((row, at) => (row === undefined ? [] : [[row, at]])));
  const missing = layout.rows.filter((row) => !places.has(row));
  const lacks = `${file.path} lacks ${counted(missing.length, "row")} of its labelling`;

  if (
    !text ||
    (missing.length > 0 &&
      (request.missing ? request.missing === "keep" : isAPart(layout.rows, missing, target.checks)))
  ) {
    const notes =
      missing.length > 0 && !request.missing
        ? [`${lacks}, so it is taken as a part, and the output has them all. To leave them out, give --missing drop.`]
        : [];
    return { rows, label, notes, layout: { ...layout, rows: [...new Set([...layout.rows, ...places.keys()])] } };
  }
  const read = rowReader(workspace, datasetId);
  const cells = [...places].flatMap(([row, at]): Layout["cells"] => {
    const changed = changedCells(file.columns, read(row).fields, file.rows[at].fields);
    return changed ? [[row, packFields(changed)]] : [];
  });
  const notes =
    missing.length > 0 && !request.missing
      ? [`${lacks}, so the output does too. Their labels are kept, and --missing keep brings them back.`]
      : [];
  return {
    rows,
    label,
    notes,
    layout: { form: formOf(file.columns, text, label, file.dialect), rows: [...places.keys()], cells },
  };
}
