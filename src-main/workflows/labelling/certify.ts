import { answersOf } from "../../analysis/classifier/answers.ts";
import type { Fit } from "../../analysis/classifier/predictor.ts";
import { labelKey } from "../../analysis/labels.ts";
import { topUp, type Draw } from "../../analysis/policy/draw.ts";
import {
  errorsWithMoreLabels,
  expectedErrors,
  forecastLook,
  mostCheckRows,
  sizeForPromise,
  type Evidence,
} from "../../analysis/policy/forecast.ts";
import type { Guesses, Look, Outlook } from "../../analysis/policy/labelling.ts";
import { planLook, SHARE_OF_DELTA } from "../../analysis/policy/look.ts";
import { Roles } from "../../analysis/policy/roles.ts";
import { checkLabels, isChecked, isNewLook, standingLooks } from "../../analysis/policy/schedule.ts";
import type { Sheet } from "../../analysis/policy/sheet.ts";
import { Tiers } from "../../analysis/policy/tiers.ts";
import { digest } from "../../common/digest.ts";
import { InputError } from "../../common/errors.ts";
import { sum } from "../../numerics/vectors.ts";
import type { Classified } from "./guess.ts";
import type { Opened } from "./open.ts";

export interface CheckRequest {
  /** A file has just been read, so its blank check rows were left blank. */
  fromFile?: boolean;
  /** The check rows that the user wants for the next look. */
  check?: number;
  /** Plan the next look even where there is a promise. */
  goOn?: boolean;
}

export interface Certification {
  draw: Draw;
  roles: Roles;
  newLook: Look | undefined;
  /** The look whose promise accepts most. */
  promised: Look | undefined;
  /** The last look under these settings. */
  lastLook: Look | undefined;
  deltaSpent: number;
  nextLook: Outlook | null;
  /** The forecast errors in each tier, where there is anything to forecast from. */
  prospects: { tiers: Tiers; errors: number[]; delta: number } | undefined;
}

const CHECKS_WITH_NO_FORECAST = 400;
/** Where no promise is likely, these still correct the counts. */
const CHECKS_FOR_COUNTS = 200;
const CHECKS_TO_FORECAST_FROM = 100;
const MIN_DELTA = 1e-6;

/** A skipped or unsure row counts as wrong, and so does one whose copies were given different labels. */
export function checkEvidence(sheet: Sheet, { classes, picks, confidence }: Guesses, checks: number[]): Evidence {
  return {
    confidence: checks.map((text) => confidence[text]),
    wrong: checkLabels(sheet, checks).map(([text, label]) => label !== labelKey(classes[picks[text]])),
  };
}

export function trainingEvidence({ heldOut, gold, predictor }: Fit & { gold: number[] }): Evidence | undefined {
  if (!heldOut) return predictor.calibrated ? { confidence: [], wrong: [] } : undefined;
  const { picks, confidence } = answersOf(heldOut);
  return { confidence: Array.from(confidence), wrong: gold.map((label, row) => label !== picks[row]) };
}

/** Sizes the draw, takes a look if a planned one is due, and plans the next. */
export function certify(
  opened: Opened,
  classified: Classified,
  guesses: Guesses,
  usedTeacher: boolean,
  request: CheckRequest,
): Certification {
  const { sheet, settings, encoder, looks } = opened;
  const { target, delta } = settings;
  let { draw } = opened;
  let roles = new Roles(sheet, draw);
  const key = digest(
    draw.key,
    encoder.key,
    target,
    delta,
    settings.options,
    settings.descriptions,
    settings.none,
    settings.policy,
    settings.teacher?.scorer,
  );
  const standing = standingLooks(looks, key, sheet);
  let deltaSpent = sum(looks.map((look) => look.deltaSpent));
  let newLook: Look | undefined;
  const result = (rest: Pick<Certification, "nextLook" | "prospects">): Certification => {
    const promises = standing
      .filter(({ frozen }) => frozen)
      .sort((first, second) => sum(first.frozen?.accepted ?? []) - sum(second.frozen?.accepted ?? []));
    return { draw, roles, newLook, promised: promises.at(-1), lastLook: standing.at(-1), deltaSpent, ...rest };
  };
  if (!roles.open.some(Boolean) && roles.checks.length === 0) return result({ nextLook: null, prospects: undefined });

  const tiers = new Tiers(roles.pool.map((text) => guesses.confidence[text]));
  const evidence = trainingEvidence(classified);
  const nextDelta = () => SHARE_OF_DELTA * Math.max(0, delta - deltaSpent);
  const most = mostCheckRows(tiers.poolRows);
  const resize = (size: number) => {
    draw = topUp({ ...draw, size }, sheet);
    roles = new Roles(sheet, draw);
  };
  const trainingLabels = classified.gold.length;
  // A larger look that no one has begun gives way, where the last one's check rows can answer a new question.
  const earlier = looks.findLast(({ drawKey }) => drawKey === draw.key)?.checks.map(([text]) => text) ?? [];
  const wasChecked = new Set(earlier);
  const isUntouched =
    earlier.length > 0 &&
    draw.size > earlier.length &&
    roles.checks.every((text) => wasChecked.has(text) || !sheet.isAnswered(text));
  if (isUntouched && (request.check !== undefined || isNewLook(standing, sheet, earlier, trainingLabels)))
    draw = {
      ...draw,
      size: earlier.length,
      checks: draw.checks.filter((text) => wasChecked.has(text)).slice(0, earlier.length),
    };
  if (request.check !== undefined) {
    const isStarted = roles.unanswered.length < roles.checks.length;
    if (isStarted && request.check < draw.size)
      throw new InputError(
        `--check is ${request.check}, but ${draw.size} check rows are already under way. Give at least that.`,
      );
    if (!isStarted) draw = { ...draw, checks: [], next: 0 };
    resize(Math.min(request.check, tiers.poolRows));
  } else if (draw.size > 0) {
    // Picks thin the sample, which matters only until it has certified.
    if (!standing.some(({ frozen, checks }) => frozen && checks.length >= draw.size)) resize(draw.size);
  } else
    resize(
      Math.min(
        most,
        evidence
          ? (sizeForPromise(tiers, expectedErrors(tiers, evidence), target, nextDelta()) ?? CHECKS_FOR_COUNTS)
          : CHECKS_WITH_NO_FORECAST,
      ),
    );

  const isIn = isChecked(sheet, roles, request.fromFile ?? false);
  if (
    isIn &&
    nextDelta() > MIN_DELTA &&
    roles.open.some(Boolean) &&
    isNewLook(standing, sheet, roles.checks, trainingLabels)
  ) {
    const take = planLook(tiers, roles.checks.length, {
      target,
      deltaLeft: delta - deltaSpent,
      isFirst: deltaSpent === 0,
      evidence,
    });
    const outcome = take(
      checkEvidence(sheet, guesses, roles.checks),
      roles.withdrawn.map((text) => guesses.confidence[text]),
    );
    const accepted = roles.open.map((rows, text) =>
      guesses.confidence[text] >= (outcome.threshold ?? Infinity) ? rows : 0,
    );
    const frozen = outcome.threshold === null ? undefined : { ...guesses, accepted, usedTeacher };
    newLook = {
      ...outcome,
      key,
      drawKey: draw.key,
      at: new Date().toISOString(),
      target,
      checks: checkLabels(sheet, roles.checks),
      trainingLabels,
      frozen,
    };
    standing.push(newLook);
    deltaSpent += outcome.deltaSpent;
  }

  // From here on check labels are read only to forecast, which promises nothing.
  const answered = roles.checks.filter((text) => sheet.isAnswered(text));
  const seen =
    answered.length >= Math.min(CHECKS_TO_FORECAST_FROM, roles.checks.length) && answered.length > 0
      ? checkEvidence(sheet, guesses, answered)
      : evidence;
  const errors = seen && expectedErrors(tiers, seen);
  const forecastAt = (size: number, expected: number[]) =>
    forecastLook(tiers, expected, Math.min(size, tiers.poolRows), target, nextDelta());
  const isLookedAt = () => (standing.at(-1)?.checks.length ?? 0) >= roles.checks.length;
  const doubled = Math.min(most, 2 * draw.size);
  const isWorthMore = () =>
    !standing.some(({ frozen }) => frozen) &&
    !draw.declared &&
    errors !== undefined &&
    forecastAt(doubled, errors).chance >= 0.5;
  if (isLookedAt() && doubled > 1.25 * draw.size && nextDelta() > MIN_DELTA && (request.goOn || isWorthMore()))
    resize(doubled);

  const prospects = errors && { tiers, errors, delta: nextDelta() };
  if (isLookedAt() || !roles.open.some(Boolean)) return result({ nextLook: null, prospects });
  const checkRows = roles.checks.length;
  const planned = errors && forecastAt(checkRows, errors);
  const forecast = planned && {
    chance: planned.chance,
    accepted: planned.accepted,
    with100MoreChecks: forecastAt(checkRows + 100, errors).accepted,
    with100MoreLabels: forecastAt(
      checkRows,
      errorsWithMoreLabels(errors, trainingLabels + guesses.classes.length, opened.policy ? 0 : 100),
    ).accepted,
  };
  return result({
    nextLook: { checkRows, answered: checkRows - roles.unanswered.length, forecast: forecast ?? null },
    prospects,
  });
}
