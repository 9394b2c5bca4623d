import type { RowDecision } from "../../analysis/policy/sheet.ts";
import { readOutcomes, rowText } from "../../store/labellings.ts";
import { withWorkspace } from "../../store/workspace.ts";
import { pageAmong, type AnswerRow } from "../runs/answer-rows.ts";
import type { Page } from "../page.ts";

/** A labelling's rows, as its last step left them. */
export function labellingRows(request: {
  workspace: string;
  id: number;
  decision?: RowDecision;
  label?: string;
  page: number;
}): Promise<Page<AnswerRow>> {
  const { id, decision, label, page } = request;
  return withWorkspace(request.workspace, (workspace) => {
    const found = readOutcomes(workspace, id)
      .entries()
      .filter(([, [own, predicted]]) => own === (decision ?? own) && predicted === (label ?? predicted));
    return pageAmong(found, page, ([position, [own, predicted, probability]]) => ({
      position,
      text: rowText(workspace, id, position),
      ...(own === "given"
        ? { gold: predicted, answer: null, probability: null }
        : { gold: null, answer: predicted, probability }),
    }));
  });
}
