import { InputError } from "../../common/errors.ts";
import { quote, quoteAll } from "../../../src-shared/wording.ts";
import { columnKey, isBlank, type TableRow } from "./table.ts";

/** How to recognise the column that plays one part. */
export interface ColumnRole {
  role: string;
  flag: string;
  /** Tiers of usual names. The first tier that the table has decides. */
  names: string[][];
  /** Whether a column's filled cells look the part, for tables that use none of the names. */
  fits: (cells: unknown[]) => boolean;
}

const distinctShare = (cells: unknown[]) => new Set(cells).size / cells.length;

export const TEXT_COLUMN: ColumnRole = {
  role: "text",
  flag: "--text",
  names: [
    ["text"],
    [
      "sentence",
      "utterance",
      "content",
      "body",
      "message",
      "review",
      "question",
      "comment",
      "tweet",
      "input",
      "query",
      "document",
      "description",
    ],
  ],
  fits: (cells) =>
    distinctShare(cells) > 0.5 &&
    cells.filter((cell) => typeof cell === "string" && /\p{L}.*\s\S/u.test(cell.trim().slice(0, 200))).length >
      cells.length / 2,
};

export const LABEL_COLUMN: ColumnRole = {
  role: "label",
  flag: "--label",
  names: [
    ["label_text", "label_name"],
    ["label", "labels"],
    ["category", "class", "intent", "topic", "gold", "target", "sentiment", "emotion", "answer", "tag"],
  ],
  fits: (cells) => distinctShare(cells) <= 0.5 && new Set(cells).size > 1,
};

export function columnsOf(sample: TableRow[]): string[] {
  return [...new Set(sample.flatMap(({ fields }) => Object.keys(fields)))];
}

export function findColumn(columns: string[], ...names: string[]): string | undefined {
  return columns.find((column) => names.includes(columnKey(column)));
}

/** The column that the user named, or else the only one that fits by name or, failing that, by content. */
export function chooseColumn(
  path: string,
  sample: TableRow[],
  role: ColumnRole,
  chosen: string | undefined,
  taken: (string | undefined)[] = [],
): string | undefined {
  const columns = columnsOf(sample);
  if (chosen !== undefined) {
    const column = columns.includes(chosen) ? chosen : findColumn(columns, columnKey(chosen));
    if (column === undefined)
      throw new InputError(`${path} has no column ${quote(chosen)}. Give ${role.flag} one of: ${quoteAll(columns)}.`);
    return column;
  }
  const free = columns.filter((column) => !taken.includes(column));
  const byName = role.names
    .map((tier) => free.filter((column) => tier.includes(columnKey(column))))
    .find((found) => found.length > 0);
  const cellsOf = (column: string) => sample.map(({ fields }) => fields[column]).filter((cell) => !isBlank(cell));
  const candidates = byName ?? free.filter((column) => role.fits(cellsOf(column)));
  if (candidates.length > 1)
    throw new InputError(
      `${path}: the ${role.role} could be in any of ${quoteAll(candidates)}. Choose one with ${role.flag}.`,
    );
  const [column] = candidates as (string | undefined)[];
  const isSentence = columns.length === 1 && /\S+\s+\S+\s+\S/.test(columns[0]);
  if (column !== undefined && !byName && (isSentence || cellsOf(column).includes(column))) {
    throw new InputError(
      `${path} seems to have no header: ${quote(column)} in its first row looks like a ${role.role}. Add a row that names the columns or, if it is one, give it to ${role.flag}.`,
    );
  }
  return column;
}

export function missingColumn(path: string, sample: TableRow[], { role, flag }: ColumnRole): InputError {
  return new InputError(
    `${path}: no column looks like the ${role}. Name it with ${flag}. The columns are ${quoteAll(columnsOf(sample))}.`,
  );
}
