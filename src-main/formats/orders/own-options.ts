import { quote } from "../../../src-shared/wording.ts";
import { range } from "../../numerics/vectors.ts";
import { cellText } from "../labelled-texts.ts";
import { findColumn } from "../tables/columns.ts";
import { isFields, lineError, type TableRow } from "../tables/table.ts";

const letter = (index: number) => String.fromCharCode(97 + index);

const COLUMN_SERIES = ["", "op", "option", "option_", "choice", "choice_", "answer_", "ending"].flatMap((stem) => [
  (index: number) => stem + letter(index),
  ...(stem ? [(index: number) => stem + index, (index: number) => stem + (index + 1)] : []),
]);

/** Where a table's rows bring their own options: one column of lists, or a series such as A, B, C. Empty where they do not. */
export function optionColumns(columns: string[]): string[] {
  const list = findColumn(columns, "options", "choices", "endings");
  if (list) return [list];
  for (const nameAt of COLUMN_SERIES) {
    const found = range(27).map((index) => findColumn(columns, nameAt(index)));
    const series = found.slice(0, found.indexOf(undefined)) as string[];
    if (series.length >= 2) return series;
  }
  return [];
}

/** A list in a CSV cell is JSON, or what Python prints. */
function parseList(text: string): unknown {
  const asJson = text.replace(/"(?:[^"\\]|\\.)*"|'((?:[^'\\]|\\.)*)'/g, (whole, single?: string) =>
    single === undefined
      ? whole
      : `"${single.replace(/\\.|"/g, (found) => (found === '"' ? '\\"' : found === "\\'" ? "'" : found))}"`,
  );
  try {
    return JSON.parse(asJson);
  } catch {
    return text;
  }
}

function listIn(cell: unknown): unknown {
  const value = typeof cell === "string" ? parseList(cell) : cell;
  // {text: […], label: […]} as in ARC, or {A: …, B: …} as in MedQA.
  if (isFields(value))
    return (
      value.text ??
      Object.keys(value)
        .sort()
        .map((key) => value[key])
    );
  return Array.isArray(value) ? value.map((item: unknown) => (isFields(item) ? item.text : item)) : value;
}

export function ownOptions(path: string, { line, fields }: TableRow, columns: string[]): string[] {
  const cells = columns.length === 1 ? listIn(fields[columns[0]]) : columns.map((column) => fields[column]);
  if (!Array.isArray(cells))
    throw lineError(path, line, `${quote(columns[0])} must be a list such as ["yes", "no"], but is ${quote(cells)}.`);
  const texts = cells.map((option: unknown) => cellText(path, { line, fields: { option } }, "option"));
  const options = texts.slice(0, texts.findLastIndex((text) => text !== null) + 1);
  if (options.includes(null))
    throw lineError(path, line, `option ${options.indexOf(null) + 1} is empty. Fill it in, or close the gap.`);
  return options as string[];
}
