import { NO_LABEL } from "../question/question.ts";
import type { LabelledRows } from "./labelled-rows.ts";
import type { Roles } from "./roles.ts";
import { isWithinTarget, type Bound } from "./threshold-tests.ts";

/** A predictor's answer for each row. */
export interface Predictions {
  /** Options' ids. NO_LABEL for a row that it could not answer. */
  picks: number[];
  confidence: number[];
}

/** What a passed test showed. It stays true whatever is done later, and the promise of the day is read from it. */
export interface Certificate<Frozen extends Predictions = Predictions> {
  /** From strict to lax. They all hold together, but for a chance of the δ that the test spent. */
  bounds: Bound[];
  /** The rows that the bounds do not count: the check rows, and those outside the pool. */
  uncounted: number[];
  predictions: Frozen;
}

export interface Accepted {
  threshold: number;
  rows: number[];
}

/** The most errors that the rows which still need a guess can hold, at each bound: those since found are taken off. */
function boundsNow({ bounds, uncounted, predictions }: Certificate, rows: LabelledRows, roles: Roles) {
  const { picks, confidence } = predictions;
  const isUncounted = new Set(uncounted);
  const [open, found]: number[][] = [[], []];
  picks.forEach((pick, row) => {
    if (isUncounted.has(row)) return;
    if (roles.needsGuess(row)) open.push(row);
    else if (![NO_LABEL, rows.current(pick)].includes(rows.agreedLabel(row))) found.push(row);
  });
  let errors = Infinity;
  return bounds
    .toReversed()
    .values()
    .map(({ threshold, mostWrong }) => {
      const above = (some: number[]) => some.filter((row) => confidence[row] >= threshold);
      errors = Math.min(errors, mostWrong - above(found).length);
      return { threshold, rows: above(open), errors };
    });
}

/** The most rows of the file, as it now is, that are shown to reach the target together. */
export function acceptedUnder(
  certificate: Certificate,
  target: number,
  rows: LabelledRows,
  roles: Roles,
): Accepted | undefined {
  // More errors found than a bound allows would prove it false.
  return boundsNow(certificate, rows, roles).find(
    ({ rows, errors }) => errors >= 0 && isWithinTarget(errors, rows.length, target),
  );
}

/** What is still known of the rows above the laxest threshold, where they no longer reach the target. */
export function remainderOf(
  certificate: Certificate,
  rows: LabelledRows,
  roles: Roles,
): { rows: number; accuracy: number } {
  const [{ rows: left, errors }] = boundsNow(certificate, rows, roles);
  return { rows: left.length, accuracy: errors >= 0 && errors < left.length ? 1 - errors / left.length : 0 };
}
