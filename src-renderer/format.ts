export const figure = (value: number | null | undefined, digits = 3): string => value?.toFixed(digits) ?? "–";

export const percent = (share: number, digits = 0): string => `${(100 * share).toFixed(digits)}%`;

export const span = ([low, high]: [number, number], digits = 2): string =>
  `${low.toFixed(digits)}–${high.toFixed(digits)}`;

export const count = (value: number): string => value.toLocaleString("en");

export const lastPart = (path: unknown): string => String(path).split(/[\\/]/).filter(Boolean).at(-1) ?? "";

export const TYPE_NAMES = { choice: "choice", noul: "yes/no", score: "score" };
