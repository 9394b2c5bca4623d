import { copyKey, NO_GROUP, type Copies } from "../../../analysis/copies.ts";
import { InputError } from "../../../common/errors.ts";
import { counted, quote } from "../../../../src-shared/wording.ts";
import { ID_COLUMN, idOf, markOf, type SheetFile } from "../../../formats/labelling/sheet-file.ts";
import { lineError } from "../../../formats/tables/table.ts";
import { rowFinder } from "../row-ids.ts";
import { spellingsOf } from "./recognise.ts";

export interface Target {
  uid: string;
  texts: string[];
  copies: Copies;
  checks: Set<number>;
}

/** A typo here and there may have been put right. Past both of these, the texts are another file's. */
const MOST_CHANGED = { rows: 10, share: 0.5 };

/** The row that each id names. A row whose text was rewritten is a new one, unless it is a check row. */
function byId(
  file: SheetFile,
  text: string[] | undefined,
  { uid, texts, copies, checks }: Target,
): (number | undefined)[] {
  const { path } = file;
  const find = rowFinder(texts);
  let [changed, swapped] = [0, 0];
  const rows = file.rows.map((row) => {
    const written = idOf(file, row);
    const named = written?.uid === uid ? find(written) : undefined;
    if (named === undefined) return undefined;
    if (named >= texts.length)
      throw lineError(
        path,
        row.line,
        `its labelling has no row ${named + 1}. Put the ${ID_COLUMN} back as it was, or empty the cell.`,
      );
    const spellings = text && spellingsOf(path, row, text);
    if (!spellings || spellings.some((each) => each === texts[named] || copyKey(each) === copyKey(texts[named])))
      return named;
    changed++;
    if (copies.find(spellings[0]) === undefined) return checks.has(named) ? named : undefined;
    if (++swapped < 2) return undefined;
    throw lineError(
      path,
      row.line,
      `${quote(spellings[0])} stands beside another row's ${ID_COLUMN}. Some columns seem to have been sorted without the others: undo that, and sort whole rows.`,
    );
  });
  if (changed > Math.max(MOST_CHANGED.rows, MOST_CHANGED.share * rows.length))
    throw new InputError(
      `In ${path}, ${counted(changed, "row")} no longer have the text that Credence wrote. If its letters are garbled, name the encoding with --encoding. If they are new texts, delete the columns that Credence added, ${ID_COLUMN} among them.`,
    );
  return rows;
}

/**
 * The dataset's row for each of the file's: by its id or, with none, by its exact text. Undefined where it has no such
 * row. Copies take the dataset's copies in turn; with `mayRepeat`, any that are left over take the first again.
 */
export function matchRows(
  file: SheetFile,
  text: string[] | undefined,
  target: Target,
  mayRepeat: boolean,
): (number | undefined)[] {
  const { copies, checks } = target;
  const matched = byId(file, text, target);
  if (!text) return matched;
  const claimed = new Set(matched);
  const free = new Map<number, { checks: number[]; others: number[] }>();
  const rowsIn = (group: number) =>
    group === NO_GROUP
      ? [...copies.groupOf.keys()].filter((row) => copies.groupOf[row] === NO_GROUP)
      : copies.rowsOf[group];
  const freeIn = (group: number) => {
    const rows = rowsIn(group)
      .filter((row) => !claimed.has(row))
      .reverse();
    return { checks: rows.filter((row) => checks.has(row)), others: rows.filter((row) => !checks.has(row)) };
  };
  return file.rows.map((row, at) => {
    if (matched[at] !== undefined) return matched[at];
    const spellings = spellingsOf(file.path, row, text);
    const group =
      spellings[0] === "" ? NO_GROUP : spellings.map((each) => copies.find(each)).find((found) => found !== undefined);
    if (group === undefined) return undefined;
    const own = free.get(group) ?? freeIn(group);
    free.set(group, own);
    const [first, second] =
      (markOf(file, row) ?? "check") === "check" ? [own.checks, own.others] : [own.others, own.checks];
    return (
      first.pop() ??
      second.pop() ??
      (mayRepeat ? (rowsIn(group).find((each) => checks.has(each)) ?? rowsIn(group).at(0)) : undefined)
    );
  });
}
