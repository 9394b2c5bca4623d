export { byteSize, counted, figure, grouped as count, percent, pValue, signed } from "../src-shared/wording.ts";

export const span = ([low, high]: [number, number], digits = 2): string =>
  `${low.toFixed(digits)}–${high.toFixed(digits)}`;

export const lastPart = (path: unknown): string => String(path).split(/[\\/]/).filter(Boolean).at(-1) ?? "";

export const TYPE_NAMES = { choice: "choice", noul: "yes/no", score: "score" };

export const letter = (position: number): string =>
  position < 26 ? String.fromCharCode(65 + position) : String(position + 1);

/** Enough digits to tell a probability from 1. */
export const threshold = (value: number): string =>
  value.toPrecision(value > 0.99 && value < 1 ? 2 - Math.floor(Math.log10(1 - value)) : 4);

/** A form's fields, without those that were left empty. */
export const filledIn = (fields: Record<string, string | undefined>): Record<string, string> =>
  Object.fromEntries(Object.entries(fields).filter((field): field is [string, string] => Boolean(field[1]?.trim())));
