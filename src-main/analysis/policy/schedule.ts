import { labelKey } from "../labels.ts";
import type { Look } from "./labelling.ts";
import type { Roles } from "./roles.ts";
import type { Sheet } from "./sheet.ts";

/** With more of a file's check rows left blank, the work is taken to be unfinished. */
const MAX_SKIPPED = 0.1;
/** After a failed look, the same check rows are tried again only on this many times the training labels. */
export const GROWTH_FOR_A_RETRY = 1.25;

export function checkLabels(sheet: Sheet, checks: number[]): Look["checks"] {
  return checks.map((text) => {
    const label = sheet.agreedLabel(text);
    return [text, label === undefined ? null : labelKey(label)];
  });
}

/** The looks under these settings whose check labels have not been changed since. */
export function standingLooks(looks: Look[], key: string, sheet: Sheet): Look[] {
  return looks.filter((look) => {
    if (look.key !== key) return false;
    const now = checkLabels(
      sheet,
      look.checks.map(([text]) => text),
    );
    return look.checks.every(([, label], row) => label === null || label === now[row][1]);
  });
}

/** Whether the planned check rows are in. Blanks count as skipped only in a file that asked for them. */
export function isChecked(sheet: Sheet, { checks, unanswered }: Roles, blanksAreSkipped: boolean): boolean {
  const wasAsked = (text: number) =>
    sheet.rowsOf[text].length === 0 ||
    (blanksAreSkipped && sheet.rowsOf[text].some((row) => sheet.rows[row].mark === "check"));
  return checks.length > 0 && unanswered.length <= MAX_SKIPPED * checks.length && unanswered.every(wasAsked);
}

/** Whether a look now would be one of the planned ones, and not the same question asked again. */
export function isNewLook(standing: Look[], sheet: Sheet, checks: number[], trainingLabels: number): boolean {
  const last = standing.at(-1);
  if (!last || checks.length > last.checks.length) return true;
  if (standing.some(({ frozen }) => frozen)) return false;
  const hasFilledBlanks = last.checks.some(([text, label]) => label === null && sheet.agreedLabel(text) !== undefined);
  return (
    (hasFilledBlanks && checks.every((text) => sheet.isAnswered(text))) ||
    trainingLabels >= Math.max(10, GROWTH_FOR_A_RETRY * last.trainingLabels)
  );
}
