import { hash } from "node:crypto";
import { range } from "../../numerics/vectors.ts";
import { NO_LABEL } from "../question/question.ts";
import { haveSameTerms, type Audit, type AuditTest, type Terms } from "./audit.ts";
import { acceptedUnder, type Certificate, type Predictions } from "./certificate.ts";
import type { LabelledRows } from "./labelled-rows.ts";
import { checkEvidence } from "./outlook.ts";
import type { Roles } from "./roles.ts";
import { ThresholdGrid } from "./threshold-grid.ts";
import { passedBounds } from "./threshold-tests.ts";

export function poolKeyOf({ pool, checks, withdrawn }: Roles, { picks, confidence }: Predictions): string {
  const numbers = [checks, withdrawn, pool.map((row) => picks[row]), pool.map((row) => confidence[row])];
  return numbers.map((values) => hash("sha256", new Float64Array(values)).slice(0, 12)).join("");
}

export function uncountedIn(rows: LabelledRows, { open, withdrawn }: Roles): number[] {
  const isCounted = new Uint8Array(rows.count);
  for (const some of [open, withdrawn]) for (const row of some) isCounted[row] = 1;
  return range(rows.count).filter((row) => !isCounted[row]);
}

/** The planned test, with the check labels read into it. This is the one place where they meet the guesses. */
export function carriedOut<Frozen extends Predictions>(
  test: AuditTest<Frozen>,
  { predictions, uncounted }: Omit<Certificate<Frozen>, "bounds">,
  rows: LabelledRows,
  roles: Roles,
): AuditTest<Frozen> {
  const { terms, starts, deltaSpent, withdrawn } = test;
  const checks = test.checks.map(([row]) => row);
  const isOutside = new Set(uncounted).difference(new Set(checks));
  const grid = new ThresholdGrid(predictions.confidence.filter((_, row) => !isOutside.has(row)));
  const { confidence, wrong } = checkEvidence(rows, predictions, checks);
  const tally = {
    rows: grid.rows,
    checked: grid.count(confidence),
    wrong: grid.count(confidence, (_, check) => Number(wrong[check])),
    withdrawn,
  };
  const bounds = passedBounds(tally, grid.thresholds, terms.target, starts, deltaSpent);
  const certificate = { bounds, uncounted, predictions };
  return {
    ...test,
    checks: checks.map((row) => [row, rows.agreedLabel(row)]),
    certificate: acceptedUnder(certificate, terms.target, rows, roles) && certificate,
  };
}

/**
 * A test is read again, at no cost in δ, after corrections that cannot flatter the predictor: a blank, a "?" or a name
 * of no class put right, or any label changed to one that is not the guess.
 */
export function reread<Frozen extends Predictions>(
  test: AuditTest<Frozen>,
  { sample }: Audit,
  now: { rows: LabelledRows; terms: Terms; predictions: Frozen; classes: number[] },
  roles: Roles,
): AuditTest<Frozen> {
  const { rows, terms, predictions, classes } = now;
  if (test.sampleKey !== sample.key || test.starts.length === 0 || !haveSameTerms(test.terms, terms)) return test;
  const changed = test.checks.filter(([row, label]) => label !== rows.agreedLabel(row));
  if (changed.length === 0) return test;
  const tried =
    test.certificate ??
    (test.poolKey === poolKeyOf(roles, predictions) && { predictions, uncounted: uncountedIn(rows, roles) });
  // Which classes are merged could follow the errors that were seen.
  if (!tried || classes.length < test.classes) return test;
  const isHarmless = ([row, label]: [number, number]) => {
    const given = rows.agreedLabel(row);
    return given !== NO_LABEL && (!classes.includes(label) || given !== rows.current(tried.predictions.picks[row]));
  };
  return changed.every(isHarmless) ? carriedOut(test, tried, rows, roles) : test;
}
