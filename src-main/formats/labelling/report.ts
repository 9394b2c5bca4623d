import type { Disagreement, LabellingSummary } from "../../analysis/labelling.ts";
import type { PolicyCertificate } from "../../analysis/policy/policy.ts";
import type { Difference } from "../../analysis/policy/profile.ts";
import { counted, exactPercent, grouped, percent, quote, quoteAll } from "../../../src-shared/wording.ts";
import type { Interval } from "../../numerics/binomial.ts";
import type { Report, ReportTable } from "../report.ts";

const span = (interval: Interval | null, digits: number) =>
  interval
    ?.map((end) => (100 * end).toFixed(digits))
    .join("–")
    .concat("%") ?? "–";

export function promiseText(
  accepted: number,
  target: number,
  delta: number,
  isDeclared: boolean,
  laterClasses: string[],
): string {
  const runs = Math.round(1 / delta);
  const odds =
    Math.abs(runs * delta - 1) > 1e-9 ? `${exactPercent(delta)} of runs` : `one run in ${runs === 10 ? "ten" : runs}`;
  return [
    `At least ${exactPercent(target)} of these ${grouped(accepted)} accepted rows, taken together, match the label that your reviewer would give.`,
    `The procedure says so falsely in at most ${odds}.`,
    "It says nothing about any one class or row.",
    ...(isDeclared ? ["It assumes, as you declared, that the labelled rows are a random sample of the file."] : []),
    ...(laterClasses.length > 0
      ? [`It is about the classes that there were at its test, before ${quoteAll(laterClasses)} came.`]
      : []),
  ].join(" ");
}

export function differenceText(
  { in: place, shares }: Difference,
  classes: string[],
  [own, other]: [string, string],
): string {
  const what =
    typeof place === "number"
      ? `seem to be ${quote(classes[place])}`
      : place === "confidence"
        ? "are in doubt"
        : "are far from every class";
  return `${percent(shares[0], 1)} of ${own} ${what}, against ${percent(shares[1], 1)} of ${other}`;
}

export function certificateText(certificate: PolicyCertificate | null): string {
  if (!certificate) return "never certified";
  const { target, file, at, accepted, checkRows, usedTeacher } = certificate;
  return `certified at ${exactPercent(target)} for ${grouped(accepted)} rows of ${file} on ${at.slice(0, 10)}, from ${checkRows} check rows${usedTeacher ? " and with a teacher's help" : ""}`;
}

function countsTable({ counts }: LabellingSummary): ReportTable {
  const isCorrected = counts.some(({ shareInterval }) => shareInterval);
  return {
    title: "Counts",
    note: isCorrected
      ? "Each class's share of the whole file, corrected by the check rows. Ranges are 95% intervals."
      : "Given labels and bare guesses. Once the check rows are labelled, they correct these and give intervals.",
    head: ["class", "share", ...(isCorrected ? ["interval", "precision", "its interval", "check rows"] : [])],
    terms: isCorrected
      ? { precision: "Of the check rows that were guessed to be this class, the share that are." }
      : {},
    rows: counts
      .toSorted((first, second) => second.share - first.share)
      .map(({ label, share, shareInterval, precision, precisionInterval, checked }) => [
        label,
        percent(share, 1),
        ...(isCorrected
          ? [span(shareInterval, 1), percent(precision), span(precisionInterval, 0), String(checked)]
          : []),
      ]),
  };
}

function suspectsTable({ suspects }: LabellingSummary): ReportTable {
  return {
    title: "Training labels that look wrong",
    note: "A fit on the other training rows is sure of another label. Correct any that are.",
    head: ["row", "text", "label", "looks like", "confidence"],
    rows: suspects.map(({ row, text, label, suggested, confidence }) => [
      String(row),
      text,
      label,
      suggested,
      percent(confidence),
    ]),
  };
}

function disagreementsTable({ disagreements }: LabellingSummary): ReportTable {
  const told = ({ label, author, source }: Disagreement["labels"][number]) =>
    `${label} (${[author, source?.replace(/^.*[\\/]/, "") ?? "the window"].filter(Boolean).join(", ")})`;
  return {
    title: "Labels that disagree",
    note: "Each was given without the other in view. All are kept, and the later counts until you set the row's label.",
    head: ["row", "text", "earlier", "later"],
    rows: disagreements.map(({ row, text, labels }) => [
      String(row),
      text,
      labels.slice(0, -1).map(told).join("; "),
      told(labels[labels.length - 1]),
    ]),
  };
}

function outlookText({ nextLook }: LabellingSummary): string[] {
  if (!nextLook) return [];
  const { checkRows, answered, forecast } = nextLook;
  const test = `The next test is at ${counted(checkRows, "check row")}, of which ${grouped(answered)} are labelled.`;
  if (!forecast) return [test];
  const { chance, accepted, with100MoreChecks, with100MoreLabels } = forecast;
  const more = `${percent(with100MoreLabels)} with 100 more training labels, or ${percent(with100MoreChecks)} with 100 more check rows`;
  return [
    `${test} Forecast: the chance of a promise is ${percent(chance)}, with about ${percent(accepted)} of the unlabelled rows accepted; ${more}.`,
  ];
}

function teacherText({ teacher }: LabellingSummary): string[] {
  if (!teacher) return [];
  const rows = counted(teacher.fittedOn, "doubtful training row");
  return teacher.teacher > 0
    ? [
        `The teacher answered ${counted(teacher.consulted, "doubtful text")}, with a weight of ${teacher.teacher} beside the classifier's ${teacher.own}, fitted on ${rows}.`,
      ]
    : [`The teacher did not clearly help on ${rows}, so it has no weight.`];
}

export function labellingReport(summary: LabellingSummary): Report {
  const {
    name,
    promise,
    advice,
    method,
    calibrated,
    atChance,
    drift,
    suspects,
    disagreements,
    looks,
    deltaSpent,
    delta,
  } = summary;
  const confidence = atChance
    ? "Their confidence says nothing."
    : calibrated
      ? "Confidence is calibrated."
      : "Confidence is not calibrated: it ranks the rows, but is no probability.";
  return {
    title: name,
    findings: [promise ?? "Nothing is accepted yet.", ...outlookText(summary), ...advice],
    tables: [
      countsTable(summary),
      ...(disagreements.length > 0 ? [disagreementsTable(summary)] : []),
      ...(suspects.length > 0 ? [suspectsTable(summary)] : []),
    ],
    notes: [
      `Guesses come from ${method}. ${confidence}`,
      ...teacherText(summary),
      ...(drift ? [drift] : []),
      ...(looks > 0 ? [`${counted(looks, "test")} so far spent ${deltaSpent.toFixed(3)} of δ = ${delta}.`] : []),
    ],
  };
}
