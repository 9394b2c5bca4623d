import { counted, percent, quote } from "../../../src-shared/wording.ts";
import { binomialUpperTail } from "../../numerics/binomial.ts";
import type { Collapse } from "./collapse.ts";
import type { FittedCalibrator } from "./calibrator.ts";

export interface Verdict {
  kind: "chance" | "label-collapse" | "letter-collapse" | "worse" | "unfitted" | "bound";
  message: string;
}

export interface Evidence {
  rows: number;
  right: number;
  chance: number;
  /** The calibrated log loss over the raw. */
  lossRatio: number;
  label: Collapse | undefined;
  letter: Collapse | undefined;
  /** Undefined where there were too few validation rows to fit. */
  fit: FittedCalibrator | undefined;
}

const SIGNIFICANCE = 0.01;
const FEW_ROWS = 30;
/** A lead over chance that more rows could well confirm. */
const PROMISING_LEAD = 0.1;
const NOTICEABLY_WORSE = 1.05;

function chanceMessage({ rows, right, chance }: Evidence): string {
  const figures = `${percent(right / rows)} right, where guessing gives ${percent(chance)}`;
  return rows < FEW_ROWS || right / rows > chance + PROMISING_LEAD
    ? `On only ${counted(rows, "test row")} the teacher cannot be told from chance (${figures}). Use more rows.`
    : `The teacher is at chance here (${figures}), so its soft labels carry no reliable signal. Try a larger model or option descriptions.`;
}

function collapseMessage(answer: string, { picked, offered }: Collapse): string {
  return `The raw answers collapse onto ${answer}: the teacher picks it in ${picked} of the ${offered} rows where it is offered and wrong.`;
}

/** What a reader should know before trusting a group's soft labels. */
export function verdictsOf(evidence: Evidence): Verdict[] {
  const { rows, right, chance, lossRatio, label, letter, fit } = evidence;
  const verdicts: Verdict[] = [];
  if (rows > 0 && binomialUpperTail(right, rows, chance) > SIGNIFICANCE) {
    verdicts.push({ kind: "chance", message: chanceMessage(evidence) });
  }
  if (label)
    verdicts.push({ kind: "label-collapse", message: collapseMessage(`the label ${quote(label.answer)}`, label) });
  if (letter)
    verdicts.push({ kind: "letter-collapse", message: collapseMessage(`the letter ${letter.answer}`, letter) });
  if (lossRatio > NOTICEABLY_WORSE) {
    verdicts.push({
      kind: "worse",
      message:
        "Calibration raised the log loss on the test rows, so the fit has not carried over. Use more validation rows.",
    });
  }
  if (!fit) {
    verdicts.push({
      kind: "unfitted",
      message: "There are too few validation rows to fit, so these probabilities are not calibrated.",
    });
  } else if (fit.atBound) {
    verdicts.push({
      kind: "bound",
      message:
        "The fit stopped at the edge of its range, as it does when the validation answers are all right or carry little signal.",
    });
  }
  return verdicts;
}
