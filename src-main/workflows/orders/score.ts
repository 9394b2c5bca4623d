import { basename, parse } from "node:path";
import { adaptiveSequence, isSettled } from "../../analysis/orders/adaptive.ts";
import { shownIn } from "../../analysis/orders/order.ts";
import { DEFAULTS } from "../../common/defaults.ts";
import { digest } from "../../common/digest.ts";
import { InputError } from "../../common/errors.ts";
import { splitNamed } from "../../common/splits.ts";
import type { Usage } from "../../scoring/scorer.ts";
import { questionNamed } from "../../store/questions.ts";
import { findRun, type OrderDesign } from "../../store/runs.ts";
import { chooseScorer } from "../scorers/choose-scorer.ts";
import type { ScorerOptions } from "../scorers/chosen.ts";
import { runJob, type JobContext } from "../job.ts";
import { offload } from "../threads/offload.ts";
import { type OrderExport } from "./export.ts";
import { summedScores } from "../runs/pooled.ts";
import type { QuestionSource } from "./score-plan.ts";
import { scoreRun, type Schedule } from "../scorers/score-run.ts";

export type ScoreParams = QuestionSource & ScorerOptions & { question?: string };

export interface ScoreResult extends OrderExport {
  runId: number;
  usage: Usage;
}

/** "test" alone would not say what it is the test of. */
function nameOf(file: string): string {
  const { dir, name } = parse(file);
  return splitNamed(name) ? `${basename(dir)} ${name}` : name;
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
      const source = {
        ...params,
        asked: params.question === undefined ? undefined : questionNamed(workspace, params.question),
      };
      const { design, readout, examples, key: questions } = await offload("checkQuestions", source, monitor);
      const teacher = await chooseScorer(workspace, params, readout, monitor);
      if (examples && !teacher.readout)
        throw new InputError("A decision model takes no examples. Leave out --examples.");
      const key = digest("orders", teacher.identity, questions);
      const provenance = {
        scorer: teacher.scorer,
        design,
        examples,
        textFirstFrom: DEFAULTS.textFirstFrom,
        origins: [params.file, params.examples ?? []].flat(),
        settings: { ...params },
      };
      const planned = { kind: "orders", name: nameOf(params.file), provenance } as const;
      const run =
        findRun(workspace, key) ??
        (await offload("planScoring", { ...inWorkspace, key, run: planned, source }, monitor));
      const usage = await scoreRun(workspace, run, teacher, scheduleOf(design), monitor);
      return {
        runId: run.id,
        usage,
        ...(await offload("exportOrders", { ...inWorkspace, id: run.id, out: params.out }, monitor)),
      };
    },
  );
}
