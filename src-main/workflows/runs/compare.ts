import { measuresOf, pairedMeasures } from "../../analysis/calibration/compare.ts";
import { ScoreTable } from "../../analysis/calibration/decision.ts";
import { outcomesOf, type Outcomes } from "../../analysis/calibration/outcomes.ts";
import { UNCALIBRATED } from "../../analysis/calibration/calibrator.ts";
import { startOf } from "../../../src-shared/wording.ts";
import { comparisonReport, type RunComparison } from "../../formats/comparison.ts";
import type { Report } from "../../formats/report.ts";
import { readRunRows } from "../../store/run-rows.ts";
import { getRun } from "../../store/runs.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";
import { pageOf, pageRange } from "../page.ts";
import { pooledAnswer } from "./pooled.ts";
import { sharedRows } from "./shared-rows.ts";

function commonRows(workspace: Workspace, ids: number[]): { positions: number[]; outcomes: Outcomes }[] {
  return sharedRows(workspace, ids).map((rows) => {
    const table = new ScoreTable();
    for (const row of rows) table.add(row);
    return { positions: rows.map(({ position }) => position), outcomes: outcomesOf(table, UNCALIBRATED) };
  });
}

export function compareRuns({
  workspace: path,
  ids,
}: {
  workspace: string;
  ids: number[];
}): Promise<RunComparison & { report: Report }> {
  return withWorkspace(path, (workspace) => {
    const common = commonRows(workspace, ids);
    const runs = ids.map((id, index) => {
      const { name, rows, provenance } = getRun(workspace, id);
      const { scorer, prompt, design, examples, usage } = provenance;
      const [{ instruction }] = readRunRows(workspace, id, 0, 1);
      const orders = design && design.orders.length > 1 && `${design.orders.length} orders`;
      return {
        id,
        name,
        scorer: scorer ? `${scorer.model.replace(/^.*\//, "")} ${scorer.quant}` : "imported",
        asked: [
          prompt && (prompt.readout ?? "letters"),
          examples && `${examples.length} examples`,
          orders,
          prompt && startOf(instruction, 60),
        ]
          .filter(Boolean)
          .join(", "),
        secondsPerRow: usage?.prompts ? (usage.seconds / usage.prompts) * Math.max(1, usage.prompts / rows) : null,
        ...measuresOf(common[index].outcomes),
      };
    });
    const pairs = ids
      .slice(1)
      .map((id, index) => ({ id, ...pairedMeasures(common[0].outcomes, common[index + 1].outcomes) }));
    const comparison = { rows: common[0].positions.length, runs, pairs };
    return { ...comparison, report: comparisonReport(comparison) };
  });
}

/** Whether each run is right. */
const PAIRINGS = { all: undefined, "only the first right": "1,0", "only the second right": "0,1", "both wrong": "0,0" };

export interface PairedPage {
  total: number;
  pageSize: number;
  rows: { position: number; text: string; gold: string; answers: [answer: string, probability: number][] }[];
}

export function pairedRows(request: {
  workspace: string;
  ids: number[];
  which: keyof typeof PAIRINGS;
  page: number;
}): Promise<PairedPage> {
  const { ids, which, page } = request;
  return withWorkspace(request.workspace, (workspace) => {
    const common = commonRows(workspace, ids);
    const wanted = PAIRINGS[which];
    const found = [...common[0].positions.keys()].filter(
      (row) => !wanted || common.map(({ outcomes }) => outcomes.correct[row]).join() === wanted,
    );
    const rows = found.slice(...pageRange(page)).map((row) => {
      const both = ids.flatMap((id, run) =>
        readRunRows(workspace, id, common[run].positions[row], common[run].positions[row] + 1),
      );
      const [{ position, text, options, wordings = options, gold }] = both;
      const answers = both.map((own): [string, number] => {
        const { answer, probabilities } = pooledAnswer(own);
        return [(own.wordings ?? own.options)[answer], probabilities[answer]];
      });
      return { position, text, gold: wordings[gold as number], answers };
    });
    return pageOf(rows, found.length);
  });
}
