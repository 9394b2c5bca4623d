import { adaptiveSequence, isSettled } from "../../analysis/orders/adaptive.ts";
import { shownIn } from "../../analysis/orders/order.ts";
import { DEFAULTS } from "../../common/defaults.ts";
import { digest } from "../../common/digest.ts";
import { InputError } from "../../common/errors.ts";
import type { Usage } from "../../scoring/scorer.ts";
import { findRun, type OrderDesign } from "../../store/runs.ts";
import { chooseScorer } from "../scorers/choose-scorer.ts";
import type { ScorerOptions } from "../scorers/chosen.ts";
import { inputOf } from "../dataset/selection.ts";
import { runJob, type JobContext } from "../job.ts";
import { offload } from "../threads/offload.ts";
import { type OrderExport } from "./export.ts";
import { summedScores } from "../runs/pooled.ts";
import type { QuestionSource } from "./score-plan.ts";
import { scoreRun, type Schedule } from "../scorers/score-run.ts";

export type ScoreParams = QuestionSource & ScorerOptions;

export interface ScoreResult extends OrderExport {
  runId: number;
  usage: Usage;
}

function scheduleOf({ orders, adaptive }: OrderDesign): Schedule {
  const showings = adaptiveSequence(orders).map((order) => ({ order, shown: shownIn(orders[order]) }));
  return (row) => {
    const left = showings.filter(({ order }) => !row.scores[order]);
    if (!adaptive) return left;
    return isSettled(summedScores(row), orders.length - left.length, orders.length) ? [] : left.slice(0, 1);
  };
}

/** Scores a table's rows under several option orders, stores them as a run, and writes one file for each order. */
export function score(params: ScoreParams, context: JobContext): Promise<ScoreResult> {
  return runJob(
    { kind: "score", params, identity: { ...params, out: undefined } },
    context,
    async (workspace, monitor) => {
      const inWorkspace = { workspace: context.workspace };
      const plan = await monitor.pin(
        () => offload("checkQuestions", { ...params, ...inWorkspace }, monitor),
        ({ selection }) => [selection.dataset.id],
      );
      const { selection, design, readout, examples } = plan;
      const teacher = await chooseScorer(workspace, params, readout, monitor);
      if (examples && !teacher.readout)
        throw new InputError("A decision model takes no examples. Leave out --examples.");
      const key = digest("orders", teacher.identity, plan.key);
      const provenance = {
        scorer: teacher.scorer,
        question: plan.question,
        design,
        examples,
        textFirstFrom: DEFAULTS.textFirstFrom,
        origins: [params.file, params.examples ?? []].flat(),
        settings: { ...params },
      };
      const planned = { kind: "orders" as const, name: plan.name, provenance, inputs: [inputOf(selection)] };
      const run =
        findRun(workspace, key) ?? (await offload("planScoring", { ...inWorkspace, key, run: planned, plan }, monitor));
      const usage = await scoreRun(workspace, run, teacher, scheduleOf(design), monitor);
      return {
        runId: run.id,
        usage,
        ...(await offload("exportOrders", { ...inWorkspace, id: run.id, out: params.out }, monitor)),
      };
    },
  );
}
