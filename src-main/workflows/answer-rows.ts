import { binOf } from "../analysis/calibration/reliability.ts";
import { runRows } from "../store/run-rows.ts";
import { getRun } from "../store/runs.ts";
import { withWorkspace } from "../store/workspace.ts";
import { pooledAnswer } from "./order-export.ts";

/** Each part that is given narrows the rows. */
export interface AnswerFilter {
  gold?: number;
  answer?: number;
  inScope?: boolean;
  /** A tenth of confidence. */
  bin?: number;
}

export interface AnswerPage {
  total: number;
  pageSize: number;
  rows: { position: number; text: string; gold: string | null; answer: string; probability: number }[];
}

const PAGE_SIZE = 25;

export function answerRows(request: {
  workspace: string;
  id: number;
  filter: AnswerFilter;
  page: number;
}): Promise<AnswerPage> {
  const { id, filter, page } = request;
  return withWorkspace(request.workspace, (workspace) => {
    const found: AnswerPage = { total: 0, pageSize: PAGE_SIZE, rows: [] };
    for (const row of runRows(workspace, getRun(workspace, id).id)) {
      const { position, text, gold, options } = row;
      if (!row.scores[0] || (filter.gold ?? gold) !== gold || (filter.inScope ?? gold !== null) !== (gold !== null))
        continue;
      const { answer, probabilities } = pooledAnswer(row);
      const probability = probabilities[answer];
      if ((filter.answer ?? answer) !== answer || (filter.bin ?? binOf(probability)) !== binOf(probability)) continue;
      if (Math.floor(found.total++ / PAGE_SIZE) === page)
        found.rows.push({
          position,
          text,
          gold: gold === null ? null : options[gold],
          answer: options[answer],
          probability,
        });
    }
    return found;
  });
}
