import { digest } from "../../common/digest.ts";
import { createRandom, shuffled } from "../../numerics/random.ts";
import { NO_LABEL } from "../question/question.ts";
import type { LabelledRows } from "./labelled-rows.ts";

/** An audit sample: one random order of the rows that had no label, and how far along it the checking has come. */
export interface Sample {
  /** Digest of the seed and of the pool's texts. */
  key: string;
  seed: number;
  /** The first check rows are the user's own labels, declared to be a random sample. */
  isDeclared: boolean;
  /** Why the user's declaration was not taken, where it was made. */
  objection?: string;
  order: number[];
  /** The next place in `order`. */
  next: number;
  checks: number[];
  /** The check rows that the next test is planned for. 0 until it has been sized. */
  size: number;
  /** Rows whose guesses a person had seen when the sample last grew. No test can accept them. */
  seen: number[];
}

const MAX_DECLARED_CHECKS = 1000;

/** Random groups, as rows: a group's first turn goes to its first row. Copies are alike, so any will do. */
function asRows(groups: number[], rowsOf: (group: number) => number[]): number[] {
  const waiting = new Map<number, number[]>();
  return groups.map((group) => {
    if (!waiting.has(group)) waiting.set(group, rowsOf(group).toReversed());
    return waiting.get(group)?.pop() as number;
  });
}

/** The same texts give the same order, however the file is sorted. `first` puts some copies before the others. */
function randomPool(
  rows: LabelledRows,
  isKnown: (group: number) => boolean,
  seed: number,
  first?: Set<number>,
): Pick<Sample, "key" | "order"> {
  const { keys, rowsOf } = rows.copies;
  const presentIn = (group: number) => rowsOf[group].filter((row) => rows.present[row]);
  const pool = keys.flatMap((_, group) => (isKnown(group) ? [] : presentIn(group).map(() => group)));
  const key = digest(
    seed,
    pool.map((group) => keys[group]),
  );
  const order = asRows(shuffled(pool, createRandom(key)), (group) =>
    presentIn(group).sort((one, other) => Number(first?.has(other)) - Number(first?.has(one)) || 0),
  );
  return { key, order };
}

/** Whether a text has a label, here or in another dataset. Its copies are no part of a new pool. */
export function isKnownIn(rows: LabelledRows): (group: number) => boolean {
  return (group) => rows.isLabelled(rows.copies.rowsOf[group][0]) || rows.borrowed.has(group);
}

export function newSample(rows: LabelledRows, seed: number): Sample {
  return {
    ...randomPool(rows, isKnownIn(rows), seed),
    seed,
    isDeclared: false,
    next: 0,
    checks: [],
    size: 0,
    seen: [],
  };
}

/** Half of the labelled rows train, and the other half stand as check rows. */
export function declaredSample(rows: LabelledRows, seed: number): Sample {
  const { groupOf, rowsOf } = rows.copies;
  const training = shuffled(
    rowsOf.flat().filter((row) => rows.present[row] && rows.labels[row] !== NO_LABEL),
    createRandom(seed, "declared"),
  );
  const held = training.splice(0, Math.min(MAX_DECLARED_CHECKS, training.length >> 1));
  const trains = rows.groupsAmong(training);
  const isKnown = (group: number) => trains[group] === 1 || rows.borrowed.has(group);
  const checks = new Set(held.filter((row) => !isKnown(groupOf[row])));
  const { key, order } = randomPool(rows, isKnown, seed);
  return {
    key: digest(key, "declared"),
    seed,
    isDeclared: true,
    order: [...checks, ...order.filter((row) => !checks.has(row))],
    next: checks.size,
    checks: [...checks],
    size: checks.size,
    seen: [],
  };
}

/** The sample that a file's own marks come from, if this seed gives just those check rows. */
export function recoveredSample(
  rows: LabelledRows,
  marked: Record<"given" | "check", number[]>,
  seed: number,
): Sample | undefined {
  const [given, checked] = [rows.groupsAmong(marked.given), new Set(marked.check)];
  const { key, order } = randomPool(rows, (group) => given[group] === 1, seed, checked);
  const checks = order.slice(0, checked.size);
  if (checked.size === 0 || checks.length < checked.size || !checks.every((row) => checked.has(row))) return undefined;
  return { key, seed, isDeclared: false, order, next: checks.length, checks, size: checks.length, seen: [] };
}

/**
 * Samples on until `size` is reached. A text picked for training leaves both pool and sample. One that a person labelled
 * unasked is passed over, since it has trained the predictor, and so is one whose guess was seen, since it is not blind.
 */
export function grownTo(size: number, sample: Sample, rows: LabelledRows, picked: number[], seen: number[]): Sample {
  const { groupOf } = rows.copies;
  const isPicked = rows.groupsAmong(picked);
  const checks = sample.checks.filter((row) => !isPicked[groupOf[row]]);
  if (checks.length >= size) return { ...sample, size, checks };
  const [isSampled, isSeen] = [rows.groupsAmong(checks), rows.groupsAmong(seen)];
  let { next } = sample;
  for (; checks.length < size && next < sample.order.length; next++) {
    const row = sample.order[next];
    const group = groupOf[row];
    const isBlind = isSampled[group] || !(rows.isLabelled(row) || isSeen[group]);
    if (isBlind && !isPicked[group] && rows.present[row]) checks.push(row);
  }
  return { ...sample, size, checks, next, seen };
}
