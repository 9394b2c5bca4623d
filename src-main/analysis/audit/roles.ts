import { NO_LABEL } from "../question/question.ts";
import type { LabelledRows } from "./labelled-rows.ts";
import type { Sample } from "./sample.ts";

/** The part that each row plays under a sample. */
export class Roles {
  /** The rows that a promise is tested on. */
  readonly pool: number[];
  readonly checks: number[];
  /** Pool rows that a test could accept. */
  readonly open: number[] = [];
  /** The other unchecked ones: labelled by hand since the sample was taken, seen, or gone from the file. */
  readonly withdrawn: number[] = [];
  readonly #rows: LabelledRows;
  readonly #isCheck: Uint8Array;
  readonly #isSampled: Uint8Array;

  constructor(rows: LabelledRows, sample: Sample, picked: number[]) {
    const { groupOf } = rows.copies;
    const [isPicked, isSeen] = [rows.groupsAmong(picked), rows.groupsAmong(sample.seen)];
    [this.pool, this.checks] = [sample.order, sample.checks].map((all) => all.filter((row) => !isPicked[groupOf[row]]));
    this.#rows = rows;
    this.#isSampled = rows.groupsAmong(this.checks);
    this.#isCheck = new Uint8Array(rows.count);
    for (const row of this.checks) this.#isCheck[row] = 1;
    for (const row of this.pool)
      if (!this.#isCheck[row]) (this.needsGuess(row) && !isSeen[groupOf[row]] ? this.open : this.withdrawn).push(row);
  }

  /** Check rows that wait for a person. */
  get unanswered(): number[] {
    return this.checks.filter((row) => !this.#rows.isAnswered(row));
  }

  /** A row for each labelled text that is not a check row's. */
  get training(): number[] {
    return this.#rows.distinct().filter((row) => !this.isSampled(row) && this.#rows.isLabelled(row));
  }

  isCheck(row: number): boolean {
    return this.#isCheck[row] === 1;
  }

  /** A check row, or a copy of one. */
  isSampled(row: number): boolean {
    return this.#isSampled[this.#rows.copies.groupOf[row]] === 1;
  }

  /** Copies of a check row stay in the count, though they take the person's label. */
  needsGuess(row: number): boolean {
    const rows = this.#rows;
    if (!rows.present[row] || this.#isCheck[row] || rows.labels[row] !== NO_LABEL) return false;
    return this.isSampled(row) || !rows.isAnswered(row);
  }
}
