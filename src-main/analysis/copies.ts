/** Texts that differ only in case or spacing are copies. */
export function copyKey(text: string): string {
  return text.normalize("NFC").toLowerCase().replace(/\s+/g, " ").trim();
}

/** The same without links, which a repost gets anew. */
export function repostKey(text: string): string {
  return copyKey(text.replace(/https?:\/\/\S+/g, "")) || copyKey(text);
}

export const NO_GROUP = -1;

/** A dataset's rows in groups of copies. Groups are numbered in the order of their texts, whatever the rows' order. */
export class Copies {
  /** For each row. One with no text is in no group. */
  readonly groupOf: Int32Array;
  readonly keys: string[];
  readonly rowsOf: number[][];
  readonly #groups: Map<string, number>;

  constructor(texts: string[]) {
    const own = texts.map(copyKey);
    this.keys = [...new Set(own)].filter(Boolean).sort();
    this.#groups = new Map(this.keys.map((key, group) => [key, group]));
    this.groupOf = Int32Array.from(own, (key) => this.#groups.get(key) ?? NO_GROUP);
    this.rowsOf = this.keys.map(() => []);
    this.groupOf.forEach((group, row) => this.rowsOf[group]?.push(row));
  }

  find(text: string): number | undefined {
    return this.#groups.get(copyKey(text));
  }
}
