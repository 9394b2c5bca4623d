import { advanceAudit, type AuditRequest } from "../src-main/analysis/audit/advance.ts";
import { bestPromise, standingTests, type Audit } from "../src-main/analysis/audit/audit.ts";
import { auditOf } from "../src-main/analysis/audit/choose-sample.ts";
import type { Evidence } from "../src-main/analysis/audit/forecast.ts";
import { LabelledRows } from "../src-main/analysis/audit/labelled-rows.ts";
import { Roles } from "../src-main/analysis/audit/roles.ts";
import { newSample } from "../src-main/analysis/audit/sample.ts";
import { Copies } from "../src-main/analysis/copies.ts";
import { DEFAULTS } from "../src-main/common/defaults.ts";
import { range } from "../src-main/numerics/vectors.ts";

/** A file whose truth is known, and its predictor after each round of training. */
export interface World {
  /** Rows with the same number are copies. */
  textOf: number[];
  stages: (Evidence & { evidence: Evidence | undefined; trainingLabels: number; picked: number[] })[];
}

/** What the person does, besides labelling every check row and training on after each failed test. */
export interface Course {
  check?: number;
  /** How often they train on and ask for a larger test, though they have a promise. */
  goesOn?: number;
  /** Shares of the accepted rows, the surest first, that they label by hand in the end. */
  handLabelled?: number[];
}

export interface SimulatedRun {
  /** Any promise on the way was. */
  isFalse: boolean;
  /** In the end, as a share of the rows that nobody labelled. */
  accepted: number;
  tests: number;
}

const [RIGHT, WRONG] = [1, 2];
const TERMS = {
  target: DEFAULTS.target,
  delta: DEFAULTS.delta,
  signal: "",
  meaning: 0,
  options: 2,
  lastSplit: 0,
  merges: [],
};

/** Takes the product's own audit through whole labellings, one for each seed. */
export function simulateAudits(
  { textOf, stages }: World,
  { check, goesOn = 0, handLabelled = [] }: Course,
  runs: number,
): SimulatedRun[] {
  const copies = new Copies(textOf.map(String));
  const predicted = stages.map(({ confidence, wrong, evidence, trainingLabels }) => ({
    predictions: { picks: wrong.map((isWrong) => (isWrong ? WRONG : RIGHT)), confidence },
    evidence,
    trainingLabels,
    classes: [RIGHT, WRONG],
  }));
  return range(runs).map((seed) => {
    const labels = new Int32Array(textOf.length);
    let audit: Audit = auditOf(newSample(new LabelledRows({ copies, labels }), seed));
    let [stage, isFalse, accepted, left] = [0, false, [] as number[], 0];

    /** Steps until no check row waits. */
    const work = (request: AuditRequest) => {
      for (let waiting = stages[stage].picked, asked = request; ; asked = {}) {
        for (const row of waiting) labels[row] = RIGHT;
        const rows = new LabelledRows({ copies, labels });
        audit = advanceAudit(
          { ...audit, picked: stages[stage].picked },
          { ...predicted[stage], ...asked, rows, terms: TERMS, now: "" },
        );
        const roles = new Roles(rows, audit.sample, audit.picked);
        const promise = bestPromise(standingTests(audit, TERMS, rows), rows, roles);
        [accepted, left, waiting] = [promise?.rows ?? [], roles.open.length, roles.unanswered];
        // A copy of a check row is written with the person's label.
        const errors = accepted.filter(
          (row) => promise?.predictions.picks[row] === WRONG && !rows.isLabelled(row),
        ).length;
        isFalse ||= errors > (1 - TERMS.target) * accepted.length + 1e-9;
        if (waiting.length === 0) return;
      }
    };

    work({ check });
    for (let asked = 0; stage + 1 < stages.length && (accepted.length === 0 || asked < goesOn);) {
      const goOn = accepted.length > 0 && ++asked > 0;
      stage++;
      work({ goOn });
    }
    for (const share of handLabelled) {
      const { confidence } = stages[stage];
      const surest = accepted.toSorted((first, second) => confidence[second] - confidence[first]);
      for (const row of surest.slice(0, share * surest.length)) labels[row] = RIGHT;
      work({});
    }
    return { isFalse, accepted: accepted.length / Math.max(1, left), tests: audit.tests.length };
  });
}
