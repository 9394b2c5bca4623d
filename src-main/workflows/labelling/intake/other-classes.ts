import { labelKey } from "../../../analysis/labels.ts";
import { InputError } from "../../../common/errors.ts";
import { quote } from "../../../../src-shared/wording.ts";
import { eachLabel } from "../../../store/labels.ts";
import { isAsShown, labelIn, type Known, type ReturnedFile } from "./merge-labels.ts";

/** With fewer rows, it is as likely that each was corrected. */
const MIN_ROWS = 3;

/**
 * A file may have been written where a class had been renamed or merged, or a spreadsheet may have rewritten a name. Then
 * all of that class's given rows show one name, which they never had here. A rename is followed, and a merge refused.
 */
export function underOurClasses(file: ReturnedFile, { records, labels, options }: Known): ReturnedFile {
  const given = file.cells.filter((cell) => isAsShown(cell) && labels[cell.row] > 0);
  const names = new Map<string, string>();
  for (const [label, cells] of Map.groupBy(given, ({ row }) => labels[row])) {
    const written = cells[0].written as string;
    const there = labelIn(written, options);
    const isOneName = cells.every((cell) => labelKey(cell.written as string) === labelKey(written));
    if (there === label || cells.length < MIN_ROWS || !isOneName) continue;
    const rows = new Set(cells.map(({ row }) => row));
    let wasOurs = false;
    eachLabel(records, (row, stored) => (wasOurs ||= rows.has(row) && options.current(stored) === there));
    if (wasOurs) continue;
    const { name } = options.get(label);
    const other = there === undefined ? names.get(labelKey(written)) : options.nameOf(there);
    if (other)
      throw new InputError(
        `${file.path} was written where ${quote(name)} and ${quote(other)} are one class, so nothing was taken in. Merge them here too, or take its labels as they are with "credence labellings pack" there and "import" here.`,
      );
    names.set(labelKey(written), name);
  }
  if (names.size === 0) return file;
  const ours = (written: string | null) => written && (names.get(labelKey(written)) ?? written);
  return {
    ...file,
    cells: file.cells.map((cell) => ({ ...cell, written: ours(cell.written), shown: ours(cell.shown) })),
  };
}
