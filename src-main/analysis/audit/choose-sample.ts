import { isRedefined, type Audit, type Terms } from "./audit.ts";
import type { Predictions } from "./certificate.ts";
import type { LabelledRows } from "./labelled-rows.ts";
import { Roles } from "./roles.ts";
import { isKnownIn, newSample, type Sample } from "./sample.ts";

/** With more of a sample left blank, the work on it is taken to be unfinished. */
export const MAX_SKIPPED = 0.1;
/** Withdrawn rows weaken a test. Past this share of the pool, a sample that nobody has begun is taken afresh. */
const MAX_WITHDRAWN = 0.01;
const UNUSED_KEPT = 3;

export function auditOf<Frozen extends Predictions>(sample: Sample): Audit<Frozen> {
  return { seed: sample.seed, sample, unused: [], picked: [], tests: [] };
}

const isFilled = ({ checks, unanswered }: Roles) =>
  checks.length > 0 && unanswered.length <= MAX_SKIPPED * checks.length;

const isTested = ({ sample, tests }: Audit) => tests.some(({ sampleKey }) => sampleKey === sample.key);

export function isUntouched(audit: Audit, rows: LabelledRows): boolean {
  return !isTested(audit) && new Roles(rows, audit.sample, audit.picked).checks.every((row) => !rows.isAnswered(row));
}

/** Rows that need a label and that no test could accept, since they came after the sample was taken. */
export function rowsOutside({ sample, picked }: Audit, rows: LabelledRows): number[] {
  const [inPool, isKnown] = [new Set([...sample.order, ...picked]), isKnownIn(rows)];
  return rows.copies.rowsOf.flatMap((own, group) =>
    isKnown(group) ? [] : own.filter((row) => rows.present[row] && !inPool.has(row) && !rows.isAnswered(row)),
  );
}

export function withSample<Frozen extends Predictions>(
  audit: Audit<Frozen>,
  sample: Sample,
  rows: LabelledRows,
): Audit<Frozen> {
  const mayReturn = !isTested(audit) && !isFilled(new Roles(rows, audit.sample, audit.picked));
  const unused = [...audit.unused, ...(mayReturn ? [audit.sample] : [])].filter(({ key }) => key !== sample.key);
  return { ...audit, sample, unused: unused.slice(-UNUSED_KEPT) };
}

/**
 * The sample to go on with. It looks at which rows have labels, never at whether those agree with a guess. It comes
 * before the fit, since the sample decides which rows may train.
 */
export function chooseSample<Frozen extends Predictions>(
  audit: Audit<Frozen>,
  rows: LabelledRows,
  seed: number,
  terms: Terms,
): Audit<Frozen> {
  const { sample, picked, tests, unused } = audit;
  const afresh = () => ({ ...withSample(audit, newSample(rows, seed), rows), seed });
  // Labels given under an earlier meaning of the classes cannot vouch for the present one.
  const isOutdated = tests.some(
    (test) => test.sampleKey === sample.key && test.certificate && isRedefined(test.terms, terms),
  );
  if (seed !== audit.seed || isOutdated) return afresh();
  if (isTested(audit)) return audit;
  const roles = new Roles(rows, sample, picked);
  const returned = !isFilled(roles) && unused.findLast((other) => isFilled(new Roles(rows, other, picked)));
  if (returned) return withSample(audit, returned, rows);
  const gone = roles.withdrawn.length + roles.checks.filter((row) => !rows.present[row]).length;
  const hasChanged = gone > MAX_WITHDRAWN * roles.pool.length || rowsOutside(audit, rows).length > 0;
  if (!hasChanged || !isUntouched(audit, rows)) return audit;
  const next = afresh();
  return next.sample.key === sample.key ? audit : next;
}
