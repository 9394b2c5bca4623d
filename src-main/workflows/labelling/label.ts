import { weighTeacher } from "../../analysis/policy/cascade.ts";
import type { LabellingSummary } from "../../analysis/policy/labelling.ts";
import type { Monitor } from "../../common/progress.ts";
import { labellingReport } from "../../formats/labelling/report.ts";
import type { Report } from "../../formats/report.ts";
import { getLabelling } from "../../store/labellings.ts";
import { readRunRows } from "../../store/run-rows.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";
import { chooseScorer } from "../scorers/choose-scorer.ts";
import type { ScorerOptions } from "../scorers/chosen.ts";
import { chooseEncoder } from "../scorers/choose-encoder.ts";
import { type ChosenEncoder } from "../scorers/embed.ts";
import { runJob, type JobContext } from "../job.ts";
import { offload } from "../threads/offload.ts";
import { ownOrderOnce, scoreRun } from "../scorers/score-run.ts";
import type { LabellingSource } from "./read.ts";
import type { SettleOptions } from "./settle.ts";

export interface LabelParams
  extends LabellingSource, ScorerOptions, Pick<SettleOptions, "check" | "count" | "savePolicy"> {
  instruction?: string;
  teacherSeconds: number;
}

export type LabelResult = LabellingSummary & { out?: string; toLabel?: string; report: Report };

const resultOf = (summary: LabellingSummary, { out, toLabel }: SettleOptions) => ({
  ...summary,
  out,
  toLabel,
  report: labellingReport(summary),
});

/** Asks the teacher until its time is up, or until the labelled rows show that it does not help. */
async function consult(
  workspace: Workspace,
  id: number,
  encoder: ChosenEncoder,
  params: LabelParams,
  monitor: Monitor,
): Promise<void> {
  const chosen = await chooseScorer(workspace, params, "names", monitor);
  const { instruction, teacherSeconds: seconds } = params;
  const { scorer, identity } = chosen;
  const request = {
    workspace: workspace.name,
    id,
    encoder,
    scorer,
    identity,
    instruction,
    seconds,
    takesExamples: chosen.readout !== undefined,
  };
  const plan = await offload("planConsultation", request, monitor);
  if (!plan) return;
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
}

/** Fills a table's empty labels, and accepts those that its check rows vouch for. */
export function label(params: LabelParams, context: JobContext): Promise<LabelResult> {
  return runJob({ kind: "label", params, identity: params.file }, context, async (workspace, monitor) => {
    const read = await offload("readForLabelling", { ...params, workspace: context.workspace }, monitor);
    const encoder = await chooseEncoder(workspace, read.encoder, monitor);
    if (params.model !== undefined) await consult(workspace, read.id, encoder, params, monitor);
    const request = { ...params, workspace: context.workspace, id: read.id, encoder, fromFile: true };
    return resultOf(await offload("settleLabelling", request, monitor), params);
  });
}

/** The same step for a labelling that the workspace holds, with the answers that the window has saved. */
export async function advance(id: number, options: SettleOptions, context: JobContext): Promise<LabelResult> {
  const encoder = await withWorkspace(context.workspace, (workspace) =>
    chooseEncoder(workspace, getLabelling(workspace, id).settings.encoder, context),
  );
  return resultOf(
    await offload("settleLabelling", { ...options, workspace: context.workspace, id, encoder }, context),
    options,
  );
}
