import type { Evidence } from "../../analysis/audit/forecast.ts";
import type { Roles } from "../../analysis/audit/roles.ts";
import { suspectLabels } from "../../analysis/classifier/suspects.ts";
import type { PredictorState, Suspect } from "../../analysis/labelling.ts";
import { differenceFrom, profileOf, type Profile, type Readings } from "../../analysis/policy/profile.ts";
import { NO_LABEL } from "../../analysis/question/question.ts";
import { InputError } from "../../common/errors.ts";
import type { Reporter } from "../../common/progress.ts";
import { differenceText } from "../../formats/labelling/report.ts";
import { range } from "../../numerics/vectors.ts";
import { getRun } from "../../store/runs.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { ChosenEncoder } from "../scorers/embed.ts";
import { fittedClassifier, policyClassifier } from "../signals/classifier.ts";
import { joinedReadings, readingsAt, readingsOf } from "../signals/readings.ts";
import type { Signal, TrainingRow } from "../signals/signal.ts";
import { storedRun } from "../signals/stored-run.ts";
import type { LabellingState } from "./state.ts";
import { withTeacher } from "./teacher-weight.ts";

/** A labelling, with what is needed to predict its rows. */
export interface Work extends LabellingState {
  workspace: Workspace;
  /** Absent where a stored run predicts. */
  encoder: ChosenEncoder | undefined;
  reporter: Reporter;
}

const BLOCK = 4096;
const MAX_SUSPECTS = 50;

/** Another dataset's label never trains on a text of the pool, or the sample would not be new to the predictor. */
export function trainingRows({ rows, texts, borrowed }: LabellingState, roles: Roles): TrainingRow[] {
  const inPool = rows.groupsAmong(roles.pool);
  const isFree = (group: number | undefined) =>
    group === undefined || !(inPool[group] || rows.isLabelled(rows.copies.rowsOf[group][0]));
  return [
    ...roles.training.flatMap((row) => rows.labelsOf(row).map((label) => ({ row, text: texts[row], label }))),
    ...borrowed.flatMap(({ labels, ...lent }) =>
      isFree(rows.copies.find(lent.text)) ? labels.map((label) => ({ ...lent, label })) : [],
    ),
  ];
}

function checkExamples({ workspace, rows }: Work, id: number, roles: Roles): void {
  const isChecked = rows.groupsAmong(roles.checks.filter((row) => rows.isAnswered(row)));
  if (getRun(workspace, id).provenance.examples?.some(({ text }) => isChecked[rows.copies.find(text) ?? -1]))
    throw new InputError(
      `Run ${id} was shown check rows as examples, so they cannot vouch for it. Score again with other examples.`,
    );
}

export async function signalFor(work: Work, roles: Roles): Promise<Signal> {
  const { workspace, encoder, reporter, question, options, rows, policy } = work;
  const { groupOf, rowsOf, keys } = rows.copies;
  const { run } = work.labelling.settings;
  if (run) {
    checkExamples(work, run.id, roles);
    return storedRun(workspace, run.id, options, keys, trainingRows(work, roles));
  }
  const request = {
    workspace,
    encoder: encoder as ChosenEncoder,
    reporter,
    question,
    texts: rowsOf.map(([row]) => work.texts[row]),
  };
  if (policy) return policyClassifier(request, policy);
  return fittedClassifier(
    request,
    trainingRows(work, roles),
    rows.distinct().map((row) => groupOf[row]),
  );
}

/** For every group of copies. */
export async function readingsFrom({ logitsOf }: Signal, groups: number): Promise<Readings> {
  const blocks = range(Math.ceil(groups / BLOCK)).map((block) =>
    range(Math.min(BLOCK, groups - block * BLOCK)).map((at) => block * BLOCK + at),
  );
  return joinedReadings(await Array.fromAsync(blocks, async (block) => readingsOf(await logitsOf(block))));
}

export function evidenceOf({ classes, training, heldOut, isCalibrated }: Signal): Evidence | undefined {
  if (!heldOut) return isCalibrated ? { confidence: [], wrong: [] } : undefined;
  const { picks, confidence } = readingsOf(heldOut);
  return { confidence, wrong: training.map(({ label }, row) => label !== classes[picks[row]]) };
}

/** A fit is surer of its own training rows than of any new text, so those count as a fit without them read them. */
function profileFor({ rows, layout }: Work, { classes, training, heldOut }: Signal, own: Readings): Profile {
  const trained = new Map(
    training.flatMap(({ datasetId, row }, at) => (datasetId ? [] : [[rows.copies.groupOf[row], at]])),
  );
  const groups = layout.rows.map((row) => rows.copies.groupOf[row]).filter((group) => group >= 0);
  const untrained = groups.filter((group) => !trained.has(group));
  const parts = heldOut
    ? [
        readingsAt(own, untrained),
        readingsAt(
          readingsOf(heldOut),
          groups.flatMap((group) => trained.get(group) ?? []),
        ),
      ]
    : [readingsAt(own, untrained.length > 0 ? untrained : groups)];
  return profileOf(joinedReadings(parts), classes.length);
}

function driftOf({ policy, rows, layout }: Work, own: Readings): string | undefined {
  const groups = layout.rows.map((row) => rows.copies.groupOf[row]).filter((group) => group >= 0);
  const difference = policy && differenceFrom(policy.profile, readingsAt(own, groups), true);
  return (
    difference && `Drift: ${differenceText(difference, policy.classes, ["the policy's own rows", "this file's"])}.`
  );
}

function suspectsOf({ classes, training, heldOut }: Signal): Suspect[] {
  const gold = training.map(({ label }) => classes.indexOf(label));
  return (heldOut ? suspectLabels(heldOut, gold) : [])
    .filter(({ row }) => training[row].datasetId === undefined)
    .slice(0, MAX_SUSPECTS)
    .map(({ row, answer, confidence }) => ({
      row: training[row].row,
      label: training[row].label,
      suggested: classes[answer],
      confidence,
    }));
}

/** Every row's guess, from the signal and any teacher beside it. No check label has a part in it. */
export async function predict(work: Work, signal: Signal): Promise<PredictorState> {
  const { groupOf, keys } = work.rows.copies;
  const { classes, training, heldOut, classifier } = signal;
  const own = await readingsFrom(signal, keys.length);
  const { picks, confidence, teacher } = await withTeacher(work.workspace, work, signal, own);
  const model = classifier && {
    classes,
    predictor: classifier.predictor,
    profile: profileFor(work, signal, own),
    usedTeacher: Boolean(teacher?.teacher),
  };
  return {
    predictions: {
      picks: Array.from(groupOf, (group) => classes[picks[group]] ?? NO_LABEL),
      confidence: Array.from(groupOf, (group) => confidence[group] ?? 0),
      model,
    },
    evidence: evidenceOf(signal),
    classes: [...new Set(classes)],
    trainingLabels: training.length,
    borrowedLabels: training.filter(({ datasetId }) => datasetId !== undefined).length,
    heldOut: heldOut && readingsOf(heldOut).picks.map((pick, row) => [classes[pick], training[row].label]),
    isCalibrated: signal.isCalibrated,
    suspects: suspectsOf(signal),
    teacher,
    drift: driftOf(work, own),
    fittedAt: [work.records.length, work.question.version],
  };
}
