import { MIN_LABELS_TO_CALIBRATE } from "../../analysis/classifier/predictor.ts";
import { labelKey } from "../../analysis/labels.ts";
import { forecastLook } from "../../analysis/policy/forecast.ts";
import type { Guesses } from "../../analysis/policy/labelling.ts";
import { GROWTH_FOR_A_RETRY } from "../../analysis/policy/schedule.ts";
import { TIERS } from "../../analysis/policy/tiers.ts";
import { counted, exactPercent, grouped, percent, quoteAll } from "../../../src-shared/wording.ts";
import { checkEvidence, type Certification } from "./certify.ts";
import type { Opened } from "./open.ts";

/** The surest 30% of the pool. */
const SUREST_TIER = 0.3 * TIERS - 1;

const LOWER_TARGETS = [0.99, 0.98, 0.95, 0.9, 0.85, 0.8, 0.7, 0.6];
const LIKELY = 0.5;

function remedies({ settings, policy }: Opened, { prospects, roles, lastLook }: Certification): string {
  const reachable = LOWER_TARGETS.find(
    (target) =>
      target < settings.target &&
      prospects &&
      forecastLook(prospects.tiers, prospects.errors, roles.checks.length, target, prospects.delta).chance >= 0.7,
  );
  const retry = lastLook
    ? ` (at ${grouped(Math.max(10, Math.ceil(GROWTH_FOR_A_RETRY * lastLook.trainingLabels)))} in all, the same check rows are tried again)`
    : "";
  const labels = policy ? "learning from this file instead of the policy" : `more training labels${retry}`;
  return `What would help: ${labels}, a better encoder, or a lower target${reachable ? `, such as ${reachable}` : ""}.`;
}

function failureText({ sheet, settings }: Opened, { lastLook, prospects }: Certification, guesses: Guesses): string {
  const checks = lastLook?.checks.map(([text]) => text) ?? [];
  const { confidence, wrong } = checkEvidence(sheet, guesses, checks);
  const surest = wrong.filter((_, row) => confidence[row] >= (prospects?.tiers.thresholds[SUREST_TIER] ?? 0));
  const rightShare = (rows: boolean[]) => percent(rows.filter((isWrong) => !isWrong).length / Math.max(1, rows.length));
  return `The ${checks.length} check rows do not show that any set of guesses is ${exactPercent(settings.target)} right: ${rightShare(wrong)} of them were, and ${rightShare(surest)} of the surest ${surest.length}.`;
}

/** What the user should do next and, where there is no promise, why. */
export function adviceOf(opened: Opened, certification: Certification, guesses: Guesses): string[] {
  const { sheet, settings } = opened;
  const { draw, roles, promised, lastLook, nextLook, deltaSpent } = certification;
  const advice = [];
  if (draw.objection && !promised) advice.push(`The labels are not taken as a random sample, since ${draw.objection}.`);
  const inPool = new Set(draw.order);
  const outside = sheet.present.filter((text) => !inPool.has(text) && !sheet.isAnswered(text)).length;
  if (outside > 0)
    advice.push(
      `${counted(outside, "text")} came or changed after the draw, so no promise covers them. A new seed draws afresh.`,
    );
  if (!promised && !roles.open.some(Boolean))
    return [
      ...advice,
      roles.unanswered.length > 0 ? "So few rows are left that all need a person." : "No row is left to accept.",
    ];

  const blank = (promised ?? lastLook)?.checks.filter(([, label]) => label === null).length ?? 0;
  if (blank > 0) advice.push(`${counted(blank, "check row")} had no label, or no sure one, and counted as wrong.`);
  const known = new Set(guesses.classes.map(labelKey));
  const strange = new Set(
    roles.checks.flatMap((text) => sheet.labelsOf(text)).filter((label) => !known.has(labelKey(label))),
  );
  if (strange.size > 0)
    advice.push(`No training row has the label ${quoteAll([...strange])}, so check rows with it count as wrong.`);

  if (!promised && settings.delta - deltaSpent < 1e-5)
    advice.push(`Earlier looks at this file have spent δ = ${settings.delta}. Only a larger δ allows another.`);
  else if (!promised && lastLook)
    advice.push(failureText(opened, certification, guesses), remedies(opened, certification));
  else if (!promised && nextLook?.forecast && nextLook.forecast.chance < LIKELY)
    advice.push(
      `A target of ${exactPercent(settings.target)} looks out of reach for now. ${remedies(opened, certification)}`,
    );
  else if (!promised && !nextLook?.forecast)
    advice.push(
      `With under ${MIN_LABELS_TO_CALIBRATE} training labels there is no telling whether a promise is in reach.`,
    );

  return advice;
}
