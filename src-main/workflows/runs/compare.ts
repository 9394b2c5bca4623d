import { measuresOf, pairedMeasures } from "../../analysis/calibration/compare.ts";
import { ScoreTable } from "../../analysis/calibration/decision.ts";
import { outcomesOf, type Outcomes } from "../../analysis/calibration/outcomes.ts";
import { UNCALIBRATED } from "../../analysis/calibration/calibrator.ts";
import { labelKey } from "../../analysis/labels.ts";
import { digest } from "../../common/digest.ts";
import { InputError } from "../../common/errors.ts";
import { startOf } from "../../../src-shared/wording.ts";
import { comparisonReport, type RunComparison } from "../../formats/comparison.ts";
import type { Report } from "../../formats/report.ts";
import { readRunRows, runRows } from "../../store/run-rows.ts";
import { getRun } from "../../store/runs.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";
import { pageOf, pageRange } from "../page.ts";
import { meanScores, pooledAnswer } from "./pooled.ts";

interface Scored {
  position: number;
  gold: number;
  logprobs: number[];
}

/** By text, options and answer, but not by wording: that is what may differ. A yes/no question's wording holds its label. */
function scoredQuestions(workspace: Workspace, id: number): Map<string, Scored> {
  const [scored, copies] = [new Map<string, Scored>(), new Map<string, number>()];
  let answers: string | undefined;
  for (const row of runRows(workspace, getRun(workspace, id).id)) {
    const { position, text, options, gold, type, wordings, instruction } = row;
    if (gold === null || !row.scores.some(Boolean)) continue;
    // Imported scores may have no text. They are the same questions only if all the right answers agree.
    const subject = text || [
      (answers ??= digest(
        runRows(workspace, id)
          .map(({ gold }) => gold)
          .toArray(),
      )),
      position,
    ];
    const key = digest(
      subject,
      options.map(labelKey).sort(),
      labelKey(options[gold]),
      type === "noul" && (wordings ?? instruction),
    ).slice(0, 20);
    copies.set(key, (copies.get(key) ?? 0) + 1);
    scored.set(`${key} ${copies.get(key)}`, { position, gold, logprobs: meanScores(row) });
  }
  return scored;
}

function commonRows(workspace: Workspace, ids: number[]): { positions: number[]; outcomes: Outcomes }[] {
  const runs = ids.map((id) => scoredQuestions(workspace, id));
  const common = [...runs[0].keys()].filter((key) => runs.every((run) => run.has(key)));
  if (common.length === 0)
    throw new InputError(
      `Runs ${ids.join(", ")} have no labelled question in common. Choose runs of the same texts and options.`,
    );
  return runs.map((run) => {
    const [table, rows] = [new ScoreTable(), common.map((key) => run.get(key) as Scored)];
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
