import { advanceAudit, isChecked, type AuditRequest } from "../../analysis/audit/advance.ts";
import type { Audit } from "../../analysis/audit/audit.ts";
import { Roles } from "../../analysis/audit/roles.ts";
import { batchSize } from "../../analysis/classifier/informative.ts";
import type { FrozenPredictions, LabellingSummary } from "../../analysis/labelling.ts";
import { DEFAULTS } from "../../common/defaults.ts";
import { InputError } from "../../common/errors.ts";
import type { Queued } from "../../store/review-queue.ts";
import { predict, signalFor, type Work } from "./predict.ts";
import { morePicks, queueOf } from "./queue.ts";
import { auditFor, type SamplingRequest } from "./sampling.ts";
import { standingOf, type Standing } from "./standing.ts";
import { termsOf } from "./state.ts";
import { summarise } from "./summary.ts";

export interface StepOptions extends Pick<AuditRequest, "check" | "goOn"> {
  out?: string;
  /** Where the most informative rows go, and how many. */
  toLabel?: string;
  count?: number;
  /** Keep rows picked for the review loop to train on: beside the check rows, or alone. */
  train?: "both" | "train";
  savePolicy?: string;
}

/** A labelling brought up to date, with nothing saved yet. */
export interface Step {
  standing: Standing;
  summary: LabellingSummary;
  queue: Queued[];
}

const MAX_PICKED_SHARE = 0.2;

export function checkStepOptions(
  { policy, labelling }: Pick<Work, "policy" | "labelling">,
  { toLabel, savePolicy }: StepOptions,
): void {
  const { run } = labelling.settings;
  if (toLabel && (policy || run))
    throw new InputError(
      `${policy ? "A policy" : "A stored run"} does not learn, so no rows are worth labelling for it. Leave out --to-label, or give ${policy ? "--no-policy" : "--no-run"}.`,
    );
  if (savePolicy && run)
    throw new InputError(
      "A policy holds a classifier, and here a stored run predicts. Leave out --save-policy, or give --no-run.",
    );
}

function rowsToPick(work: Work, { sample, picked }: Audit, { toLabel, count, train }: StepOptions): number {
  if (toLabel) return count ?? DEFAULTS.rowsToLabel;
  if (!train || work.policy) return 0;
  // In a small file, endless picks would take check rows as fast as they are labelled.
  const isTestOverdue =
    train === "both" && picked.length >= MAX_PICKED_SHARE * sample.order.length && isAwaitingChecks(work);
  return isTestOverdue ? 0 : batchSize(work.predictor?.classes.length ?? 0, work.predictor?.trainingLabels ?? 0);
}

const isAwaitingChecks = (work: Work) => work.predictor !== undefined && standingOf(work).awaitsTest;

/** Fits, makes any test that is due, and picks rows. It only reads: the caller saves all of it, or none. */
export async function stepOf(
  work: Work,
  request: StepOptions & SamplingRequest & Pick<AuditRequest, "skipped">,
): Promise<Step> {
  const { rows, seen } = work;
  const rolesIn = ({ sample, picked }: Audit) => new Roles(rows, sample, picked);
  const advanced = async (before: Audit<FrozenPredictions>, asked: AuditRequest) => {
    const signal = await signalFor(work, rolesIn(before));
    const predictor = await predict(work, signal);
    const audit = advanceAudit(before, {
      ...asked,
      ...predictor,
      rows,
      seen,
      terms: termsOf(work),
      now: new Date().toISOString(),
    });
    return { signal, predictor, audit };
  };

  let audit = await auditFor(work, request);
  const wanted = rowsToPick(work, audit, request);
  // A pick may take a check row and so put the test off, so a test that is due comes first.
  if (wanted > 0 && isChecked(rows, rolesIn(audit), request.skipped))
    ({ audit } = await advanced(audit, { skipped: request.skipped }));
  const picked = [...audit.picked, ...(await morePicks(work, audit, wanted))];
  const { signal, ...next } = await advanced({ ...audit, picked }, request);
  const standing = standingOf({ ...work, ...next });
  return { standing, summary: summarise(standing), queue: await queueOf(standing, signal) };
}
