import { NO_GROUP, type Copies } from "../copies.ts";
import { NO_LABEL, UNSURE } from "../question/question.ts";

/** Copies that were given different labels. */
const MIXED = -2;

export interface RowFacts {
  copies: Copies;
  /** Each row's own label, after any merges. */
  labels: Int32Array;
  /** 1 for each row that the file still has. By default, all. */
  present?: Uint8Array;
  /** By group: the labels that its text has in other datasets, for the same question. */
  borrowed?: Map<number, number[]>;
  /** What a label that was stored earlier stands for now. */
  current?: (label: number) => number;
}

/** A dataset's rows, with what people have said about them under one question. Copies share their labels. */
export class LabelledRows {
  readonly copies: Copies;
  readonly labels: Int32Array;
  readonly present: Uint8Array;
  readonly borrowed: Map<number, number[]>;
  readonly current: (label: number) => number;
  readonly #said: Int32Array;

  constructor({ copies, labels, present, borrowed, current }: RowFacts) {
    this.copies = copies;
    this.labels = labels;
    this.present = present ?? new Uint8Array(labels.length).fill(1);
    this.borrowed = borrowed ?? new Map<number, number[]>();
    this.current = current ?? ((label) => label);
    const said = (this.#said = new Int32Array(copies.keys.length));
    for (let row = 0; row < labels.length; row++) {
      const [label, group] = [labels[row], copies.groupOf[row]];
      if (label !== NO_LABEL && group !== NO_GROUP)
        said[group] = said[group] === NO_LABEL || said[group] === label ? label : MIXED;
    }
  }

  get count(): number {
    return this.labels.length;
  }

  /** The different labels of the row and its copies: none, one, or several. */
  labelsOf(row: number): number[] {
    const said = this.#saidOf(row);
    if (said !== MIXED) return said > NO_LABEL ? [said] : [];
    const all = this.copies.rowsOf[this.copies.groupOf[row]].map((copy) => this.labels[copy]);
    return [...new Set(all)].filter((label) => label > NO_LABEL).sort((first, second) => first - second);
  }

  isLabelled(row: number): boolean {
    return this.isAnswered(row) && this.#saidOf(row) !== UNSURE;
  }

  /** Labelled, or marked as unsure. */
  isAnswered(row: number): boolean {
    return this.#saidOf(row) !== NO_LABEL;
  }

  /** The one label that a person gave the text and was sure of, or else NO_LABEL. */
  agreedLabel(row: number): number {
    return Math.max(NO_LABEL, this.#saidOf(row));
  }

  /** A row for each text that the file still has. */
  distinct(): number[] {
    return this.copies.rowsOf.flatMap((rows) => rows.find((row) => this.present[row]) ?? []);
  }

  /** 1 for each group that has one of these rows. */
  groupsAmong(rows: Iterable<number>): Uint8Array {
    const found = new Uint8Array(this.copies.keys.length);
    for (const row of rows) found[this.copies.groupOf[row]] = 1;
    return found;
  }

  #saidOf(row: number): number {
    return this.#said[this.copies.groupOf[row]] ?? NO_LABEL;
  }
}
