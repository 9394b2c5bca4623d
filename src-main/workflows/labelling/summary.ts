import { suspectLabels } from "../../analysis/classifier/suspects.ts";
import { LabelSet } from "../../analysis/labels.ts";
import { countClasses, type ClassCount } from "../../analysis/policy/counts.ts";
import type { Guesses, LabellingSummary } from "../../analysis/policy/labelling.ts";
import { differenceFrom } from "../../analysis/policy/profile.ts";
import type { RowOutcome } from "../../analysis/policy/roles.ts";
import { isChecked } from "../../analysis/policy/schedule.ts";
import type { RowDecision } from "../../analysis/policy/sheet.ts";
import { counted, quote, startOf } from "../../../src-shared/wording.ts";
import { certificateText, differenceText, promiseText } from "../../formats/labelling/report.ts";
import { sum } from "../../numerics/vectors.ts";
import { adviceOf } from "./advice.ts";
import type { Certification } from "./certify.ts";
import type { Classified } from "./guess.ts";
import { readingsOf, type Opened } from "./open.ts";

const MAX_SUSPECTS = 50;

function countsOf(
  { sheet }: Opened,
  { roles, lastLook }: Certification,
  { classes, picks, confidence }: Guesses,
): ClassCount[] {
  const labels = new LabelSet([
    ...classes.map((name): [string, number] => [name, Infinity]),
    ...sheet.present.flatMap((text) => sheet.labelsOf(text).map((name): [string, number] => [name, 1])),
  ]);
  const indexes = classes.map((name) => labels.indexOf(name) as number);
  const indexOf = (label: string | undefined) => (label === undefined ? undefined : labels.indexOf(label));
  // A half-labelled sample may be its easy half, so only a whole one corrects the counts.
  const sample = isChecked(sheet, roles, true) ? roles.checks : (lastLook?.checks.map(([text]) => text) ?? []);
  const inPool = new Set(roles.pool);
  const isGuessed = (text: number) => text < picks.length && sheet.agreedLabel(text) === undefined;
  // People choose which rows to label, so pool rows count by their labels only below the least sure unlabelled one.
  const floor = sheet.present.reduce(
    (least, text) =>
      isGuessed(text) || (roles.open[text] > 0 && text < picks.length) ? Math.min(least, confidence[text]) : least,
    Infinity,
  );
  const isEstimated = (text: number) => inPool.has(text) && confidence[text] >= floor;
  const checks = sample.filter(isEstimated);
  const [known, guesses]: number[][] = [[], []];
  for (const { text, label } of sheet.rows) {
    if (text === null) continue;
    const own = indexOf(label ?? undefined) ?? indexOf(sheet.agreedLabel(text));
    if (own !== undefined && !(checks.length > 0 && isEstimated(text))) known.push(own);
    else if (text < picks.length) guesses.push(indexes[picks[text]]);
  }
  const checked = checks.map((text) => ({ guess: indexes[picks[text]], label: indexOf(sheet.agreedLabel(text)) }));
  return countClasses({ classes: labels.names, known, guesses, checks: checked });
}

function methodOf({ policy, encoder }: Opened, { predictor }: Guesses, labels: number): string {
  if (policy) return `the policy ${quote(policy.name)}, which was ${certificateText(policy.certificate)}`;
  if (labels === 0) return `${encoder.name}, the options' names and the file's own clusters`;
  const parts = [
    predictor.centreShare < 1 ? "logistic regression" : [],
    predictor.centreShare > 0 ? "class centres" : [],
  ].flat();
  return `${encoder.name} and ${counted(labels, "training label")}, by ${parts.join(" with ")}`;
}

function driftOf({ policy, sheet }: Opened, guesses: Guesses): string | null {
  const rows = sheet.rows.flatMap(({ text }) => text ?? []);
  const difference = policy && differenceFrom(policy.profile, readingsOf(guesses, rows));
  return difference
    ? `Drift: ${differenceText(difference, guesses.classes, ["the policy's own rows", "this file's"])}.`
    : null;
}

export function summarise(
  opened: Opened,
  classified: Classified,
  current: Guesses,
  teacher: LabellingSummary["teacher"],
  certification: Certification,
  outcomes: RowOutcome[],
): LabellingSummary {
  const { labelling, sheet, settings, looks } = opened;
  const { promised, draw, deltaSpent, nextLook, newLook } = certification;
  const { target, delta } = settings;
  const { heldOut, gold, texts } = classified;
  const shown = promised?.frozen ?? current;
  const rowsWith = (wanted: RowDecision) => outcomes.filter(({ decision }) => decision === wanted).length;
  const [accepted, covered] = [rowsWith("accept"), sum(promised?.frozen?.accepted ?? [])];
  const since =
    covered > accepted
      ? [
          `Of those rows, ${covered - accepted} have since been labelled, drawn to be checked, or taken out of the file.`,
        ]
      : [];
  return {
    labellingId: labelling.id,
    name: labelling.name,
    rows: sheet.rows.length,
    certified: promised !== undefined,
    threshold: promised?.threshold ?? null,
    promise: promised ? promiseText(covered, target, delta, draw.declared) : null,
    accepted,
    review: rowsWith("review"),
    check: rowsWith("check"),
    given: rowsWith("given"),
    target,
    delta,
    deltaSpent,
    looks: looks.length + Number(newLook !== undefined),
    advice: [...since, ...adviceOf(opened, certification, current)],
    nextLook,
    classes: current.classes,
    trainingLabels: gold.length,
    calibrated: shown.predictor.calibrated,
    method: methodOf(opened, shown, promised?.trainingLabels ?? gold.length),
    teacher,
    drift: driftOf(opened, classified.guesses),
    counts: countsOf(opened, certification, shown),
    suspects: (heldOut ? suspectLabels(heldOut, gold) : [])
      .slice(0, MAX_SUSPECTS)
      .map(({ row, answer, confidence }) => ({
        row: sheet.rowsOf[texts[row]][0] + 1,
        text: startOf(sheet.texts[texts[row]], 200),
        label: current.classes[gold[row]],
        suggested: current.classes[answer],
        confidence,
      })),
  };
}
