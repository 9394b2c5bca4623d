import { digest } from "../../common/digest.ts";
import { rowId, type RowId } from "../../formats/labelling/sheet-file.ts";

// Two workspaces may each add a row in the same place, so an added row's id also has a tag, made from its text.

const tagOf = (text: string) => digest(text).slice(0, 8);

/** `addedFrom` is the first row that the dataset did not begin with. */
export function rowNamer(uid: string, textOf: (row: number) => string, addedFrom = Infinity): (row: number) => string {
  return (row) => rowId({ uid, row, tag: row >= addedFrom ? tagOf(textOf(row)) : undefined });
}

/** Gives the row that an id names: undefined for one that was added elsewhere, and is not here yet. */
export function rowFinder(texts: string[]): (id: RowId) => number | undefined {
  let byTag: Map<string, number> | undefined;
  return ({ row, tag }) =>
    tag === undefined || (row < texts.length && tagOf(texts[row]) === tag)
      ? row
      : (byTag ??= new Map(texts.map((text, at) => [tagOf(text), at]))).get(tag);
}
