import { labelKey } from "../../analysis/labels.ts";
import { isUnsureMark, UNSURE_MARK } from "../../analysis/question/question.ts";
import { splitNamed } from "../../common/splits.ts";
import { cellText } from "../../formats/labelled-texts.ts";
import { findColumn } from "../../formats/tables/columns.ts";
import type { Fields } from "../../formats/tables/table.ts";
import type { NewDatasetRow } from "../../store/dataset-rows.ts";

/** The user's own cell while it says the row's label, however it is spelled, and else the label. */
export function labelCell(fields: Fields, column: string, label: string | null): unknown {
  if (!Object.hasOwn(fields, column)) return label;
  const written = cellText("", { line: 0, fields }, column);
  if (written === null || label === null) return written === label ? fields[column] : label;
  return labelKey(isUnsureMark(written) ? UNSURE_MARK : written) === labelKey(label) ? fields[column] : label;
}

/** The user's row, with its split as it now is. */
export function withSplit({ split, fields }: Omit<NewDatasetRow, "text">): Fields {
  if (!split) return fields;
  const column = findColumn(Object.keys(fields), "split");
  if (column === undefined) return { split, ...fields };
  return splitNamed(String(fields[column])) === split ? fields : { ...fields, [column]: split };
}
