import { isChecked } from "../../analysis/audit/advance.ts";
import { deltaSpentBy, nextDelta, type Terms } from "../../analysis/audit/audit.ts";
import type { RowDecision } from "../../analysis/audit/decisions.ts";
import { outlookOf, prospectsNow } from "../../analysis/audit/outlook.ts";
import { ThresholdGrid } from "../../analysis/audit/threshold-grid.ts";
import { NO_GROUP } from "../../analysis/copies.ts";
import { atChance } from "../../analysis/estimates/chance.ts";
import { countClasses, type ClassCount } from "../../analysis/estimates/counts.ts";
import type { Disagreement, LabellingSummary } from "../../analysis/labelling.ts";
import { labelKey } from "../../analysis/labels.ts";
import { NO_LABEL, UNSURE } from "../../analysis/question/question.ts";
import { counted, quote, startOf } from "../../../src-shared/wording.ts";
import { certificateText, promiseText } from "../../formats/labelling/report.ts";
import { eachLabel, type LabelRecord } from "../../store/labels.ts";
import { adviceOf } from "./advice.ts";
import type { Standing } from "./standing.ts";

const SHOWN_LENGTH = 200;
const MAX_DISAGREEMENTS = 200;

const byName = (first: string, second: string) => (labelKey(first) < labelKey(second) ? -1 : 1);

function countsOf({ rows, layout, roles, tests, shown, options, predictor, outcomeOf }: Standing): ClassCount[] {
  const { picks, confidence } = shown;
  const withText = layout.rows.filter((row) => rows.copies.groupOf[row] !== NO_GROUP);
  const guessOf = (row: number) => rows.current(picks[row] ?? NO_LABEL);
  const used = new Set([
    ...predictor.classes.map(rows.current),
    ...withText.flatMap((row) => [rows.labels[row], guessOf(row)]),
  ]);
  const classes = options.live
    .filter(({ id }) => used.has(id))
    .sort((first, second) => byName(first.name, second.name));
  const places = new Map(classes.map(({ id }, place) => [id, place]));
  // A half-labelled sample may be its easy half, so only a whole one corrects the counts.
  const sample = isChecked(rows, roles, roles.checks) ? roles.checks : (tests.at(-1)?.checks.map(([row]) => row) ?? []);
  const inPool = new Set(roles.pool);
  // People choose which rows to label, so pool rows count by their labels only below the least sure unlabelled one.
  const floor = withText.reduce(
    (least, row) =>
      inPool.has(row) && (rows.agreedLabel(row) === NO_LABEL || roles.needsGuess(row))
        ? Math.min(least, confidence[row] ?? 1)
        : least,
    Infinity,
  );
  const isEstimated = (row: number) => inPool.has(row) && rows.present[row] === 1 && confidence[row] >= floor;
  const checks = sample.filter(isEstimated);
  const [known, guesses]: number[][] = [[], []];
  for (const row of withText) {
    const { decision, predicted } = outcomeOf(row);
    const isKnown = decision === "given" && !(checks.length > 0 && isEstimated(row));
    const place = places.get(isKnown ? predicted : guessOf(row));
    if (place !== undefined) (isKnown ? known : guesses).push(place);
  }
  const checked = checks.map((row) => ({
    guess: places.get(guessOf(row)) as number,
    label: places.get(rows.agreedLabel(row)),
  }));
  return countClasses({ classes: classes.map(({ name }) => name), known, guesses, checks: checked });
}

function methodOf({ labelling, policy, predictor, promise, shown: { model } }: Standing): string {
  const { encoder, run } = labelling.settings;
  if (policy) return `the policy ${quote(policy.name)}, which was ${certificateText(policy.certificate)}`;
  if (!model) return `run ${run?.id}`;
  const [labels, name] = [
    promise?.test.trainingLabels ?? predictor.trainingLabels,
    encoder.replace(/^([A-Z]:)?[\\/].*[\\/]/i, ""),
  ];
  if (labels === 0) return `${name}, the options' names and the file's own clusters`;
  const { centreShare } = model.predictor;
  const parts = [centreShare < 1 ? "logistic regression" : [], centreShare > 0 ? "class centres" : []].flat();
  const lent = predictor.borrowedLabels ? ", those of the question's other datasets included" : "";
  return `${name} and ${counted(labels, "training label")}${lent}, by ${parts.join(" with ")}`;
}

/** Rows that got a second sure label from someone who had not seen the first, and that nobody has set since. */
function disagreementsOf({ records, options, texts, rows }: Standing): Disagreement[] {
  const isSecond = new Set(records.flatMap((record) => (record.isCorrection ? [] : (record.rows ?? []))));
  const said = new Map<number, { label: number; record: LabelRecord }[]>();
  eachLabel(records, (row, stored, record) => {
    if (!isSecond.has(row)) return;
    const label = options.current(stored);
    const earlier = record.isCorrection ? [] : (said.get(row) ?? []).filter((other) => other.label !== label);
    said.set(row, label > 0 ? [...earlier, { label, record }] : earlier);
  });
  return said
    .entries()
    .filter(([row, labels]) => labels.length > 1 && rows.present[row] === 1)
    .take(MAX_DISAGREEMENTS)
    .map(([row, labels]) => ({
      row: row + 1,
      text: startOf(texts[row], SHOWN_LENGTH),
      labels: labels.map(({ label, record: { author, source } }) => ({
        label: options.get(label).name,
        author,
        source,
      })),
    }))
    .toArray();
}

/** The classes that rows have been given, here or in another dataset, and that a test did not know. */
function laterClasses({ options, rows, borrowed }: Standing, { options: known }: Terms): string[] {
  const isUsed = (id: number) => rows.labels.includes(id) || borrowed.some(({ labels }) => labels.includes(id));
  return options.live.flatMap(({ id, name }) => (id > known && id !== options.none && isUsed(id) ? name : []));
}

export function summarise(standing: Standing): LabellingSummary {
  const { labelling, question, options, rows, texts, layout, records, audit, predictor, terms, roles, promise } =
    standing;
  const { predictions, carried, heldOut = [], fittedAt } = predictor;
  const { target, delta } = terms;
  const decisions: Record<RowDecision, number> = { given: 0, accept: 0, review: 0, check: 0 };
  for (const row of layout.rows) decisions[standing.outcomeOf(row).decision]++;

  const grid =
    roles.pool.length > 0 && !carried && new ThresholdGrid(roles.pool.map((row) => predictions.confidence[row]));
  const prospects = grid ? prospectsNow(grid, { ...predictor, rows }, roles) : undefined;
  const learnsFrom =
    predictions.model && !standing.policy ? predictor.trainingLabels + predictor.classes.length : undefined;
  const checked = roles.checks.filter((row) => rows.agreedLabel(row) !== NO_LABEL && predictions.picks[row] > 0);
  const luck = promise
    ? undefined
    : atChance(
        [...heldOut, ...checked.map((row) => [predictions.picks[row], rows.agreedLabel(row)])].map(([guess, label]) => [
          rows.current(guess),
          rows.current(label),
        ]),
      );
  const nameOf = (label: number) => options.get(label).name;
  const classes = new Set([
    ...predictor.classes.map(rows.current),
    ...options.live.flatMap(({ id, isListed }) => (isListed ? id : [])),
  ]);
  // Two workspaces that tested at once may together have spent more than δ.
  const risk = deltaSpentBy(audit) > delta ? Math.ceil(100 * deltaSpentBy(audit) - 1e-9) / 100 : delta;
  const isBehind = fittedAt ? fittedAt.join() !== [records.length, question.version].join() : false;
  return {
    labellingId: labelling.id,
    datasetId: labelling.datasetId,
    question: question.name,
    name: labelling.name,
    rows: layout.rows.length,
    certified: promise !== undefined,
    threshold: promise?.threshold ?? null,
    promise: promise
      ? promiseText(decisions.accept, target, risk, audit.sample.isDeclared, laterClasses(standing, promise.test.terms))
      : null,
    accepted: decisions.accept,
    review: decisions.review,
    check: decisions.check,
    given: decisions.given,
    unsure: layout.rows.filter((row) => rows.labels[row] === UNSURE).length,
    target,
    delta,
    deltaSpent: deltaSpentBy(audit),
    labelColumn: layout.form.label,
    looks: audit.tests.length,
    advice: adviceOf(standing, prospects, luck),
    nextLook: standing.awaitsTest ? outlookOf(roles, prospects, target, nextDelta(audit, terms), learnsFrom) : null,
    classes: options.live.flatMap(({ id, name }) => (classes.has(id) ? name : [])).sort(byName),
    trainingLabels: predictor.trainingLabels,
    calibrated: !luck && (standing.shown.model?.predictor.calibrated ?? predictor.isCalibrated ?? false),
    isBehind,
    atChance: luck !== undefined,
    method: methodOf(standing),
    teacher: predictor.teacher ?? null,
    drift: predictor.drift ?? null,
    counts: carried?.counts ?? countsOf(standing),
    suspects: (predictor.suspects ?? [])
      .filter(
        ({ row, label, suggested }) =>
          rows.labelsOf(row).includes(rows.current(label)) && rows.current(label) !== rows.current(suggested),
      )
      .map(({ row, label, suggested, confidence }) => ({
        row: row + 1,
        text: startOf(texts[row], SHOWN_LENGTH),
        label: nameOf(label),
        suggested: nameOf(suggested),
        confidence,
      })),
    disagreements: disagreementsOf(standing),
    ...carried,
  };
}
