import { hypergeometricCdf } from "../../numerics/hypergeometric.ts";
import { GRID_STEPS } from "./threshold-grid.ts";

/** Counts at each step of the threshold grid. */
export interface Tally {
  rows: number[];
  checked: number[];
  wrong: number[];
  /** Unchecked rows that can no longer be accepted. */
  withdrawn?: number[];
}

/** Where along the grid, from 0 to 1, each part of δ comes into play. */
export type Starts = [coverage: number, share: number][];

export const USUAL_STARTS: Starts = [[0.2, 1 / 3], [0.4, 1 / 3], [0.7, 1 / 3]]; // prettier-ignore

export interface ThresholdTest {
  p: number;
  /** The errors that passing would leave room for, among the unchecked rows. */
  mostWrong: number;
  /** Whether that is within the target, with any rows to accept. */
  suffices: boolean;
  acceptable: number;
}

/** Of the unchecked pool rows at or above the threshold, no more than `mostWrong` are wrong. */
export interface Bound {
  threshold: number;
  mostWrong: number;
}

/** 1 − 0.95 is a hair over 0.05, and 1 − 0.9 a hair under 0.1. */
const ROUNDING = 1e-9;

export function isWithinTarget(errors: number, rows: number, target: number): boolean {
  return rows > 0 && errors <= (1 - target) * rows + ROUNDING;
}

/** The chance of so few errors in the sample, if a step's rows held more than `allowed`. */
function pValue({ rows, checked, wrong }: Tally, step: number, allowed: number): number {
  return allowed < 0 ? 1 : hypergeometricCdf(wrong[step], rows[step], Math.min(rows[step], allowed + 1), checked[step]);
}

/**
 * Tests each threshold for holding more wrong rows than the target allows. The test is hypergeometric, since the promise
 * is about this file's rows. Withdrawn rows are taken to have been right, which leaves all the errors among the rest.
 */
export function testThresholds(tally: Tally, target: number): ThresholdTest[] {
  const { rows, checked, wrong, withdrawn } = tally;
  const uncheckedShare = 1 - checked[GRID_STEPS - 1] / rows[GRID_STEPS - 1];
  return rows.map((population, step) => {
    const gone = withdrawn?.[step] ?? 0;
    const allowed = Math.floor((1 - target) * (population * uncheckedShare - gone) + ROUNDING);
    const [acceptable, mostWrong] = [population - checked[step] - gone, allowed - wrong[step]];
    return {
      p: pValue(tally, step, allowed),
      mostWrong,
      acceptable,
      suffices: isWithinTarget(mostWrong, acceptable, target),
    };
  });
}

/** Learn then Test (Angelopoulos et al. 2021) with the fallback procedure: each step's allowance, or 0 where it fails. */
function allowances(tests: ThresholdTest[], starts: Starts, delta: number): number[] {
  let allowance = 0;
  return tests.map(({ p }, step) => {
    for (const [coverage, share] of starts)
      if (Math.max(1, Math.round(coverage * GRID_STEPS)) === step + 1) allowance += share * delta;
    return p > allowance ? (allowance = 0) : allowance;
  });
}

export function laxestCertified(tests: ThresholdTest[], starts: Starts, delta: number): number | undefined {
  const laxest = allowances(tests, starts, delta).findLastIndex((left, step) => left > 0 && tests[step].suffices);
  return laxest < 0 ? undefined : laxest;
}

/**
 * What the steps that pass show. Where the whole pool passes, the same sequence goes on through ever smaller counts of
 * errors there, which costs nothing (Hsu and Berger 1999) and leaves room for rows to be labelled or removed later.
 */
export function passedBounds(
  tally: Tally,
  thresholds: number[],
  target: number,
  starts: Starts,
  delta: number,
): Bound[] {
  const tests = testThresholds(tally, target);
  return allowances(tests, starts, delta).flatMap((allowance, step) => {
    let { mostWrong } = tests[step];
    if (step === GRID_STEPS - 1 && allowance > 0)
      while (mostWrong > 0 && pValue(tally, step, mostWrong + tally.wrong[step] - 1) <= allowance) mostWrong--;
    return allowance > 0 ? { threshold: thresholds[step], mostWrong } : [];
  });
}
