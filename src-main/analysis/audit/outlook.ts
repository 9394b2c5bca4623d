import type { Predictions } from "./certificate.ts";
import { forecastTest, prospectsOf, withMoreLabels, type Evidence, type Prospects } from "./forecast.ts";
import type { LabelledRows } from "./labelled-rows.ts";
import { NO_LABEL } from "../question/question.ts";
import type { Roles } from "./roles.ts";
import type { ThresholdGrid } from "./threshold-grid.ts";

/** The next planned test. */
export interface Outlook {
  checkRows: number;
  answered: number;
  /** Null while there are too few labels to tell. Shares are of the pool. */
  forecast: { chance: number; accepted: number; with100MoreChecks: number; with100MoreLabels: number } | null;
}

const CHECKS_TO_FORECAST_FROM = 100;

/** A skipped or unsure row counts as wrong, and so does one whose copies were given different labels. */
export function checkEvidence(rows: LabelledRows, { picks, confidence }: Predictions, checks: number[]): Evidence {
  return {
    confidence: checks.map((row) => confidence[row]),
    wrong: checks.map((row) => picks[row] === NO_LABEL || rows.agreedLabel(row) !== rows.current(picks[row])),
  };
}

/** From the check labels where there are enough, so it may forecast and size a sample, but never plan a test. */
export function prospectsNow(
  grid: ThresholdGrid,
  { rows, predictions, evidence }: { rows: LabelledRows; predictions: Predictions; evidence: Evidence | undefined },
  { checks }: Roles,
): Prospects | undefined {
  const answered = checks.filter((row) => rows.isAnswered(row));
  const areEnough = answered.length > 0 && answered.length >= Math.min(CHECKS_TO_FORECAST_FROM, checks.length);
  const known = areEnough ? checkEvidence(rows, predictions, answered) : evidence;
  return known && prospectsOf(grid, known);
}

/** `labels` are those that the predictor rests on, or undefined for one that does not learn. */
export function outlookOf(
  { checks, unanswered }: Roles,
  prospects: Prospects | undefined,
  target: number,
  delta: number,
  labels: number | undefined,
): Outlook {
  const counts = { checkRows: checks.length, answered: checks.length - unanswered.length };
  if (!prospects) return { ...counts, forecast: null };
  const at = (size: number, expected = prospects) =>
    forecastTest(expected, Math.min(size, prospects.grid.poolRows), target, delta);
  const { chance, accepted } = at(checks.length);
  return {
    ...counts,
    forecast: {
      chance,
      accepted,
      with100MoreChecks: at(checks.length + 100).accepted,
      with100MoreLabels: labels ? at(checks.length, withMoreLabels(prospects, labels, 100)).accepted : accepted,
    },
  };
}
