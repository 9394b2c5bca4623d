export const figure = (value: number | null | undefined, digits = 3): string => value?.toFixed(digits) ?? "–";

export const percent = (share: number, digits = 0): string => `${(100 * share).toFixed(digits)}%`;

export const span = ([low, high]: [number, number], digits = 2): string =>
  `${low.toFixed(digits)}–${high.toFixed(digits)}`;

export const count = (value: number): string => value.toLocaleString("en");

export const lastPart = (path: unknown): string => String(path).split(/[\\/]/).filter(Boolean).at(-1) ?? "";

export const TYPE_NAMES = { choice: "choice", noul: "yes/no", score: "score" };

export const signed = (value: number): string => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(3);

export const pValue = (p: number): string => (p < 0.001 ? "< 0.001" : p.toFixed(3));

export const letter = (position: number): string =>
  position < 26 ? String.fromCharCode(65 + position) : String(position + 1);

/** Enough digits to tell a probability from 1. */
export const threshold = (value: number): string =>
  value.toPrecision(value > 0.99 && value < 1 ? 2 - Math.floor(Math.log10(1 - value)) : 4);

/** A form's fields, without those that were left empty. */
export const filledIn = (fields: Record<string, string | undefined>): Record<string, string> =>
  Object.fromEntries(Object.entries(fields).filter((field): field is [string, string] => Boolean(field[1]?.trim())));

export const counted = (value: number, noun: string): string => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

export const byteSize = (bytes: number): string =>
  bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`;
