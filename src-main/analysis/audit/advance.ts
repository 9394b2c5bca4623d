import { InputError } from "../../common/errors.ts";
import { NO_LABEL } from "../question/question.ts";
import {
  bestPromise,
  deltaSpentBy,
  nextDelta,
  standingTests,
  type Audit,
  type AuditTest,
  type Terms,
} from "./audit.ts";
import { carriedOut, poolKeyOf, reread, uncountedIn } from "./carry-out.ts";
import type { Predictions } from "./certificate.ts";
import { MAX_SKIPPED } from "./choose-sample.ts";
import { forecastTest, mostCheckRows, prospectsOf, sizeForPromise, type Evidence } from "./forecast.ts";
import type { LabelledRows } from "./labelled-rows.ts";
import { prospectsNow } from "./outlook.ts";
import { Roles } from "./roles.ts";
import { grownTo, type Sample } from "./sample.ts";
import { planTest } from "./test-plan.ts";
import { ThresholdGrid } from "./threshold-grid.ts";

/** What the audit knows of the predictor. None of it may rest on a check label. */
export interface Predicted<Frozen extends Predictions = Predictions> {
  predictions: Frozen;
  /** The training rows, as fits that did not see them answered. Absent where there are too few. */
  evidence: Evidence | undefined;
  trainingLabels: number;
  /** The options that it chooses among. */
  classes: number[];
}

export interface AuditRequest {
  /** Check rows that a person had before them, and left blank. */
  skipped?: number[];
  /** Rows whose guesses a person has been shown in the window. */
  seen?: number[];
  /** The check rows that the user wants for the next test. */
  check?: number;
  /** Plan the next test even where there is a promise. */
  goOn?: boolean;
}

export interface AuditInput<Frozen extends Predictions> extends Predicted<Frozen>, AuditRequest {
  rows: LabelledRows;
  terms: Terms;
  now: string;
}

/** After a failed test, the same check rows are tried again only on this many times the training labels. */
const GROWTH_FOR_A_RETRY = 1.25;
const CHECKS_WITH_NO_FORECAST = 400;
/** Where no promise is likely, these still correct the counts. */
const CHECKS_FOR_COUNTS = 200;

export const labelsForARetry = ({ trainingLabels }: AuditTest): number =>
  Math.max(10, Math.ceil(GROWTH_FOR_A_RETRY * trainingLabels));

type Input = AuditInput<Predictions>;

const rolesIn = ({ sample, picked }: Audit, { rows }: Input) => new Roles(rows, sample, picked);

/** Whether a test of this many check rows would be a planned one, and not the same question asked again. */
function isNewTest(audit: Audit, input: Input, checkRows: number): boolean {
  const { rows, terms, trainingLabels, classes } = input;
  const [standing, roles] = [standingTests(audit, terms, rows), rolesIn(audit, input)];
  const last = standing.at(-1);
  if (!last || checkRows > last.checks.length) return true;
  if (bestPromise(standing, rows, roles)) return false;
  const hasFilledBlanks = last.checks.some(([row, label]) => label === NO_LABEL && rows.agreedLabel(row) !== NO_LABEL);
  return (
    // Its rows have since been labelled or removed, or it would still give a promise.
    last.certificate !== undefined ||
    (hasFilledBlanks && roles.unanswered.length === 0) ||
    classes.length < last.classes ||
    trainingLabels >= labelsForARetry(last)
  );
}

/** A larger test that nobody has begun gives way, where the last one's check rows can answer a new question. */
function withoutIdleGrowth(audit: Audit, input: Input): Sample {
  const { sample, tests } = audit;
  const tested = new Set(tests.findLast(({ sampleKey }) => sampleKey === sample.key)?.checks.map(([row]) => row));
  const added = rolesIn(audit, input).checks.filter((row) => !tested.has(row));
  const wasTested = input.rows.groupsAmong(tested);
  const isIdle = added.every((row) => wasTested[input.rows.copies.groupOf[row]] || !input.rows.isAnswered(row));
  if (tested.size === 0 || sample.size <= tested.size || !isIdle) return sample;
  const next = sample.order.findLastIndex((row) => tested.has(row)) + 1;
  const shrunk = { ...sample, size: tested.size, checks: sample.checks.filter((row) => tested.has(row)), next };
  return input.check !== undefined || isNewTest({ ...audit, sample: shrunk }, input, tested.size) ? shrunk : sample;
}

function sized(audit: Audit, input: Input, grid: ThresholdGrid): Sample {
  const { rows, terms, check, evidence, seen = [] } = input;
  const sample = withoutIdleGrowth(audit, input);
  const grown = (size: number, from = sample) => grownTo(size, from, rows, audit.picked, seen);
  const roles = rolesIn({ ...audit, sample }, input);
  if (check !== undefined) {
    const isStarted = roles.unanswered.length < roles.checks.length;
    if (isStarted && check < sample.size)
      throw new InputError(
        `--check is ${check}, but ${sample.size} check rows are already under way. Give at least that.`,
      );
    return grown(Math.min(check, grid.poolRows), isStarted ? sample : { ...sample, checks: [], next: 0 });
  }
  if (sample.size > 0) {
    // Picks thin the sample, which matters only until it has certified.
    const whole = standingTests(audit, terms, rows).filter(({ checks }) => checks.length >= sample.size);
    return bestPromise(whole, rows, roles) ? sample : grown(sample.size);
  }
  const wanted = evidence
    ? (sizeForPromise(prospectsOf(grid, evidence), terms.target, nextDelta(audit, terms)) ?? CHECKS_FOR_COUNTS)
    : CHECKS_WITH_NO_FORECAST;
  return grown(Math.min(mostCheckRows(grid.poolRows), wanted));
}

/** Whether the planned check rows are in. A few may be skipped, or taken out of the file. */
export function isChecked(rows: LabelledRows, { checks, unanswered }: Roles, skipped: number[] = []): boolean {
  const wasSkipped = new Set(skipped);
  return (
    checks.length > 0 &&
    unanswered.length <= MAX_SKIPPED * checks.length &&
    unanswered.every((row) => wasSkipped.has(row) || !rows.present[row])
  );
}

function tested<Frozen extends Predictions>(
  audit: Audit<Frozen>,
  input: AuditInput<Frozen>,
  grid: ThresholdGrid,
): AuditTest<Frozen>[] {
  const { rows, terms, predictions, evidence, trainingLabels, classes } = input;
  const roles = rolesIn(audit, input);
  const isDue =
    roles.open.length > 0 &&
    isChecked(rows, roles, input.skipped) &&
    nextDelta(audit, terms) > 0 &&
    isNewTest(audit, input, roles.checks.length);
  if (!isDue) return audit.tests;

  const withdrawn = grid.count(roles.withdrawn.map((row) => predictions.confidence[row]));
  const plan = planTest({
    grid,
    checkRows: roles.checks.length,
    withdrawn,
    target: terms.target,
    deltaLeft: terms.delta - deltaSpentBy(audit),
    isFirst: deltaSpentBy(audit) === 0,
    prospects: evidence && prospectsOf(grid, evidence),
  });
  const test = {
    ...plan,
    sampleKey: audit.sample.key,
    terms,
    at: input.now,
    checks: roles.checks.map((row): [number, number] => [row, NO_LABEL]),
    trainingLabels,
    classes: classes.length,
    withdrawn,
    poolKey: poolKeyOf(roles, predictions),
  };
  return [...audit.tests, carriedOut(test, { predictions, uncounted: uncountedIn(rows, roles) }, rows, roles)];
}

/** After a test, the sample doubles where that is asked for, or is likely to bring a promise that there is not yet. */
function planned(audit: Audit, input: Input, grid: ThresholdGrid): Sample {
  const { rows, terms, goOn, seen = [] } = input;
  const { sample, picked } = audit;
  const [roles, standing] = [rolesIn(audit, input), standingTests(audit, terms, rows)];
  const [doubled, delta] = [Math.min(mostCheckRows(grid.poolRows), 2 * sample.size), nextDelta(audit, terms)];
  const isTested = (standing.at(-1)?.checks.length ?? 0) >= roles.checks.length;
  if (!isTested || doubled <= 1.25 * sample.size || delta === 0 || roles.open.length === 0) return sample;
  const isWorthIt = () => {
    if (sample.isDeclared || standing.some(({ certificate }) => certificate)) return false;
    const prospects = prospectsNow(grid, input, roles);
    return prospects !== undefined && forecastTest(prospects, doubled, terms.target, delta).chance >= 0.5;
  };
  return goOn || isWorthIt() ? grownTo(doubled, sample, rows, picked, seen) : sample;
}

/** The audit's next state: it sizes the sample, makes a test if a planned one is due, and plans the next. */
export function advanceAudit<Frozen extends Predictions>(
  audit: Audit<Frozen>,
  input: AuditInput<Frozen>,
): Audit<Frozen> {
  const roles = rolesIn(audit, input);
  const { pool, open, checks } = roles;
  if (open.length === 0 && checks.length === 0) return audit;
  const grid = new ThresholdGrid(pool.map((row) => input.predictions.confidence[row]));
  const corrected = { ...audit, tests: audit.tests.map((test) => reread(test, audit, input, roles)) };
  const sampled = { ...corrected, sample: sized(corrected, input, grid) };
  const after = { ...sampled, tests: tested(sampled, input, grid) };
  return { ...after, sample: planned(after, input, grid) };
}
