export const SPLITS = ["train", "validation", "test"] as const;

export type Split = (typeof SPLITS)[number];

export function bySplit<T>(make: (split: Split, index: number) => T): Record<Split, T> {
  return Object.fromEntries(SPLITS.map((split, index) => [split, make(split, index)])) as Record<Split, T>;
}

const SPELLINGS = new Map<string, Split>([
  ["train", "train"],
  ["training", "train"],
  ["validation", "validation"],
  ["valid", "validation"],
  ["val", "validation"],
  ["dev", "validation"],
  ["test", "test"],
  ["testing", "test"],
]);

export function splitNamed(word: string): Split | undefined {
  return SPELLINGS.get(word.trim().toLowerCase());
}
