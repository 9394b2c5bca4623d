import { countingSort } from "../../numerics/counting-sort.ts";
import { copyKey, repostKey } from "../copies.ts";

const CHUNK_ROWS = 4096;
/** So few rows are sorted quicker by comparing them. */
const SHORT_RUN = 500;
const ENDED = 0;

const compare = (first: string, second: string) => (first < second ? -1 : Number(first > second));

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
      // One join gives a flat string, which the first search would otherwise have to make.
      this.#chunks.push([...keys, ""].join("\n"));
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

  /** The rows by their text, but rightly only at the places between `from` and `to`: a radix sort that skips the other runs. */
  sortedBetween(rows: Int32Array, from: number, to: number): Int32Array {
    const sorted = rows.slice();
    for (let runs = [{ start: 0, end: rows.length, depth: 0 }], run; (run = runs.pop());) {
      const { start, end, depth } = run;
      const some = sorted.subarray(start, end);
      if (some.length <= SHORT_RUN) {
        some.sort((first, second) => compare(this.#keyOf(first), this.#keyOf(second)));
        continue;
      }
      const codeOf = (row: number) => this.#codeAt(row, depth);
      some.set(countingSort(some, codeOf));
      for (let place = Math.max(start, from); place < Math.min(end, to);) {
        const code = codeOf(sorted[place]);
        let first = place;
        while (first > start && codeOf(sorted[first - 1]) === code) first--;
        while (place < end && codeOf(sorted[place]) === code) place++;
        if (code !== ENDED) runs.push({ start: first, end: place, depth: depth + 1 });
      }
    }
    return sorted;
  }

  #startOf(row: number): number {
    return row % CHUNK_ROWS === 0 ? 0 : this.#ends[row - 1];
  }

  #keyOf(row: number): string {
    return this.#chunks[(row / CHUNK_ROWS) | 0].slice(this.#startOf(row), this.#ends[row] - 1);
  }

  #codeAt(row: number, depth: number): number {
    const at = this.#startOf(row) + depth;
    return at < this.#ends[row] - 1 ? this.#chunks[(row / CHUNK_ROWS) | 0].charCodeAt(at) + 1 : ENDED;
  }
}
