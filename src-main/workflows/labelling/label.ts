import { randomUUID } from "node:crypto";
import type { LabellingSettings, LabellingSummary } from "../../analysis/labelling.ts";
import { weighTeacher } from "../../analysis/policy/cascade.ts";
import type { Monitor } from "../../common/progress.ts";
import { readDatasetAddress } from "../../../src-shared/dataset-address.ts";
import { labellingReport } from "../../formats/labelling/report.ts";
import type { Report } from "../../formats/report.ts";
import { getLabelling } from "../../store/labellings.ts";
import { readRunRows } from "../../store/run-rows.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";
import { runJob, type JobContext } from "../job.ts";
import { chooseEncoder } from "../scorers/choose-encoder.ts";
import { chooseScorer } from "../scorers/choose-scorer.ts";
import type { ScorerOptions } from "../scorers/chosen.ts";
import type { ChosenEncoder } from "../scorers/embed.ts";
import { ownOrderOnce, scoreRun } from "../scorers/score-run.ts";
import { offload } from "../threads/offload.ts";
import type { LabelRequest } from "./intake/inputs.ts";
import type { StepOptions } from "./step.ts";

export interface LabelParams extends LabelRequest, ScorerOptions, Omit<StepOptions, "train" | "goOn"> {
  teacherSeconds: number;
}

export interface LabelResult extends LabellingSummary, Pick<StepOptions, "out" | "toLabel"> {
  /** What this step did beside that, such as saving a policy. */
  notes: string[];
  report: Report;
}

const resultOf = (
  { summary, notes }: { summary: LabellingSummary; notes: string[] },
  { out, toLabel }: StepOptions,
) => ({
  ...summary,
  out,
  toLabel,
  notes,
  report: labellingReport(summary),
});

/** Asks the teacher until its time is up, or until the labelled rows show that it does not help. */
async function consult(
  workspace: Workspace,
  chosenEncoder: ChosenEncoder | undefined,
  params: LabelParams,
  monitor: Monitor,
): Promise<LabellingSettings["teacher"]> {
  const chosen = await chooseScorer(workspace, params, "names", monitor);
  const [{ scorer, identity }, seconds] = [chosen, params.teacherSeconds];
  const request = {
    ...params,
    workspace: workspace.name,
    chosenEncoder,
    scorer,
    identity,
    seconds,
    takesExamples: chosen.readout !== undefined,
  };
  const plan = await offload("planConsultation", request, monitor);
  if (!plan) return undefined;
  const { run, trial } = plan;
  let helps: boolean | undefined;
  const isUseless = () => {
    const rows = helps === undefined ? readRunRows(workspace, run.id, 0, trial.length) : [];
    if (rows.length > 0 && rows.every(({ scores }) => scores[0]))
      helps =
        weighTeacher(
          rows.map(({ scores, gold }, row) => ({
            own: trial[row],
            teacher: scores[0]?.logprobs ?? [],
            gold: gold as number,
          })),
        ).teacher > 0;
    return helps === false;
  };
  const left = seconds - (run.provenance.usage?.seconds ?? 0);
  await scoreRun(workspace, run, chosen, ownOrderOnce, monitor, (usage) => usage.seconds >= left || isUseless());
  if (!run.finishedAt && !isUseless() && helps === undefined)
    monitor.note(
      `The teacher's ${seconds} s ran out before it had been tried on the training rows. Raise --teacher-seconds.`,
    );
  return { scorer: scorer.sha256, runId: run.id };
}

/** Fills a table's empty labels, and accepts those that its check rows vouch for. */
export function label(params: LabelParams, context: JobContext): Promise<LabelResult> {
  const identity = [params.file, params.question, params.label];
  return runJob({ kind: "label", params, identity }, context, async (workspace, monitor) => {
    const address = readDatasetAddress(params.file);
    await monitor.pin(
      () => Promise.resolve(null),
      () => (address ? [address.id] : []),
    );
    const request = { ...params, workspace: context.workspace, token: randomUUID(), isResumed: context.isResumed };
    const encoder = await offload("checkLabelling", request, monitor);
    const chosenEncoder = encoder === undefined ? undefined : await chooseEncoder(workspace, encoder, monitor);
    const teacher = params.model === undefined ? undefined : await consult(workspace, chosenEncoder, request, monitor);
    const result = resultOf(await offload("takeStep", { ...request, chosenEncoder, teacher }, monitor), params);
    result.notes.forEach(monitor.note);
    return result;
  });
}

/** The same step for a labelling that the workspace holds, with the labels that it has been given since. */
export async function advance(id: number, options: StepOptions, context: JobContext): Promise<LabelResult> {
  const chosenEncoder = await withWorkspace(context.workspace, (workspace) => {
    const { encoder, run } = getLabelling(workspace, id).settings;
    return run === undefined ? chooseEncoder(workspace, encoder, context) : undefined;
  });
  const result = resultOf(
    await offload("takeStep", { ...options, workspace: context.workspace, id, chosenEncoder }, context),
    options,
  );
  result.notes.forEach(context.note);
  return result;
}
