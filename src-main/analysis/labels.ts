/** A label as people read it: underscores are spaces, and spacing is tidy. */
export function readableLabel(label: string): string {
  return (
    label
      .normalize("NFC")
      .replace(/[\s_]+/g, " ")
      .trim() || label
  );
}

/** Labels that differ only in case, spacing or underscores share a key. */
export function labelKey(label: string): string {
  return readableLabel(label).toLowerCase();
}

/** The distinct labels of a dataset, sorted, each under its most common spelling. */
export class LabelSet {
  readonly names: string[];
  readonly #indexes: Map<string, number>;

  constructor(counts: Iterable<[label: string, rows: number]>) {
    const spellings = new Map<string, number>();
    for (const [label, rows] of counts) spellings.set(label, (spellings.get(label) ?? 0) + rows);
    const commonest = new Map<string, [string, number]>();
    for (const [label, rows] of spellings) {
      const key = labelKey(label);
      if (rows > (commonest.get(key)?.[1] ?? 0)) commonest.set(key, [label, rows]);
    }
    const sorted = [...commonest].sort(([first], [second]) => (first < second ? -1 : 1));
    this.names = sorted.map(([, [label]]) => label);
    this.#indexes = new Map(sorted.map(([key], index) => [key, index]));
  }

  indexOf(label: string): number | undefined {
    return this.#indexes.get(labelKey(label));
  }
}

/** Labels that plainly say "no option fits". Vaguer ones, such as "other", must be named by the user. */
export function saysOutOfScope(label: string): boolean {
  return /^(oos|out[ -]of[ -](scope|domain)|none of (these|the above))$/.test(labelKey(label));
}

/** What stands for a class where it has no rows: its name and any description. */
export function classText(label: string, description: string | undefined): string {
  return [readableLabel(label), description].filter(Boolean).join(": ");
}

const SCALE_WORD = /^([\d\s.,+-]*|[a-z]|yes|no|maybe|true|false|low|medium|high|good|bad|none|other|unknown)$/;

/** Classes such as yes and no, or 1 to 5, answer many different questions. */
export const isScale = (classes: string[]): boolean => classes.every((name) => SCALE_WORD.test(labelKey(name)));
