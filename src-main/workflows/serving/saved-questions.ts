import type { Calibrator } from "../../analysis/calibration/calibrator.ts";
import { labelKey } from "../../analysis/labels.ts";
import { SILENT } from "../../common/progress.ts";
import type { Example } from "../../scoring/scorer.ts";
import { runRows, type RunRow } from "../../store/run-rows.ts";
import { listRuns, type PromptRecord, type Run } from "../../store/runs.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";
import { calibrationOf } from "../decisions/run-calibration.ts";

/** A question that a stored run asked, with its examples or its calibration. */
export interface AskedBefore extends Pick<RunRow, "source" | "type" | "instruction" | "options" | "wordings"> {
  runId: number;
  /** By the key of each option that any row had. */
  descriptions: Map<string, string>;
  /** Where rows had different options: the most that one had. */
  mostOptions?: number;
  examples?: Example[];
  /** Only where the served model made the run. It holds under this prompt alone. */
  calibration?: { calibrator: Calibrator; prompt: PromptRecord };
}

function questionsOf(workspace: Workspace, run: Run, sha256: string): AskedBefore[] {
  const { scorer, prompt, examples } = run.provenance;
  const mayCalibrate = scorer?.sha256 === sha256 && prompt && run.finishedAt && run.kind !== "orders";
  if (!mayCalibrate && !examples) return [];
  const questions = new Map<string, AskedBefore>();
  for (const row of runRows(workspace, run.id).take(mayCalibrate ? Infinity : 1)) {
    const { source, type, instruction, options, wordings, shown } = row;
    // A shortlist is another question for every text.
    if (shown && shown.length < options.length) return [];
    const key = JSON.stringify([source, type, instruction]);
    const question: AskedBefore = questions.get(key) ?? {
      runId: run.id,
      source,
      type,
      instruction,
      options,
      wordings,
      examples,
      descriptions: new Map(),
    };
    questions.set(key, question);
    if (run.kind === "decisions") question.mostOptions = Math.max(question.mostOptions ?? 0, options.length);
    options.forEach((option, index) => question.descriptions.set(labelKey(option), row.descriptions?.[index] ?? ""));
  }
  const groups = (mayCalibrate ? calibrationOf(workspace, run, SILENT).groups : []).filter(({ fit }) => fit !== "none");
  return [...questions.values()].flatMap((question) => {
    const group = groups.find(({ source, type }) => source === question.source && type === question.type);
    if (!group || !prompt) return examples ? question : [];
    return { ...question, calibration: { calibrator: { temperature: group.temperature, shift: group.shift }, prompt } };
  });
}

/** Calibrated ones first, and the newest of them. */
export function savedQuestions({
  workspace: path,
  sha256,
}: {
  workspace: string;
  sha256: string;
}): Promise<AskedBefore[]> {
  return withWorkspace(path, (workspace) =>
    listRuns(workspace)
      .flatMap((run) => questionsOf(workspace, run, sha256))
      .sort((first, second) => Number(!first.calibration) - Number(!second.calibration)),
  );
}
