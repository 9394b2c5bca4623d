import { labelsForARetry } from "../../analysis/audit/advance.ts";
import { deltaSpentBy, haveSameTerms, isRedefined, nextDelta, type AuditTest } from "../../analysis/audit/audit.ts";
import { remainderOf } from "../../analysis/audit/certificate.ts";
import { rowsOutside } from "../../analysis/audit/choose-sample.ts";
import { forecastTest, type Prospects } from "../../analysis/audit/forecast.ts";
import { checkEvidence } from "../../analysis/audit/outlook.ts";
import { GRID_STEPS } from "../../analysis/audit/threshold-grid.ts";
import { MIN_LABELS_TO_CALIBRATE } from "../../analysis/classifier/predictor.ts";
import type { Skill } from "../../analysis/estimates/chance.ts";
import { NO_LABEL } from "../../analysis/question/question.ts";
import { counted, exactPercent, grouped, percent, quoteAll } from "../../../src-shared/wording.ts";
import type { Standing } from "./standing.ts";

/** The surest 30% of the pool. */
const SUREST_STEP = 0.3 * GRID_STEPS - 1;

const LOWER_TARGETS = [0.99, 0.98, 0.95, 0.9, 0.85, 0.8, 0.7, 0.6];
const LIKELY = 0.5;

function remedies(
  { audit, terms, policy, roles, tests, predictor }: Standing,
  prospects: Prospects | undefined,
): string {
  const reachable = LOWER_TARGETS.find(
    (target) =>
      target < terms.target &&
      prospects &&
      forecastTest(prospects, roles.checks.length, target, nextDelta(audit, terms)).chance >= 0.7,
  );
  const last = tests.at(-1);
  const retry = last ? ` (at ${grouped(labelsForARetry(last))} in all, the same check rows are tested again)` : "";
  const better = policy
    ? "learning from this file instead of the policy"
    : predictor.predictions.model
      ? `more training labels${retry}, a better encoder`
      : "a better scorer";
  return `What would help: ${better}, or a lower target${reachable ? `, such as ${reachable}` : ""}.`;
}

function chanceText({ layout, labelling }: Standing, { rows, accuracy, chance }: Skill): string[] {
  const found = `The guesses are at chance: ${percent(accuracy)} of ${grouped(rows)} labelled rows were right, where luck alone gives ${percent(chance)}.`;
  if (labelling.settings.run)
    return [found, "What would help: a better model's run, or --no-run to learn from the file."];
  const cause =
    layout.form.text.length > 1
      ? "The classifier reads the columns as one text, and cannot compare them with each other."
      : "The classifier finds nothing in these texts that tells the labels apart.";
  return [
    `${found} ${cause}`,
    `What would help: a language model that can do the task ("credence score", then label with --run), an encoder for the texts' language, or another column as the text. More labels are unlikely to.`,
  ];
}

function failureText({ rows, terms, predictor }: Standing, last: AuditTest, prospects: Prospects | undefined): string {
  const checks = last.checks.map(([row]) => row);
  const { confidence, wrong } = checkEvidence(rows, predictor.predictions, checks);
  const surest = wrong.filter((_, row) => confidence[row] >= (prospects?.grid.thresholds[SUREST_STEP] ?? 0));
  const rightShare = (some: boolean[]) => some.filter((isWrong) => !isWrong).length / Math.max(1, some.length);
  const found = `Of the ${checks.length} check rows, ${percent(rightShare(wrong))} were guessed right, and ${percent(rightShare(surest))} of the surest ${surest.length}.`;
  const isClose = Math.max(rightShare(wrong), rightShare(surest)) >= terms.target;
  return `${found} ${isClose ? "So few rows could do that well by luck, so it does not show" : "That does not show"} that any set of guesses is ${exactPercent(terms.target)} right.`;
}

/** Why a promise that was once made is not made now. */
function endedText({ audit, terms, tests, rows, roles }: Standing): string[] {
  const eroded = tests.findLast(({ certificate }) => certificate)?.certificate;
  if (eroded) {
    const left = remainderOf(eroded, rows, roles);
    if (left.rows === 0) return [];
    const share = Math.floor(100 * left.accuracy);
    const known = share >= 50 ? ` Those are still known to be at least ${share}% right.` : "";
    return [
      `The earlier promise is withdrawn. Some of its rows have since been labelled, marked to check or taken out of the file, and its errors could all lie among the ${grouped(left.rows)} that are left.${known}`,
    ];
  }
  const last = audit.tests.findLast(({ certificate }) => certificate);
  if (!last || tests.length > 0) return [];
  if (isRedefined(last.terms, terms))
    return [
      "The earlier promise has ended, since a class was added, split or described, or the instruction changed, after its test. It needs a new sample.",
    ];
  const isRelabelled = last.sampleKey === audit.sample.key && haveSameTerms(last.terms, terms);
  return isRelabelled ? ["The earlier promise has ended, since a check label was changed after its test."] : [];
}

function checkRowNotes({ promise, tests, roles, rows, predictor, options }: Standing): string[] {
  const blank = (promise?.test ?? tests.at(-1))?.checks.filter(([, label]) => label === NO_LABEL).length ?? 0;
  const known = new Set(predictor.classes.map(rows.current));
  const strange = [...new Set(roles.checks.flatMap((row) => rows.labelsOf(row)))].filter((label) => !known.has(label));
  return [
    blank > 0 ? `${counted(blank, "check row")} had no label, or no sure one, and counted as wrong.` : [],
    strange.length > 0
      ? `No training row has the label ${quoteAll(strange.map((label) => options.nameOf(label)))}, so check rows with it count as wrong. Correcting a slip there costs nothing.`
      : [],
  ].flat();
}

function outlookText(standing: Standing, prospects: Prospects | undefined, luck: Skill | undefined): string[] {
  const { audit, terms, tests, roles, predictor } = standing;
  const [last, delta] = [tests.at(-1), nextDelta(audit, terms)];
  if (luck) return chanceText(standing, luck);
  if (delta === 0)
    return [
      `Earlier tests of this file have spent ${deltaSpentBy(audit).toFixed(3)} of δ. Only a δ above that allows another.`,
    ];
  if (tests.some(({ certificate }) => certificate))
    return standing.awaitsTest
      ? []
      : ["What would help: labelling the rest, a new sample by another seed, or a lower target."];
  if (last) return [failureText(standing, last, prospects), remedies(standing, prospects)];
  if (!prospects)
    return predictor.carried
      ? []
      : [`With under ${MIN_LABELS_TO_CALIBRATE} training labels there is no telling whether a promise is in reach.`];
  const isLikely = forecastTest(prospects, roles.checks.length, terms.target, delta).chance >= LIKELY;
  return isLikely
    ? []
    : [`A target of ${exactPercent(terms.target)} looks out of reach for now. ${remedies(standing, prospects)}`];
}

/** What the user should do next and, where there is no promise, why. */
export function adviceOf(standing: Standing, prospects: Prospects | undefined, luck: Skill | undefined): string[] {
  const { audit, rows, roles, promise } = standing;
  const { objection } = audit.sample;
  const outside = rowsOutside(audit, rows).length;
  const general = [
    objection && !promise ? `The labels are not taken as a random sample, since ${objection}.` : [],
    outside > 0
      ? `${counted(outside, "row")} came, changed or lost a label after the sample was taken, so no promise covers them. A new seed samples afresh.`
      : [],
  ].flat();
  if (promise) return [...general, ...checkRowNotes(standing)];
  if (roles.open.length === 0)
    return [
      ...general,
      roles.unanswered.length > 0 ? "So few rows are left that all need a person." : "No row is left to accept.",
    ];
  return [...general, ...endedText(standing), ...checkRowNotes(standing), ...outlookText(standing, prospects, luck)];
}
