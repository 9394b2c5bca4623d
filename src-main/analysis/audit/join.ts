import type { Audit, AuditTest } from "./audit.ts";
import type { Predictions } from "./certificate.ts";

// Two workspaces may each work on a copy of one audit.

const ELSEWHERE = "elsewhere";

/** The same test of the same guesses on the same check rows is one test, wherever it was made. */
function isSameTest(first: AuditTest, second: AuditTest): boolean {
  const isRepeat =
    first.poolKey !== "" &&
    first.poolKey === second.poolKey &&
    first.deltaSpent === second.deltaSpent &&
    first.terms.target === second.terms.target;
  return (
    first.sampleKey === second.sampleKey &&
    (isRepeat || (first.at === second.at && first.deltaSpent === second.deltaSpent))
  );
}

export function testsBeyond(audit: Audit | undefined, other: Audit | undefined): AuditTest[] {
  return audit?.tests.filter((test) => !other?.tests.some((each) => isSameTest(test, each))) ?? [];
}

/** Whether an audit could stand in for the other, with no δ forgotten and no promise lost. */
export function hasAllTests(audit: Audit | undefined, other: Audit | undefined): boolean {
  const isKept = (test: AuditTest) =>
    audit?.tests.some((each) => isSameTest(test, each) && (each.terms.signal !== ELSEWHERE || !test.certificate));
  return other?.tests.every(isKept) ?? true;
}

/**
 * Tests that only they have made promise nothing here, but still count against δ. Rows that they picked to train were not
 * labelled blind, so they leave the sample here too. `places` gives our row for each of theirs.
 */
export function joinedAudit<Frozen extends Predictions>(
  ours: Audit<Frozen>,
  theirs: Audit | undefined,
  places: number[],
): Audit<Frozen> {
  const spent = testsBeyond(theirs, ours).map((test) => ({
    ...test,
    terms: { ...test.terms, signal: ELSEWHERE },
    certificate: undefined,
  }));
  const picked = theirs?.sample.key === ours.sample.key ? theirs.picked.map((row) => places[row]) : [];
  return { ...ours, picked: [...new Set([...ours.picked, ...picked])], tests: [...spent, ...ours.tests] };
}
