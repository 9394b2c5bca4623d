import type { Study } from "../../analysis/worth/study.ts";
import { InputError } from "../../common/errors.ts";
import type { Report } from "../../formats/report.ts";
import { checkNotInputs } from "../../formats/whole-files.ts";
import { studyReport } from "../../formats/worth/report.ts";
import { isServerAddress } from "../../models/model-name.ts";
import type { Readout } from "../../scoring/scorer.ts";
import { chooseScorer } from "../scorers/choose-scorer.ts";
import type { ScorerOptions } from "../scorers/chosen.ts";
import { chooseEncoder } from "../scorers/choose-encoder.ts";
import { runJob, type JobContext } from "../job.ts";
import { offload } from "../threads/offload.ts";
import { ownOrderOnce, scoreRun } from "../scorers/score-run.ts";
import type { StudySource } from "./rows.ts";

export interface WorthParams extends StudySource, Omit<ScorerOptions, "model" | "keyEnv"> {
  model: string[];
  /** One for all the addresses among the models, or one for each. */
  keyEnv: string[];
  scores: string[];
  readout: Readout;
  examplesPerClass: number;
  instruction?: string;
  encoder: string;
  labelsPerClass: number[];
  draws: number;
  target: number;
  report: string[];
}

function optionsByModel({ model: models, keyEnv, ...common }: WorthParams): ScorerOptions[] {
  const addresses = models.filter(isServerAddress);
  if (keyEnv.length > 1 && keyEnv.length !== addresses.length)
    throw new InputError(
      `--key-env is given ${keyEnv.length} times for ${addresses.length} addresses. Give it once, or once for each.`,
    );
  return models.map((model) => ({ ...common, model, keyEnv: keyEnv[addresses.indexOf(model)] ?? keyEnv.at(0) }));
}

/** How many labels is each model worth? Whatever can fail quickly is done before any model is asked. */
export function worth(params: WorthParams, context: JobContext): Promise<Study & { studyId: number; report: Report }> {
  return runJob(
    { kind: "worth", params, identity: { ...params, report: undefined } },
    context,
    async (workspace, monitor) => {
      checkNotInputs([params.writeSample ?? []].flat(), params.scores);
      const source = { ...params, workspace: context.workspace };
      const selected = await monitor.pin(
        () => offload("selectStudy", source, monitor),
        (found) => found.map(({ dataset }) => dataset.id),
      );
      const rows = await offload("prepareStudy", { ...source, selected }, monitor);
      const request = { workspace: context.workspace, rows, settings: params };
      const imported = await Array.fromAsync(params.scores, (file) =>
        offload("importAnswers", { ...request, file }, monitor),
      );
      const chosen = await Array.fromAsync(optionsByModel(params), (options) =>
        chooseScorer(workspace, options, params.readout, monitor),
      );
      const encoder = await chooseEncoder(workspace, params.encoder, monitor);
      const scored = await Array.fromAsync(chosen, async ({ use, ...model }) => {
        const planned = await offload("planAnswers", { ...request, ...model, encoder }, monitor);
        await scoreRun(workspace, planned.run, { use, ...model }, ownOrderOnce, monitor);
        return planned;
      });
      const study = await offload("analyseStudy", { ...request, encoder, runs: [...scored, ...imported] }, monitor);
      for (const out of params.report)
        await offload("exportStudy", { workspace: context.workspace, id: study.studyId, out }, monitor);
      return { ...study, report: studyReport(study) };
    },
  );
}
