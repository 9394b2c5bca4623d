import {
  bestPromise,
  nextDelta,
  standingTests,
  type Audit,
  type AuditPromise,
  type AuditTest,
  type Terms,
} from "../../analysis/audit/audit.ts";
import { decider, type Outcome } from "../../analysis/audit/decisions.ts";
import { Roles } from "../../analysis/audit/roles.ts";
import type { FrozenPredictions, PredictorState } from "../../analysis/labelling.ts";
import { InputError } from "../../common/errors.ts";
import { termsOf, type LabellingState } from "./state.ts";

/** How a labelling stands under its labels of today, by its last fit and its tests so far. */
export interface Standing extends LabellingState {
  audit: Audit<FrozenPredictions>;
  predictor: PredictorState;
  terms: Terms;
  roles: Roles;
  tests: AuditTest<FrozenPredictions>[];
  promise: AuditPromise<FrozenPredictions> | undefined;
  /** The promise's, or else the last fit's. */
  shown: FrozenPredictions;
  outcomeOf: (row: number) => Outcome;
  /** A test is planned on check rows that it has not had. */
  awaitsTest: boolean;
}

export function standingOf(state: LabellingState): Standing {
  const { audit, predictor, rows, labelling } = state;
  if (!audit || !predictor)
    throw new InputError(`Labelling ${labelling.id} has no result yet. Run label on ${labelling.origin} again.`);
  const [terms, roles] = [termsOf(state), new Roles(rows, audit.sample, audit.picked)];
  const tests = standingTests(audit, terms, rows);
  const promise = bestPromise(tests, rows, roles);
  const shown = promise?.predictions ?? predictor.predictions;
  const tested = new Set(tests.at(-1)?.checks.map(([row]) => row));
  const isTested = roles.checks.every((row) => tested.has(row));
  return {
    ...state,
    audit,
    predictor,
    terms,
    roles,
    tests,
    promise,
    shown,
    outcomeOf: decider(rows, roles, shown, promise?.rows ?? []),
    awaitsTest: !isTested && roles.open.length > 0 && nextDelta(audit, terms) > 0,
  };
}
