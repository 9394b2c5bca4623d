import type { Draw } from "./draw.ts";
import { UNSURE, type RowDecision, type Sheet } from "./sheet.ts";

export interface RowOutcome {
  decision: RowDecision;
  /** A person's label for the row or for a copy of it. */
  known: string | undefined;
  /** A label given outside the file, which the row's empty cell gets. */
  filledIn: string | undefined;
}

function countsOf(texts: number[], size: number): Int32Array {
  const counts = new Int32Array(size);
  for (const text of texts) counts[text]++;
  return counts;
}

/** The part that each text and row plays under a draw. */
export class Roles {
  /** The rows that a promise is tested on, as text numbers. */
  readonly pool: number[];
  readonly checks: number[];
  /** Labelled texts that are not check rows. */
  readonly training: number[];
  /** For each text, how many of its rows a look could accept. */
  readonly open: number[];
  /** Pool rows that are neither checked nor open. */
  readonly withdrawn: number[] = [];
  readonly #sheet: Sheet;
  readonly #drawn: Int32Array;

  constructor(sheet: Sheet, draw: Draw) {
    this.#sheet = sheet;
    [this.pool, this.checks] = [draw.order, draw.checks].map((texts) =>
      texts.filter((text) => !sheet.picked.has(text)),
    );
    const [inPool, drawn] = [this.pool, this.checks].map((texts) => countsOf(texts, sheet.texts.length));
    this.#drawn = drawn;
    this.training = sheet.present.filter((text) => drawn[text] === 0 && sheet.isLabelled(text));
    this.open = sheet.rowsOf.map((rows, text) => {
      const unlabelled = rows.filter((row) => sheet.rows[row].label === null).length;
      const left = drawn[text] === 0 && sheet.isAnswered(text) ? 0 : Math.min(unlabelled, rows.length - drawn[text]);
      const open = Math.max(0, Math.min(left, inPool[text] - drawn[text]));
      for (let gone = inPool[text] - drawn[text] - open; gone > 0; gone--) this.withdrawn.push(text);
      return open;
    });
  }

  /** Check rows that wait for a person. One who took a row out of the file has skipped it. */
  get unanswered(): number[] {
    return this.checks.filter((text) => !this.#sheet.isAnswered(text));
  }

  /** `accepted` says how many of each text's rows a promise covers. */
  outcomes(accepted: ArrayLike<number>): RowOutcome[] {
    const sheet = this.#sheet;
    const outcomes = sheet.rows.map(({ text, label }): RowOutcome => {
      const known = label === null || label === UNSURE ? undefined : label;
      // An unsure check row stays blind, since a later look may count the label that it gets.
      const isBlind = label === UNSURE && text !== null && this.#drawn[text] > 0;
      return { decision: known !== undefined ? "given" : isBlind ? "check" : "review", known, filledIn: undefined };
    });
    sheet.rowsOf.forEach((rows, text) => {
      const blank = rows.filter((row) => sheet.rows[row].label === null);
      const labelledHere = rows.length - blank.length;
      // A check row stays the row that it was.
      if (this.#drawn[text] > 0)
        blank.sort(
          (first, second) => Number(sheet.rows[second].mark === "check") - Number(sheet.rows[first].mark === "check"),
        );
      const toCheck = Math.max(0, this.#drawn[text] - labelledHere);
      const [known, answer] = [sheet.agreedLabel(text), labelledHere === 0 ? sheet.answers.get(text) : undefined];
      blank.forEach((row, place) => {
        const isCheck = place < toCheck;
        // Copies of a check row stay in the count, though they take the person's label.
        const isAccepted =
          !isCheck && place < toCheck + (accepted[text] ?? 0) && (this.#drawn[text] > 0 || known === undefined);
        const otherwise = known !== undefined ? "given" : isCheck ? "check" : "review";
        const decision = isAccepted ? "accept" : otherwise;
        outcomes[row] = { decision, known, filledIn: isCheck || this.#drawn[text] === 0 ? answer : undefined };
      });
    });
    return outcomes;
  }
}
