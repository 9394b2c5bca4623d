import { copyKey } from "../copies.ts";
import { labelKey } from "../labels.ts";

export const DECISIONS = ["given", "accept", "review", "check"] as const;

export type RowDecision = (typeof DECISIONS)[number];

/** Written in place of a label by a reviewer who cannot tell. */
export const UNSURE = "?";

export interface SheetRow {
  /** The number of its text, which it shares with its copies. Null for a row with none. */
  text: number | null;
  label: string | null;
  /** Its decision, where the file is one that Credence wrote. */
  mark: RowDecision | null;
}

/** A file's rows, with what people have said about their texts. */
export class Sheet {
  readonly texts: string[];
  readonly rows: SheetRow[];
  /** Labels given outside the file. A label in the file overrules them. */
  readonly answers: Map<number, string>;
  /** Texts that Credence picked for training. */
  readonly picked: Set<number>;
  readonly keys: string[];
  readonly rowsOf: number[][];
  /** The texts that the file still has, in an order that does not depend on the file's. */
  readonly present: number[];
  readonly #said: string[][];

  constructor(texts: string[], rows: SheetRow[], answers = new Map<number, string>(), picked = new Set<number>()) {
    this.texts = texts;
    this.rows = rows;
    this.answers = answers;
    this.picked = picked;
    const keys = (this.keys = texts.map(copyKey));
    this.rowsOf = texts.map(() => []);
    rows.forEach(({ text }, row) => text !== null && this.rowsOf[text].push(row));
    this.present = [...texts.keys()]
      .filter((text) => this.rowsOf[text].length > 0)
      .sort((first, second) => (keys[first] < keys[second] ? -1 : 1));
    this.#said = this.rowsOf.map((own, text) => {
      const inFile = own.flatMap((row) => rows[row].label ?? []);
      const said = inFile.length > 0 ? inFile : [answers.get(text) ?? []].flat();
      return said.length > 1 ? [...new Map(said.map((label) => [labelKey(label), label])).values()].sort() : said;
    });
  }

  /** The text's different labels: none, one, or several where its copies disagree. */
  labelsOf(text: number): string[] {
    return this.#said[text].filter((label) => label !== UNSURE);
  }

  isLabelled(text: number): boolean {
    return this.labelsOf(text).length > 0;
  }

  /** Labelled, or marked as unsure. */
  isAnswered(text: number): boolean {
    return this.#said[text].length > 0;
  }

  /** The one label that a person gave the text and was sure of. */
  agreedLabel(text: number): string | undefined {
    return this.#said[text].length === 1 ? this.labelsOf(text).at(0) : undefined;
  }
}
