import type { Figures } from "../../analysis/worth/judge.ts";
import type { LabelsPerClass, PairedTest } from "../../analysis/worth/pairing.ts";
import type { ModelResult, ScorerResult, Study } from "../../analysis/worth/study.ts";
import { counted, exactPercent, figure, grouped, percent, quote, quoteAll } from "../../../src-shared/wording.ts";
import type { Report, ReportTable } from "../report.ts";

const sizeName = (size: LabelsPerClass) => (size === "all" ? "all labels" : `${size} per class`);

const testText = ({ onlyModel, onlyClassifier, p }: PairedTest) =>
  `${onlyModel} v ${onlyClassifier}, ${p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(p < 0.1 ? 3 : 2)}`}`;

function timeText(seconds: number | null | undefined): string {
  if (seconds === null || seconds === undefined) return "–";
  return seconds < 0.1 ? `${(seconds * 1000).toFixed(1)} ms` : `${seconds.toFixed(2)} s`;
}

/** One row for each classifier and each model. */
function byScorer({ classifiers, models }: Study, cells: (figures: Figures) => string[]): string[][] {
  return [
    ...classifiers.map((result) => [sizeName(result.labelsPerClass), ...cells(result)]),
    ...models.map((result) => [result.name, ...cells(result)]),
  ];
}

function accuracyTable(study: Study): ReportTable {
  const { classifiers, models, fullClassifier, outOfScopeRows, copies } = study;
  const optional = ({ accuracyInScope, accuracyWithoutCopies }: Figures) =>
    [outOfScopeRows > 0 ? figure(accuracyInScope) : [], copies > 0 ? figure(accuracyWithoutCopies) : []].flat();
  const rowOf = (name: string, { labelsUsed, accuracyInterval, secondsPerRow, ...figures }: ScorerResult) => [
    name,
    grouped(labelsUsed),
    `${figure(figures.accuracy)} (${accuracyInterval.map((end) => figure(end, 2)).join("–")})`,
    ...optional(figures),
    timeText(secondsPerRow),
  ];
  return {
    title: "Accuracy",
    note: "± is the standard deviation over the draws, and a range is a 95% interval.",
    head: [
      "scorer",
      "labels used",
      "accuracy",
      outOfScopeRows > 0 ? "in scope" : [],
      copies > 0 ? "without copies" : [],
      "time a row",
    ].flat(),
    terms: copies > 0 ? { "without copies": "On the test rows whose text is not among the training rows." } : {},
    rows: [
      ...classifiers
        .slice(0, -1)
        .map((result) => [
          sizeName(result.labelsPerClass),
          grouped(result.labels),
          `${figure(result.accuracy)} ± ${figure(result.accuracySd)}`,
          ...optional(result),
          timeText(fullClassifier.secondsPerRow),
        ]),
      rowOf(sizeName("all"), fullClassifier),
      ...models.map((model) => rowOf(model.name, model)),
    ],
  };
}

function pairedTable({ name, pairings }: ModelResult): ReportTable {
  const draws = pairings.reduce((most, { tests }) => (tests.length > most.length ? tests : most), pairings[0].tests);
  return {
    title: `Paired tests of ${name}`,
    note: "Rows that only the model got right, against rows that only the classifier did, with the exact McNemar test.",
    head: ["against", "model is", ...draws.map((_, draw) => `draw ${draw + 1}`)],
    terms: { "model is": "Ahead or behind where most draws say so at p < 0.05, and else tied." },
    rows: pairings.map(({ labelsPerClass, outcome, tests }) => [
      sizeName(labelsPerClass),
      outcome,
      ...draws.map((_, draw) => (tests[draw] ? testText(tests[draw]) : "")),
    ]),
  };
}

function confidenceTable(study: Study): ReportTable {
  const direction = (gap: number) =>
    Math.abs(gap) < 0.005
      ? "on the mark"
      : `${counted(Math.round(100 * Math.abs(gap)), "point")} too ${gap > 0 ? "sure" : "unsure"}`;
  const inScope = study.outOfScopeRows > 0 ? " On in-scope rows." : "";
  return {
    title: "Confidence",
    note: "Of the likeliest option.",
    head: ["scorer", "ECE", "on average", "AUROC", "temperature", "ECE refitted"],
    terms: {
      ECE: "The gap between confidence and accuracy, over ten bins.",
      AUROC: "The chance that a right answer is surer than a wrong one.",
      "ECE refitted": `Before and after, with each half of the rows under the temperature fitted on the other.${inScope}`,
    },
    rows: byScorer(study, ({ ece, overconfidence, auroc, temperature, eceInScope, eceRefitted }) => [
      figure(ece),
      direction(overconfidence),
      figure(auroc),
      figure(temperature, 2),
      `${figure(eceInScope)} → ${figure(eceRefitted)}`,
    ]),
  };
}

function acceptanceTable(study: Study): ReportTable {
  return {
    title: `Accepted at ${exactPercent(study.target)} accuracy`,
    note: 'No threshold here is a promise; "credence label" gives one.',
    head: ["scorer", "in-sample", "held out", "accuracy held out", "halves that miss"],
    terms: {
      "in-sample": "The share of rows accepted, with the threshold searched on those same rows.",
      "held out": "The same, with the threshold searched on the other half of the rows.",
      "halves that miss": "How often the accepted held-out rows fall short of the target.",
    },
    rows: byScorer(study, ({ accepted, acceptedHeldOut, accuracyHeldOut, missedHeldOut }) => [
      percent(accepted),
      percent(acceptedHeldOut),
      percent(accuracyHeldOut, 1),
      percent(missedHeldOut),
    ]),
  };
}

function scopeTable(study: Study): ReportTable {
  return {
    title: "Out of scope",
    note: "Mean confidence on rows that an option fits, and on rows that none does.",
    head: ["scorer", "in scope", "out of scope", "AUROC", "let through"],
    terms: {
      AUROC: "The chance that an in-scope row is surer than one out of scope.",
      "let through": "Out-of-scope rows that the in-sample threshold accepts.",
    },
    rows: byScorer(study, ({ confidenceInScope, confidenceOutOfScope, aurocOutOfScope, leaked }) => [
      figure(confidenceInScope, 2),
      figure(confidenceOutOfScope, 2),
      figure(aurocOutOfScope),
      `${Math.round(leaked ?? 0)} of ${study.outOfScopeRows}`,
    ]),
  };
}

export function confusionTable({ classes }: Study, { name, confusions }: ScorerResult): ReportTable {
  return {
    title: `Most confused by ${name}`,
    note: "The commonest pairs of a label and a wrong answer.",
    head: ["label", "answer", "rows"],
    rows: confusions.map(({ gold, answer, rows }) => [classes[gold], classes[answer], String(rows)]),
  };
}

function findingsOf({ classifiers, models, fullClassifier, testRows, trainingRows }: Study): string[] {
  const [first] = classifiers;
  const start =
    first.labelsPerClass === "all"
      ? ""
      : `${percent(first.accuracy)} with ${counted(first.labelsPerClass, "label")} per class and `;
  return [
    ...models.map(({ name, accuracy, verdict, labelsUsed }) => {
      const used = labelsUsed > 0 ? `, having used ${counted(labelsUsed, "label")} itself` : "";
      return `${name} is right on ${percent(accuracy)} of the test rows. It is ${verdict}${used}.`;
    }),
    ...[...models, fullClassifier].flatMap(({ name, collapse }) =>
      collapse
        ? `Label collapse: ${name} answered ${quote(collapse.label)} for ${collapse.rows} of ${testRows} rows.`
        : [],
    ),
    `A small classifier reaches ${start}${percent(fullClassifier.accuracy)} with all ${grouped(trainingRows)}.`,
  ];
}

function notesOf({ classifiers, models, encoder, classes, testRows, outOfScopeRows, copies, seed }: Study): string[] {
  const ceiling = ` ${grouped(outOfScopeRows)} are out of scope and count as wrong, so ${percent(1 - outOfScopeRows / testRows)} is the ceiling.`;
  const shortFrom = (index: number) =>
    classifiers[index].shortClasses.filter((name) => !classifiers[index - 1]?.shortClasses.includes(name));
  return [
    `${counted(testRows, "test row")} of ${classes.length} classes, seed ${seed}.${outOfScopeRows > 0 ? ceiling : ""}`,
    `The classifier is ${encoder} with logistic regression (C = 10).`,
    ...models.map(
      ({ name, readout, tokensPerRow }) =>
        `${name}: ${readout}${tokensPerRow ? `, ${tokensPerRow.toFixed(1)} tokens a row` : ""}.`,
    ),
    ...(copies > 0
      ? [`Also among the training rows, apart from case, spacing and links: ${counted(copies, "test text")}.`]
      : []),
    ...classifiers.flatMap(({ labelsPerClass, converged }, index) => [
      ...(shortFrom(index).length > 0 && (labelsPerClass !== "all" || index === 0)
        ? [
            `From ${sizeName(labelsPerClass)}, these have too few rows and gave what they have: ${quoteAll(shortFrom(index))}.`,
          ]
        : []),
      ...(converged ? [] : [`The fit at ${sizeName(labelsPerClass)} did not converge.`]),
    ]),
  ];
}

/** All but the confused pairs, which the window shows for one scorer at a time. */
export function studyReport(study: Study): Report {
  return {
    title: `What labels are worth on ${study.name}`,
    findings: findingsOf(study),
    tables: [
      accuracyTable(study),
      ...study.models.map(pairedTable),
      confidenceTable(study),
      acceptanceTable(study),
      ...(study.outOfScopeRows > 0 ? [scopeTable(study)] : []),
    ],
    notes: notesOf(study),
  };
}
