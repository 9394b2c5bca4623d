import { NO_LABEL, UNSURE } from "../question/question.ts";
import type { Predictions } from "./certificate.ts";
import type { LabelledRows } from "./labelled-rows.ts";
import type { Roles } from "./roles.ts";

export const DECISIONS = ["given", "accept", "review", "check"] as const;

export type RowDecision = (typeof DECISIONS)[number];

/** A row's decision, with a person's label or else the guess. A check row shows neither. */
export interface Outcome {
  decision: RowDecision;
  predicted: number;
  confidence: number | null;
}

/** Gives each row's outcome. `predictions` are those that the accepted rows were tested with. */
export function decider(
  rows: LabelledRows,
  roles: Roles,
  { picks, confidence }: Predictions,
  accepted: number[],
): (row: number) => Outcome {
  const isAccepted = new Set(accepted);
  const byAPerson = (row: number) => {
    if (rows.labels[row] !== NO_LABEL || rows.isAnswered(row))
      return rows.labels[row] > NO_LABEL ? rows.labels[row] : rows.agreedLabel(row);
    // Another dataset's label is no check label, and does not take a row out of its promise.
    const borrowed = roles.isCheck(row) || isAccepted.has(row) ? [] : rows.borrowed.get(rows.copies.groupOf[row]);
    return borrowed?.length === 1 ? borrowed[0] : NO_LABEL;
  };
  return (row) => {
    const known = byAPerson(row);
    if (known !== NO_LABEL)
      return { decision: isAccepted.has(row) ? "accept" : "given", predicted: known, confidence: 1 };
    // An unsure check row stays blind, since a later test may count the label that it gets.
    if (roles.isCheck(row) || (roles.isSampled(row) && rows.labels[row] === UNSURE))
      return { decision: "check", predicted: NO_LABEL, confidence: null };
    const predicted = rows.current(picks[row] ?? NO_LABEL);
    return {
      decision: isAccepted.has(row) ? "accept" : "review",
      predicted,
      confidence: predicted === NO_LABEL ? null : confidence[row],
    };
  };
}
