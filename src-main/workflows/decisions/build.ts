import { yesNoQuestion } from "../../analysis/calibration/questions.ts";
import { digest } from "../../common/digest.ts";
import { checkOutputFolder, type DatasetFormat } from "../../formats/decisions/write.ts";
import type { Usage } from "../../scoring/scorer.ts";
import { addProvenance, findRun } from "../../store/runs.ts";
import { inputOf, keyOf } from "../dataset/selection.ts";
import type { SourceOptions } from "./build-plan.ts";
import { chooseScorer } from "../scorers/choose-scorer.ts";
import type { ScorerOptions } from "../scorers/chosen.ts";
import { chooseEncoder } from "../scorers/choose-encoder.ts";
import { runJob, type JobContext } from "../job.ts";
import { offload } from "../threads/offload.ts";
import type { RunCalibration } from "./run-calibration.ts";
import { ownOrderOnce, scoreRun } from "../scorers/score-run.ts";

export interface BuildParams extends SourceOptions, ScorerOptions {
  out: string;
  format: DatasetFormat;
  /** For each source: train, validation, test. */
  rows: number[];
  seed: number;
  distractors: "random" | "hard";
  encoder: string;
}

export interface BuildResult extends RunCalibration {
  runId: number;
  out: string;
  /** What this call had the teacher do. Scores found in the workspace are not in it. */
  usage: Usage;
}

/** Labelled texts in, a calibrated dataset out. Each step finds what an earlier attempt finished and goes on from there. */
export function build(params: BuildParams, context: JobContext): Promise<BuildResult> {
  const { out, format, rows, seed } = params;
  const identity = { ...params, out: undefined, format: undefined };
  return runJob({ kind: "build", params, identity }, context, async (workspace, monitor) => {
    const inWorkspace = { workspace: context.workspace };
    await checkOutputFolder(out, params.sources);
    const specs = await monitor.pin(
      () => offload("checkSources", { ...params, ...inWorkspace }, monitor),
      (found) => found.map(({ dataset }) => dataset.id),
    );
    const teacher = await chooseScorer(workspace, params, "letters", monitor);

    const encoder = params.distractors === "hard" ? await chooseEncoder(workspace, params.encoder, monitor) : undefined;

    const questions = specs.map(({ name, about, ...selection }) => [
      name,
      keyOf(selection),
      about.instruction,
      about.exclude,
      about.descriptions,
    ]);
    const key = digest(
      "decisions",
      teacher.identity,
      yesNoQuestion("{label}"),
      questions,
      rows,
      seed,
      ...(encoder ? [encoder.key] : []),
    );
    const name = specs.map((spec) => spec.name).join(", ");
    const provenance = {
      scorer: teacher.scorer,
      origins: params.sources,
      settings: { ...params, encoder: encoder?.name },
    };
    const run =
      findRun(workspace, key) ??
      (await offload(
        "planBuild",
        {
          ...inWorkspace,
          key,
          run: { kind: "decisions", name, provenance, inputs: specs.map(inputOf) },
          specs,
          rows,
          seed,
          encoder,
        },
        monitor,
      ));
    addProvenance(workspace, run.id, {
      sources: specs.map(({ name, about: { licence, credit } }) => ({ name, licence, credit })),
    });
    const unlicensed = specs.filter(({ about }) => !about.licence).map((spec) => spec.name);
    if (unlicensed.length > 0)
      monitor.note(
        `The card will say that no licence is stated for ${unlicensed.join(", ")}. State it with --licence and --credit, or --about.`,
      );

    const usage = await scoreRun(workspace, run, teacher, ownOrderOnce, monitor);
    const calibration = await offload("exportDecisions", { ...inWorkspace, id: run.id, out, format }, monitor);
    return { runId: run.id, out, usage, ...calibration };
  });
}
