import { SPLITS, type Split } from "../../common/splits.ts";
import { countingSort } from "../../numerics/counting-sort.ts";
import { labelKey } from "../labels.ts";
import type { TextIndex } from "./text-index.ts";

export const FLAWS = ["duplicate", "leak", "empty"] as const;
export const SORTS = ["position", "text", "label", "split", "length"] as const;

/** Each part that is given narrows the rows. Null stands for no label, or no split. */
export interface RowFilter {
  search?: string;
  label?: string | null;
  split?: Split | null;
  /** A bin of lengths, by where it starts. */
  length?: number;
  flaw?: (typeof FLAWS)[number];
}

export interface RowSort {
  by: (typeof SORTS)[number];
  descending: boolean;
}

/** Each is counted under the whole filter but its own part, so that a chart keeps its other bars. */
export interface Facets {
  labels: [label: string | null, rows: number][];
  splits: [split: Split | null, rows: number][];
  lengths: [from: number, to: number | null, rows: number][];
  flaws: Record<(typeof FLAWS)[number], number>;
}

const LENGTH_EDGES = [0, 10, 20, 30, 40, 60, 80, 120, 160, 240, 320, 480, 640, 1000, 2000, 4000];
const SPLIT_CODES = [null, ...SPLITS];

/** A dataset in columns of numbers, so that a million rows are filtered and counted in one quick pass. */
export class Catalogue {
  readonly texts: TextIndex;
  /** Codes into `#names`. */
  readonly labels: Int32Array;
  readonly #names: (string | null)[] = [null];
  readonly #codes = new Map<string, number>();
  readonly #splits: Uint8Array;
  readonly #bins: Uint8Array;
  /** One bit for each of FLAWS. */
  #flaws: Uint8Array | undefined;

  constructor(texts: TextIndex) {
    this.texts = texts;
    this.labels = new Int32Array(texts.rows);
    this.#splits = new Uint8Array(texts.rows);
    this.#bins = new Uint8Array(texts.lengths.map((length) => LENGTH_EDGES.findLastIndex((edge) => edge <= length)));
  }

  /** Takes every row's label, as any whole numbers. `nameOf` gives null for the one that stands for none. */
  setLabels(labels: Int32Array, nameOf: (label: number) => string | null): void {
    const codes = new Map<number, number>();
    this.#names.length = 1;
    this.#codes.clear();
    for (let row = 0; row < labels.length; row++) {
      let code = codes.get(labels[row]);
      if (code === undefined) {
        const name = nameOf(labels[row]);
        codes.set(labels[row], (code = name === null ? 0 : this.#names.push(name) - 1));
        if (name !== null) this.#codes.set(labelKey(name), code);
      }
      this.labels[row] = code;
    }
  }

  labelOf(row: number): string | null {
    return this.#names[this.labels[row]];
  }

  setSplit(row: number, split: Split | null): void {
    this.#splits[row] = SPLIT_CODES.indexOf(split);
    this.#flaws = undefined;
  }

  select({ search, label, split, length, flaw }: RowFilter): { rows: Int32Array; facets: Facets } {
    const [labels, splits, bins, flaws] = [this.labels, this.#splits, this.#bins, (this.#flaws ??= this.#findFlaws())];
    const found = search?.trim() ? this.texts.search(search) : undefined;
    const wantedLabel =
      label === undefined ? -1 : label === null ? 0 : (this.#codes.get(labelKey(label)) ?? this.#names.length);
    const wantedSplit = split === undefined ? -1 : SPLIT_CODES.indexOf(split);
    const wantedBin = length === undefined ? -1 : LENGTH_EDGES.findLastIndex((edge) => edge <= length);
    const wantedFlaw = flaw ? 1 << FLAWS.indexOf(flaw) : 0;
    const [byLabel, bySplit, byBin, byFlaws] = [this.#names.length, SPLIT_CODES.length, LENGTH_EDGES.length, 8].map(
      (size) => new Int32Array(size),
    );
    const rows = new Int32Array(labels.length);
    let count = 0;
    for (let row = 0; row < labels.length; row++) {
      if (found && found[row] === 0) continue;
      const misses =
        (wantedLabel >= 0 && labels[row] !== wantedLabel ? 1 : 0) |
        (wantedSplit >= 0 && splits[row] !== wantedSplit ? 2 : 0) |
        (wantedBin >= 0 && bins[row] !== wantedBin ? 4 : 0) |
        ((flaws[row] & wantedFlaw) !== wantedFlaw ? 8 : 0);
      if ((misses & ~1) === 0) byLabel[labels[row]]++;
      if ((misses & ~2) === 0) bySplit[splits[row]]++;
      if ((misses & ~4) === 0) byBin[bins[row]]++;
      if ((misses & ~8) === 0) byFlaws[flaws[row]]++;
      if (misses === 0) rows[count++] = row;
    }
    const counted = <Name>(names: Name[], counts: Int32Array) =>
      names.map((name, code): [Name, number] => [name, counts[code]]).filter(([, rows]) => rows > 0);
    const withFlaw = (bit: number) => byFlaws.reduce((total, rows, bits) => total + rows * ((bits >> bit) & 1), 0);
    const facets: Facets = {
      labels: counted(this.#names, byLabel).sort((first, second) => second[1] - first[1]),
      splits: counted(SPLIT_CODES, bySplit),
      lengths: LENGTH_EDGES.map((from, bin): Facets["lengths"][number] => [
        from,
        LENGTH_EDGES[bin + 1] ?? null,
        byBin[bin],
      ]).slice(Math.max(0, byBin.findIndex(Boolean)), byBin.findLastIndex(Boolean) + 1),
      flaws: { duplicate: withFlaw(0), leak: withFlaw(1), empty: withFlaw(2) },
    };
    return { rows: rows.subarray(0, count), facets };
  }

  /** A range of the sorted rows. `besideCopies` brings a text's copies together, where rows are otherwise in their own order. */
  sorted(
    rows: Int32Array,
    { by, descending }: RowSort,
    besideCopies: boolean,
    range: [from: number, to: number],
  ): Int32Array {
    const [from, to] = descending ? range.map((place) => Math.max(0, rows.length - place)).reverse() : range;
    const ascending = (): Int32Array => {
      if (by === "position") return besideCopies ? countingSort(rows, (row) => this.texts.groups[row]) : rows;
      if (by === "split") return countingSort(rows, (row) => this.#splits[row]);
      if (by === "length") return countingSort(rows, (row) => this.texts.lengths[row]);
      if (by === "label") {
        const ranks = new Map(
          ["", ...[...this.#codes.keys()].sort()].map((key, rank) => [this.#codes.get(key) ?? 0, rank]),
        );
        return countingSort(rows, (row) => ranks.get(this.labels[row]) as number);
      }
      return this.texts.sortedBetween(rows, from, to);
    };
    const shown = ascending().subarray(from, to);
    return descending ? shown.toReversed() : shown;
  }

  #findFlaws(): Uint8Array {
    const { groups, lengths, rows } = this.texts;
    const [sizes, splitsOf] = [new Int32Array(rows), new Uint8Array(rows)];
    for (let row = 0; row < rows; row++) {
      sizes[groups[row]]++;
      splitsOf[groups[row]] |= (1 << this.#splits[row]) >> 1;
    }
    return splitsOf.map((_, row) => {
      const seenIn = splitsOf[groups[row]];
      return (
        Number(sizes[groups[row]] > 1) |
        (Number((seenIn & (seenIn - 1)) !== 0) << 1) |
        (Number(lengths[row] === 0) << 2)
      );
    });
  }
}
