import { batchSize } from "../../analysis/classifier/informative.ts";
import { labelKey } from "../../analysis/labels.ts";
import type { LabellingSummary } from "../../analysis/policy/labelling.ts";
import { UNSURE } from "../../analysis/policy/sheet.ts";
import { InputError } from "../../common/errors.ts";
import { quote } from "../../../src-shared/wording.ts";
import { labellingReport } from "../../formats/labelling/report.ts";
import type { Report } from "../../formats/report.ts";
import {
  addAnswer,
  lastAnswer,
  queuedSuggestions,
  queueHeads,
  textNumbered,
  type Purpose,
  type Queued,
} from "../../store/answers.ts";
import { getLabelling, removeLabelling } from "../../store/labellings.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";

/** The purposes that each mode of the review loop takes turns between. */
const MODES = { both: ["train", "check"], train: ["train"], check: ["check"], review: ["review"] } as const;

export type Mode = keyof typeof MODES;

export interface Turn {
  row: (Queued & { words: string }) | null;
  waiting: Record<Purpose, number>;
  /** The queue is running low, or a look is due: time to advance the labelling. */
  needsAdvance: boolean;
  canUndo: boolean;
}

export function showLabelling(
  workspace: Workspace,
  id: number,
): LabellingSummary & { origin: string; takesNewLabels: boolean; report: Report } {
  const { summary, origin, settings } = getLabelling(workspace, id);
  if (!summary) throw new InputError(`Labelling ${id} has no result yet. Run label on ${origin} again.`);
  return {
    ...summary,
    origin,
    takesNewLabels: !settings.options && !settings.policy,
    report: labellingReport(summary),
  };
}

/** A few small queries, so that the next text never waits for a fit. */
export function nextTurn(workspace: Workspace, id: number, mode: Mode): Turn {
  const { summary, settings } = getLabelling(workspace, id);
  const heads = queueHeads(workspace, id);
  const last = lastAnswer(workspace, id);
  const purposes: readonly Purpose[] = MODES[mode];
  const offered = heads.filter(({ purpose }) => purposes.includes(purpose));
  const row = offered.find(({ purpose }) => purpose !== last?.purpose) ?? offered.at(0);
  const count = (wanted: Purpose) => heads.find(({ purpose }) => purpose === wanted)?.waiting ?? 0;
  const waiting = { train: count("train"), check: count("check"), review: count("review") };
  const runsLow = {
    train:
      !settings.policy && waiting.train <= batchSize(summary?.classes.length ?? 0, summary?.trainingLabels ?? 0) / 3,
    check: waiting.check === 0 && Boolean(summary?.nextLook),
    review: waiting.review === 0,
  };
  return {
    row: row ? { ...row, words: textNumbered(workspace, id, row.text) as string } : null,
    waiting,
    needsAdvance: purposes.some((purpose) => runsLow[purpose]),
    canUndo: last !== undefined,
  };
}

export function answer(workspace: Workspace, id: number, text: number, label: string, purpose: Purpose): void {
  const { options, none } = getLabelling(workspace, id).settings;
  if (textNumbered(workspace, id, text) === undefined) throw new InputError(`Labelling ${id} has no text ${text}.`);
  if (options && ![...options, none ?? UNSURE, UNSURE].map(labelKey).includes(labelKey(label)))
    throw new InputError(`${quote(label)} is not one of the options.`);
  addAnswer(workspace, id, text, label, purpose);
}

/** Takes the last answer back, and offers its text again. */
export function undo(workspace: Workspace, id: number, mode: Mode): Turn {
  const last = lastAnswer(workspace, id);
  if (!last) return nextTurn(workspace, id, mode);
  const { text, purpose } = last;
  addAnswer(workspace, id, text, null, purpose);
  const suggestions = purpose === "check" ? [] : queuedSuggestions(workspace, id, text);
  return {
    ...nextTurn(workspace, id, mode),
    row: { text, purpose, suggestions, words: textNumbered(workspace, id, text) as string },
  };
}

export function deleteLabelling({ workspace: path, id }: { workspace: string; id: number }): Promise<{ name: string }> {
  return withWorkspace(path, (workspace) => {
    const { name } = getLabelling(workspace, id);
    removeLabelling(workspace, id);
    return { name };
  });
}
