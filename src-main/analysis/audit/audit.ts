import { sum } from "../../numerics/vectors.ts";
import { NO_LABEL } from "../question/question.ts";
import { acceptedUnder, type Accepted, type Certificate, type Predictions } from "./certificate.ts";
import type { LabelledRows } from "./labelled-rows.ts";
import type { Roles } from "./roles.ts";
import type { Sample } from "./sample.ts";
import { SHARE_OF_DELTA, type TestPlan } from "./test-plan.ts";

/** What a promise is asked to be. A test speaks only to the terms that it was made under. */
export interface Terms {
  target: number;
  delta: number;
  /** Names what predicts. */
  signal: string;
  /** The question's, which rises when a class is redefined. */
  meaning: number;
  /** How many options the question has ever had. */
  options: number;
  /** The newest option that stands on a row which another had, or would have had. Else 0. */
  lastSplit: number;
  merges: [from: number, into: number][];
}

export interface AuditTest<Frozen extends Predictions = Predictions> extends TestPlan {
  sampleKey: string;
  terms: Terms;
  at: string;
  /** The check rows, each with its label; NO_LABEL where it had no sure one. */
  checks: [row: number, label: number][];
  trainingLabels: number;
  classes: number;
  /** At each step of the threshold grid. */
  withdrawn: number[];
  /** Digest of the pool with its predictions. */
  poolKey: string;
  /** Present where any row was accepted. */
  certificate?: Certificate<Frozen>;
}

/** A dataset's audit for one question. Plain data: `advanceAudit` gives each state from the one before. */
export interface Audit<Frozen extends Predictions = Predictions> {
  /** The seed that was last asked for. */
  seed: number;
  sample: Sample;
  /** Samples that were replaced before any test, and may yet come back filled in. */
  unused: Sample[];
  /** Rows picked for training, which have left the pool. */
  picked: number[];
  tests: AuditTest<Frozen>[];
}

export interface AuditPromise<Frozen extends Predictions = Predictions> extends Accepted {
  test: AuditTest<Frozen>;
  predictions: Frozen;
}

/** Less than this is as good as none. */
const MIN_DELTA = 1e-6;

export const deltaSpentBy = ({ tests }: Audit): number => sum(tests.map(({ deltaSpent }) => deltaSpent));

/** The most that the next test may spend; 0 once δ is used up. */
export function nextDelta(audit: Audit, { delta }: Terms): number {
  const most = SHARE_OF_DELTA * (delta - deltaSpentBy(audit));
  return most > MIN_DELTA ? most : 0;
}

/** By an edit of the question, by a later class that has taken rows from others, or by parting classes that were one. */
export function isRedefined(then: Terms, now: Terms): boolean {
  const merged = new Map(now.merges);
  const isParted = ([from, into]: [number, number]) => (merged.get(from) ?? from) !== (merged.get(into) ?? into);
  return then.meaning !== now.meaning || now.lastSplit > then.options || then.merges.some(isParted);
}

export function haveSameTerms(then: Terms, now: Terms): boolean {
  return !isRedefined(then, now) && (["target", "delta", "signal"] as const).every((name) => then[name] === now[name]);
}

/** The tests of this sample under these terms whose check labels have not been changed since. */
export function standingTests<Frozen extends Predictions>(
  { sample, tests }: Audit<Frozen>,
  terms: Terms,
  rows: LabelledRows,
): AuditTest<Frozen>[] {
  return tests.filter(
    (test) =>
      test.sampleKey === sample.key &&
      haveSameTerms(test.terms, terms) &&
      test.checks.every(([row, label]) => label === NO_LABEL || rows.current(label) === rows.agreedLabel(row)),
  );
}

/** Of the promises that these tests allow for the file as it now is, the one that accepts most. */
export function bestPromise<Frozen extends Predictions>(
  tests: AuditTest<Frozen>[],
  rows: LabelledRows,
  roles: Roles,
): AuditPromise<Frozen> | undefined {
  return tests
    .flatMap((test) => {
      const { certificate, terms } = test;
      const accepted = certificate && acceptedUnder(certificate, terms.target, rows, roles);
      return accepted ? { ...accepted, test, predictions: certificate.predictions } : [];
    })
    .sort((first, second) => first.rows.length - second.rows.length)
    .at(-1);
}
