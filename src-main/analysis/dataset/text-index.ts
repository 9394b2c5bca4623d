import { copyKey, repostKey } from "../copies.ts";

const CHUNK_ROWS = 4096;

/** A dataset's texts, for searching, sorting and finding copies. They never change, so it is built once. */
export class TextIndex {
  readonly rows: number;
  readonly lengths: Int32Array;
  /** For each row, the first that has the same text, apart from case, spacing and links. */
  readonly groups: Int32Array;
  /** Many rows to a string, so that one native search covers them. */
  readonly #chunks: string[] = [];
  /** Where each row ends in its chunk. */
  readonly #ends: Int32Array;
  #order: Int32Array | undefined;
  #last: { query: string; found: Uint8Array } | undefined;

  constructor(rows: number, texts: Iterable<string>) {
    this.rows = rows;
    [this.lengths, this.groups, this.#ends] = [0, 1, 2].map(() => new Int32Array(rows));
    const firsts = new Map<string, number>();
    let [row, end, keys] = [0, 0, [] as string[]];
    for (const text of texts) {
      const key = copyKey(text);
      const same = key.includes("http") ? repostKey(text) : key;
      this.groups[row] = firsts.get(same) ?? row;
      if (this.groups[row] === row && same !== "") firsts.set(same, row);
      this.lengths[row] = text.length;
      this.#ends[row++] = end += key.length + 1;
      if (keys.push(key) < CHUNK_ROWS && row < rows) continue;
      this.#chunks.push(`${keys.join("\n")}\n`);
      [end, keys] = [0, []];
    }
  }

  /** 1 for each row that holds the words as they are typed, whatever their case. */
  search(typed: string): Uint8Array {
    const query = copyKey(typed);
    if (this.#last?.query === query) return this.#last.found;
    const [found, ends] = [new Uint8Array(this.rows), this.#ends];
    this.#chunks.forEach((chunk, index) => {
      let row = index * CHUNK_ROWS;
      for (let at = chunk.indexOf(query); at >= 0 && at < chunk.length; at = chunk.indexOf(query, ends[row++])) {
        while (ends[row] <= at) row++;
        found[row] = 1;
      }
    });
    this.#last = { query, found };
    return found;
  }

  /** The rows by their text. */
  get order(): Int32Array {
    if (this.#order) return this.#order;
    const keys = this.#chunks.flatMap((chunk) => chunk.split("\n").slice(0, -1));
    const rows = [...keys.keys()].sort((first, second) =>
      keys[first] < keys[second] ? -1 : Number(keys[first] > keys[second]),
    );
    return (this.#order = Int32Array.from(rows));
  }
}
