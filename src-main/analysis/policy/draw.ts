import { digest } from "../../common/digest.ts";
import { createRandom, shuffled } from "../../numerics/random.ts";
import type { Sheet } from "./sheet.ts";

/** One random order of the rows that had no label, and how far along it the checking has come. Rows are text numbers. */
export interface Draw {
  /** Digest of the seed and of the pool's texts. */
  key: string;
  seed: number;
  /** The first check rows are the user's own labels, declared to be a random sample. */
  declared: boolean;
  /** Why the user's declaration was not taken, where it was made. */
  objection?: string;
  order: number[];
  /** The next place in `order`. */
  next: number;
  checks: number[];
  /** The check rows that the next look is planned for. 0 until it has been sized. */
  size: number;
}

const MAX_DECLARED_CHECKS = 1000;

/** The same rows give the same draw, however the file is sorted. Copies of a known text leave the pool first. */
export function drawAmong(sheet: Sheet, isKnown: (text: number) => boolean, seed: number): Draw {
  const pool = sheet.present.flatMap((text) => (isKnown(text) ? [] : sheet.rowsOf[text].map(() => text)));
  const key = digest(
    seed,
    pool.map((text) => sheet.keys[text]),
  );
  return { key, seed, declared: false, order: shuffled(pool, createRandom(key)), next: 0, checks: [], size: 0 };
}

/** Half of the labelled rows train, and the other half stand as check rows. */
export function declaredDraw(sheet: Sheet, seed: number): Draw {
  const labelled = sheet.present.flatMap((text) =>
    sheet.rowsOf[text].filter((row) => sheet.rows[row].label !== null).map(() => text),
  );
  const training = shuffled(labelled, createRandom(seed, "declared"));
  const held = training.splice(0, Math.min(MAX_DECLARED_CHECKS, training.length >> 1));
  const known = new Set(training);
  const checks = held.filter((text) => !known.has(text));
  const left = new Map([...Map.groupBy(checks, (text) => text)].map(([text, { length }]) => [text, length]));
  const { key, order } = drawAmong(sheet, (text) => known.has(text), seed);
  const rest = order.filter((text) => !left.get(text) || !left.set(text, (left.get(text) as number) - 1));
  return {
    key: digest(key, "declared"),
    seed,
    declared: true,
    order: [...checks, ...rest],
    next: checks.length,
    checks,
    size: checks.length,
  };
}

/** The draw that a file's own `check` marks come from, if Credence would have drawn just those rows. */
export function recoverDraw(sheet: Sheet, seed: number): Draw | undefined {
  const marked = sheet.rows.flatMap(({ text, mark }) => (mark === "check" && text !== null ? text : []));
  const draw = drawAmong(sheet, (text) => sheet.rowsOf[text].some((row) => sheet.rows[row].mark === "given"), seed);
  const checks = draw.order.slice(0, marked.length);
  const isSame = marked.length > 0 && checks.toSorted().join() === marked.toSorted().join();
  return isSame ? { ...draw, checks, next: checks.length, size: checks.length } : undefined;
}

/** Whether the sheet holds a person's work on this draw's check rows, rather than other labels for the same texts. */
function isUnderWay({ checks }: Draw, sheet: Sheet, lookedAt: number): boolean {
  const drawn = new Set([...checks, ...sheet.picked]);
  const marked = sheet.rows.filter(({ mark, text }) => mark === "check" && text !== null);
  if (marked.filter(({ text }) => drawn.has(text as number)).length < 0.9 * marked.length) return false;
  const labelled = checks.filter((text) => sheet.isAnswered(text)).length;
  return (
    marked.some(({ text }) => sheet.isAnswered(text as number)) ||
    checks.some((text) => sheet.answers.has(text)) ||
    (labelled > 0 && labelled >= 0.85 * (lookedAt || checks.length))
  );
}

/** The draw that a newly read file goes on with, if any. `lookedAt` is the size of the stored one's first look, or 0. */
export function drawToKeep(
  stored: Draw | undefined,
  sheet: Sheet,
  seed: number,
  declared: boolean,
  lookedAt: number,
): Draw | undefined {
  if (stored?.seed === seed && (declared || !stored.declared)) {
    if (stored.declared && sheet.rows.every(({ mark }) => mark === null))
      return declaredDraw(sheet, seed).key === stored.key ? stored : undefined;
    if (isUnderWay(stored, sheet, lookedAt)) return stored;
    if (
      !declared &&
      drawAmong(sheet, (text) => sheet.isLabelled(text) && !sheet.picked.has(text), seed).key === stored.key
    )
      return stored;
  }
  const recovered = recoverDraw(sheet, seed);
  return recovered?.checks.some((text) => sheet.isAnswered(text)) ? recovered : undefined;
}

/**
 * Draws on until the planned size is reached. A text picked for training leaves both pool and sample. One that a person
 * labelled unasked is passed over, since it has trained the predictor.
 */
export function topUp(draw: Draw, sheet: Sheet): Draw {
  const checks = draw.checks.filter((text) => !sheet.picked.has(text));
  const drawn = new Set(checks);
  let { next } = draw;
  for (; checks.length < draw.size && next < draw.order.length; next++) {
    const text = draw.order[next];
    const isOpen = drawn.has(text) || !sheet.isLabelled(text);
    if (isOpen && !sheet.picked.has(text) && sheet.rowsOf[text].length > 0) checks.push(text);
  }
  return { ...draw, checks, next };
}
