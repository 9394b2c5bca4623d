import { batchSize, informativeRows } from "../../analysis/classifier/informative.ts";
import { predictLogits } from "../../analysis/classifier/predictor.ts";
import { topOf } from "../../analysis/classifier/similarity.ts";
import type { Guesses, LabellingSummary, Policy } from "../../analysis/policy/labelling.ts";
import { profileOf } from "../../analysis/policy/profile.ts";
import { Roles, type RowOutcome } from "../../analysis/policy/roles.ts";
import { isChecked } from "../../analysis/policy/schedule.ts";
import { DEFAULTS } from "../../common/defaults.ts";
import { InputError } from "../../common/errors.ts";
import type { Reporter } from "../../common/progress.ts";
import { softmaxRows } from "../../numerics/softmax.ts";
import { sum } from "../../numerics/vectors.ts";
import { replaceQueue, type Queued } from "../../store/answers.ts";
import { saveOutcomes, saveStep } from "../../store/labellings.ts";
import { addPolicy } from "../../store/policies.ts";
import { atomically, withWorkspace } from "../../store/workspace.ts";
import type { ChosenEncoder } from "../scorers/embed.ts";
import { certify, type Certification, type CheckRequest } from "./certify.ts";
import { classify, type Classified } from "./guess.ts";
import { openLabelling, readingsOf, type Opened } from "./open.ts";
import { checkOutputs, shownOutcomes, writeLabelled, writeToLabel, type Outputs } from "./outputs.ts";
import { newPolicy } from "./policies.ts";
import { summarise } from "./summary.ts";
import { withTeacherAnswers } from "./teacher.ts";

export interface SettleOptions extends CheckRequest, Outputs {
  /** Rows for `toLabel`. */
  count?: number;
  /** Keep rows picked for the review loop to train on. */
  train?: boolean;
  savePolicy?: string;
}

const MAX_PICKED_SHARE = 0.2;
const SUGGESTIONS = 5;
const QUEUED_FOR_REVIEW = 300;

const waitingPicks = ({ sheet }: Opened) =>
  [...sheet.picked].filter((text) => sheet.rowsOf[text].length > 0 && !sheet.isAnswered(text));

/**
 * Picks until `wanted` rows wait for a label. A check row is as likely to be picked as any other, and then gives its
 * label to training, so that pool and sample lose the same kind of rows.
 */
async function pickRows(opened: Opened, wanted: number): Promise<number[]> {
  const { sheet, draw } = opened;
  const count = wanted - waitingPicks(opened).length;
  if (count <= 0) return [];
  const { training, pool } = new Roles(sheet, draw);
  const { predictor, vectors } = await classify(opened, training);
  const [inPool, trains] = [new Set(pool), new Set(training)];
  const candidates = sheet.present.filter((text) => inPool.has(text) && !trains.has(text));
  const picked = await informativeRows(predictor, vectors, candidates, [...training, ...waitingPicks(opened)], count);
  for (const text of picked) sheet.picked.add(text);
  return picked;
}

async function queueOf(
  opened: Opened,
  { predictor, vectors, guesses }: Classified,
  { roles }: Certification,
  outcomes: RowOutcome[],
): Promise<Queued[]> {
  const { sheet } = opened;
  const [train, check] = [
    waitingPicks(opened),
    [...new Set(roles.unanswered)].filter((text) => sheet.rowsOf[text].length > 0),
  ];
  const taken = new Set([...train, ...check]);
  const review = sheet.present
    .filter(
      (text) =>
        !taken.has(text) &&
        !sheet.isAnswered(text) &&
        sheet.rowsOf[text].some((row) => outcomes[row].decision === "review"),
    )
    .sort((first, second) => guesses.confidence[first] - guesses.confidence[second])
    .slice(0, QUEUED_FOR_REVIEW);
  const probabilities = softmaxRows(await predictLogits(predictor, vectors.pick([...train, ...review])));
  const suggested = [...train, ...review].map((text, row): Queued => ({
    purpose: row < train.length ? "train" : "review",
    text,
    suggestions: topOf(probabilities.row(row), SUGGESTIONS).map((label) => [
      guesses.classes[label],
      probabilities.at(row, label),
    ]),
  }));
  return [...suggested, ...check.map((text): Queued => ({ purpose: "check", text, suggestions: [] }))];
}

function policyOf(
  name: string,
  { labelling, sheet, encoder, settings }: Opened,
  { promised, draw }: Certification,
  own: Guesses,
): Policy {
  const guesses = promised?.frozen ?? own;
  // Training rows are surer than a new file's would be, so they stand in only where there is no pool.
  const rows = draw.order.length > 0 ? draw.order : sheet.present.filter((text) => text < guesses.picks.length);
  return newPolicy({
    name,
    source: labelling.name,
    encoder,
    classes: guesses.classes,
    predictor: guesses.predictor,
    profile: profileOf(readingsOf(promised?.frozen?.usedTeacher ? own : guesses, rows), guesses.classes.length),
    certificate: promised?.frozen
      ? {
          file: labelling.name,
          at: promised.at,
          target: promised.target,
          delta: settings.delta,
          threshold: promised.threshold as number,
          accepted: sum(promised.frozen.accepted),
          checkRows: promised.checks.length,
          labelsDeclaredRandom: draw.declared,
          usedTeacher: promised.frozen.usedTeacher,
        }
      : null,
  });
}

/** Fits, takes any look that is due, and saves the result with the review queue. */
async function step(opened: Opened, picked: number[], request: CheckRequest) {
  const { workspace, labelling, sheet, settings } = opened;
  const classified = await classify(opened, new Roles(sheet, opened.draw).training);
  const { guesses, teacher } = await withTeacherAnswers(opened, classified);
  const certification = certify(opened, classified, guesses, Boolean(teacher?.teacher), request);
  const { draw, roles, promised, newLook } = certification;
  const outcomes = roles.outcomes(promised?.frozen?.accepted ?? []);
  const summary = summarise(opened, classified, guesses, teacher, certification, outcomes);
  const queue = await queueOf(opened, classified, certification, outcomes);
  const shown = shownOutcomes(sheet, outcomes, promised?.frozen ?? guesses);
  // The look is on record before its result is shown anywhere.
  atomically(workspace, () => {
    saveStep(workspace, labelling, { draw, settings, picked, look: newLook, summary });
    saveOutcomes(workspace, labelling.id, shown);
    replaceQueue(workspace, labelling.id, queue);
  });
  return { own: classified.guesses, shown, certification, outcomes, summary };
}

function rowsToPick({ labelling, policy, sheet, draw }: Opened, { toLabel, count, train }: SettleOptions): number {
  if (toLabel && policy)
    throw new InputError(
      "A policy does not learn, so no rows are worth labelling for it. Leave out --to-label, or give --no-policy.",
    );
  if (toLabel) return count ?? DEFAULTS.rowsToLabel;
  // In a small file, endless picks would take check rows as fast as they are labelled.
  const isLookOverdue = labelling.summary?.nextLook && sheet.picked.size >= MAX_PICKED_SHARE * draw.order.length;
  return train && !policy && !isLookOverdue
    ? batchSize(labelling.summary?.classes.length ?? 0, labelling.summary?.trainingLabels ?? 0)
    : 0;
}

/** Brings a labelling up to date with its labels, and writes what was asked for. */
export function settleLabelling(
  request: SettleOptions & { workspace: string; id: number; encoder: ChosenEncoder },
  reporter: Reporter,
): Promise<LabellingSummary> {
  return withWorkspace(request.workspace, async (workspace) => {
    const open = () => openLabelling(workspace, request.id, request.encoder, reporter);
    let opened = await open();
    if (!request.fromFile) {
      const { sheet, labelling } = opened;
      const rows = sheet.present.flatMap((text) =>
        sheet.labelsOf(text).map((label) => ({ text: sheet.texts[text], label })),
      );
      await checkOutputs(workspace, request, [labelling.origin], { form: labelling.form, rows });
    }
    const wanted = rowsToPick(opened, request);
    // A pick may take a check row and so put the look off, so a look that is due comes first.
    if (wanted > 0 && isChecked(opened.sheet, new Roles(opened.sheet, opened.draw), request.fromFile ?? false)) {
      await step(opened, [], { fromFile: request.fromFile });
      opened = await open();
    }
    const { own, shown, certification, outcomes, summary } = await step(
      opened,
      await pickRows(opened, wanted),
      request,
    );

    const { labelling, sheet } = opened;
    if (request.out) await writeLabelled(workspace, request.out, labelling, outcomes, shown);
    if (request.toLabel) await writeToLabel(workspace, request.toLabel, labelling, sheet, waitingPicks(opened));
    if (request.savePolicy) addPolicy(workspace, policyOf(request.savePolicy, opened, certification, own));
    return summary;
  });
}
