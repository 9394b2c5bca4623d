import { basename } from "node:path";
import { GroupCalibration, calibratorFinder, type GroupReport } from "../../analysis/calibration/groups.ts";
import type { Decision } from "../../analysis/calibration/decision.ts";
import { halvesOf } from "../../analysis/worth/draws.ts";
import { DEFAULTS } from "../../common/defaults.ts";
import { InputError } from "../../common/errors.ts";
import type { Reporter } from "../../common/progress.ts";
import { bySplit, type Split } from "../../common/splits.ts";
import { datasetCard, type CardMethod, type SplitCounts } from "../../formats/decisions/card.ts";
import { calibratedFields, datasetFields } from "../../formats/decisions/fields.ts";
import { writeDataset, type DatasetFormat } from "../../formats/decisions/write.ts";
import { letterMass } from "../../scoring/letters.ts";
import { runRows, type ScoredRow } from "../../store/run-rows.ts";
import { getRun, isReadByLetters, type Run } from "../../store/runs.ts";
import { summariseScores } from "../../store/scores.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";
import { meanScores } from "../runs/pooled.ts";

export interface RunCalibration {
  model: string | null;
  backends: string[];
  splits: Record<Split, SplitCounts>;
  groups: GroupReport[];
}

interface ScoredDecision extends Decision {
  row: ScoredRow;
  split: Split;
  keptLength: number | null;
  dropped: boolean;
}

/** An imported dataset has had its own drop, and its scores need not be log-probabilities. */
export function isDropped(run: Run, logprobs: number[]): boolean {
  return run.kind === "decisions" && isReadByLetters(run) && letterMass(logprobs) < DEFAULTS.minLetterMass;
}

/** Orders are pooled. A run with no splits of its own is fitted on a random half of its rows, and reported on the other. */
function* decisionsOf(workspace: Workspace, run: Run): Generator<ScoredDecision> {
  const validation = new Set(run.kind === "orders" ? halvesOf(run.rows, seedOf(run))[0] : []);
  for (const row of runRows(workspace, run.id)) {
    const { source, type, options, gold, shown, scores, position } = row;
    const given = scores.filter((score) => score !== undefined);
    if (given.length === 0) continue;
    const logprobs = given.length === 1 ? given[0].logprobs : meanScores(row);
    const split = row.split ?? (validation.has(position) ? "validation" : "test");
    const { keptLength } = given[0];
    if (gold !== null)
      yield { source, type, options, gold, shown, split, row, logprobs, keptLength, dropped: isDropped(run, logprobs) };
  }
}

function seedOf({ provenance }: Run): number {
  return (provenance.settings.seed as number | undefined) ?? DEFAULTS.seed;
}

export function calibrationOf(workspace: Workspace, run: Run, reporter: Reporter): RunCalibration {
  const calibration = new GroupCalibration();
  const splits = bySplit(() => ({ rows: 0, dropped: 0, cut: 0 }));
  for (const decision of decisionsOf(workspace, run)) {
    const counts = splits[decision.split];
    reporter.progress({ stage: "Calibrating", done: decision.row.position, total: run.rows, unit: "rows" });
    counts[decision.dropped ? "dropped" : "rows"]++;
    if (decision.dropped) continue;
    if (decision.keptLength !== null) counts.cut++;
    calibration.add(decision.split, decision);
  }
  const { scorer } = run.provenance;
  const { backends } = summariseScores(workspace, run.id);
  return {
    model: scorer ? `${scorer.model} ${scorer.quant}` : null,
    backends,
    splits,
    groups: calibration.report(seedOf(run)),
  };
}

/** Calibrates whatever the run has scored so far. */
export function calibrateRun(
  { workspace: path, id }: { workspace: string; id: number },
  reporter: Reporter,
): Promise<RunCalibration> {
  return withWorkspace(path, (workspace) => {
    const run = getRun(workspace, id);
    const calibration = calibrationOf(workspace, run, reporter);
    if (run.kind === "orders" && run.finishedAt && calibration.groups.length === 0)
      throw new InputError(`Run ${id} has no row with a right answer to calibrate on. Score a table that has labels.`);
    return calibration;
  });
}

function methodOf(run: Run, { model, backends }: RunCalibration): CardMethod | undefined {
  const { prompt, sources = [] } = run.provenance;
  if (!model || !prompt) return undefined;
  return {
    teacher: model,
    backends,
    seed: seedOf(run),
    distractorEncoder: run.provenance.settings.encoder as string | undefined,
    minLetterMass: DEFAULTS.minLetterMass,
    prompt: prompt.template,
    sources,
  };
}

interface ExportRequest {
  workspace: string;
  id: number;
  out: string;
  format: DatasetFormat;
}

export function exportDecisions(
  { workspace: path, id, out, format }: ExportRequest,
  reporter: Reporter,
): Promise<RunCalibration> {
  return withWorkspace(path, async (workspace) => {
    const run = getRun(workspace, id);
    if (!run.finishedAt) throw new InputError(`Run ${id} is not finished. Start its build again to resume it.`);
    const calibration = calibrationOf(workspace, run, reporter);
    const { groups, splits } = calibration;
    if (groups.length === 0) {
      throw new InputError(
        `Every row was dropped: the teacher put under ${DEFAULTS.minLetterMass} of its probability on the answer letters. Try another --prefill, or an instruction-tuned model.`,
      );
    }
    const described = runRows(workspace, id).some(({ descriptions }) => descriptions !== undefined);
    const fields = datasetFields(described);
    const calibratorOf = calibratorFinder(groups);
    const toFields = (decision: ScoredDecision) => {
      const { source, type, options, gold, logprobs, shown, keptLength, row } = decision;
      return {
        source,
        type,
        instructions: row.instruction,
        state: row.text.slice(0, keptLength ?? undefined),
        options,
        ...(described && { option_descriptions: row.descriptions ?? options.map(() => "") }),
        gold: options[gold],
        gold_index: gold,
        teacher_option_logprobs: logprobs,
        ...calibratedFields(decision, calibratorOf(decision)),
        teacher_letter_mass: letterMass(logprobs),
        display_perm: shown ?? [],
      };
    };
    await writeDataset(out, {
      format,
      fields,
      rows: (split) =>
        decisionsOf(workspace, run)
          .filter((decision) => decision.split === split && !decision.dropped)
          .map(toFields),
      card: datasetCard({ title: basename(out), format, fields, splits, groups, method: methodOf(run, calibration) }),
    });
    return calibration;
  });
}
