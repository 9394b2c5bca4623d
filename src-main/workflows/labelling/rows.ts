import type { RowDecision } from "../../analysis/audit/decisions.ts";
import { NO_LABEL, UNSURE } from "../../analysis/question/question.ts";
import { addSeenRows } from "../../store/review-queue.ts";
import { atOneMoment, withWorkspace } from "../../store/workspace.ts";
import { pageOf, pageRange, type Page } from "../page.ts";
import { standingOf } from "./standing.ts";
import { readState } from "./state.ts";

export interface LabellingRow {
  position: number;
  text: string;
  decision: RowDecision;
  /** A person's, for the row or a copy of it; "?" where they were unsure. */
  label: string | null;
  guess: string | null;
  confidence: number | null;
}

export interface RowsRequest {
  workspace: string;
  id: number;
  decision?: RowDecision;
  /** Labelled or guessed as this class, or "?". */
  label?: string;
  /** From 0. */
  position?: number;
  search?: string;
  page: number;
}

/**
 * A labelling's rows as they stand. While a test is awaited, any row of the pool may yet become a check row, so its guess
 * is held back. A guess that is shown later is noted, and that row is never sampled.
 */
export function labellingRows(request: RowsRequest): Promise<Page<LabellingRow> & { areGuessesHeld: boolean }> {
  const { id, decision, label, position, page } = request;
  const search = request.search?.trim().toLowerCase();
  return withWorkspace(request.workspace, (workspace) => {
    const standing = standingOf(atOneMoment(workspace, () => readState(workspace, id)));
    const { layout, rows, texts, options, roles, awaitsTest, outcomeOf } = standing;
    const open = new Set(roles.open);
    const viewOf = (row: number): LabellingRow => {
      const { decision, predicted, confidence } = outcomeOf(row);
      const isGuess =
        decision !== "given" && predicted !== NO_LABEL && !(awaitsTest && decision === "review" && open.has(row));
      return {
        position: row,
        text: texts[row],
        decision,
        label: options.nameOf(decision === "given" ? predicted : rows.labels[row] === UNSURE ? UNSURE : NO_LABEL),
        guess: isGuess ? options.nameOf(predicted) : null,
        confidence: isGuess ? confidence : null,
      };
    };
    const found = layout.rows.filter((row) => {
      if (row !== (position ?? row) || (search && !texts[row].toLowerCase().includes(search))) return false;
      const view = viewOf(row);
      return (
        view.decision === (decision ?? view.decision) &&
        (label === undefined || [view.label, view.guess].includes(label))
      );
    });
    const shown = found.slice(...pageRange(page)).map(viewOf);
    const seen = shown.filter((view) => view.guess !== null && open.has(view.position));
    if (seen.length > 0)
      addSeenRows(
        workspace,
        id,
        seen.map((view) => view.position),
      );
    return { ...pageOf(shown, found.length), areGuessesHeld: awaitsTest };
  });
}
