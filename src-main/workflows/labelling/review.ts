import { batchSize } from "../../analysis/classifier/informative.ts";
import { NO_LABEL, Options } from "../../analysis/question/question.ts";
import { InputError } from "../../common/errors.ts";
import { quote } from "../../../src-shared/wording.ts";
import { textReader } from "../../store/dataset-rows.ts";
import { getDataset } from "../../store/datasets.ts";
import { getLabelling, readSummary, type Labelling } from "../../store/labellings.ts";
import { labelRecords, PURPOSES, standingLabels, type LabelRecord, type Purpose } from "../../store/labels.ts";
import { getQuestion } from "../../store/questions.ts";
import { addSeenRows, queuedRows, queuedSuggestions } from "../../store/review-queue.ts";
import type { Workspace } from "../../store/workspace.ts";
import { giveLabels } from "../question/give-labels.ts";

/** The purposes that each mode of the review loop takes turns between. */
const MODES = { both: ["train", "check"], train: ["train"], check: ["check"], review: ["review"] } as const;

export type Mode = keyof typeof MODES;

export interface AskedRow {
  purpose: Purpose;
  position: number;
  text: string;
  /** The likeliest labels. A row that is or may become a check row has none. */
  suggestions: [label: string, probability: number][];
}

export interface Turn {
  row: AskedRow | null;
  waiting: Record<Purpose, number>;
  /** The queue is running low, or a test is due: time to advance the labelling. */
  needsAdvance: boolean;
  /** The newest label from the review loop that still stands, which can be undone. */
  lastLabel: number | null;
  /** Of the label that was just given: its id, where it was news, and anything to tell about it. */
  savedAs?: number;
  notice?: string;
}

interface Review {
  labelling: Labelling;
  options: Options;
  records: LabelRecord[];
  labels: Int32Array;
}

function reviewOf(workspace: Workspace, id: number): Review {
  const labelling = getLabelling(workspace, id);
  const [options, records] = [
    new Options(getQuestion(workspace, labelling.questionId)),
    labelRecords(workspace, labelling),
  ];
  return {
    labelling,
    options,
    records,
    labels: standingLabels(records, getDataset(workspace, labelling.datasetId).rows, options),
  };
}

/** The loop's own labels, the newest first, without those that have since been changed or taken back. */
function* loopLabels({ records }: Review): Generator<LabelRecord & { row: number }> {
  const touched = new Set<number>();
  for (const record of records.toReversed()) {
    const { rows, source, chosen, options } = record;
    if (rows && source === null && chosen !== "own" && options[0] !== NO_LABEL && !touched.has(rows[0]))
      yield { ...record, row: rows[0] };
    for (const row of rows ?? []) touched.add(row);
  }
}

function askedRow(workspace: Workspace, { labelling, options }: Review, purpose: Purpose, position: number): AskedRow {
  const merged = new Map<string, number>();
  for (const [option, probability] of purpose === "check" ? [] : queuedSuggestions(workspace, labelling.id, position)) {
    const { name } = options.get(option);
    merged.set(name, (merged.get(name) ?? 0) + probability);
  }
  if (purpose === "review" && merged.size > 0) addSeenRows(workspace, labelling.id, [position]);
  return { purpose, position, text: textReader(workspace, labelling.datasetId)(position), suggestions: [...merged] };
}

/** A few small queries, so that the next text never waits for a fit. */
export function nextTurn(workspace: Workspace, id: number, mode: Mode): Turn {
  const [review, { summary }] = [reviewOf(workspace, id), readSummary(workspace, id)];
  const { policy, run } = review.labelling.settings;
  const open = Map.groupBy(
    queuedRows(workspace, id).filter(({ position }) => review.labels[position] === NO_LABEL),
    ({ purpose }) => purpose,
  );
  const [last] = loopLabels(review).take(1).toArray() as (LabelRecord | undefined)[];
  const purposes: readonly Purpose[] = MODES[mode];
  const offered = purposes.flatMap((purpose) => open.get(purpose)?.[0] ?? []);
  // Rows that were picked for training and never answered are among the rest too.
  const leftOver = mode === "review" ? open.get("train")?.at(0) : undefined;
  const row = offered.find(({ purpose }) => purpose !== last?.chosen) ?? offered.at(0) ?? leftOver;
  const waiting = Object.fromEntries(
    PURPOSES.map((purpose) => [purpose, open.get(purpose)?.length ?? 0]),
  ) as Turn["waiting"];
  const runsLow = {
    train:
      !policy && !run && waiting.train <= batchSize(summary?.classes.length ?? 0, summary?.trainingLabels ?? 0) / 3,
    check: waiting.check === 0 && Boolean(summary?.nextLook),
    review: waiting.review === 0,
  };
  return {
    row: row ? askedRow(workspace, review, row.purpose, row.position) : null,
    waiting,
    needsAdvance: purposes.some((purpose) => runsLow[purpose]),
    lastLabel: last?.id ?? null,
  };
}

export interface Answer {
  position: number;
  label: string;
  purpose: Purpose;
  author?: string;
  /** The person chose to add it to a closed list of options. */
  isNewClass?: boolean;
}

/** Saves a label beside any that the row has been given meanwhile, as in another window. */
export function answer(
  workspace: Workspace,
  id: number,
  mode: Mode,
  { position, label, purpose, author, isNewClass }: Answer,
): Turn {
  const { labelling, options, labels } = reviewOf(workspace, id);
  if (position >= labels.length) throw new InputError(`Labelling ${id} has no row ${position + 1}.`);
  const [earlier, given] = [labels[position], options.find(label)];
  // Being unsure takes nothing from another's label.
  const isNews = given !== earlier && !(earlier > 0 && given !== undefined && given < 0);
  const savedAs = isNews
    ? giveLabels(workspace, labelling, [[position, label]], {
        chosen: purpose,
        isCorrection: false,
        author,
        isNewClass,
      })
    : undefined;
  const notice =
    earlier > 0 && given !== earlier
      ? `That row had been labelled ${quote(options.nameOf(earlier))} elsewhere. ${isNews ? 'Both labels are kept, and listed under "Labels that disagree".' : "That label stands."}`
      : undefined;
  return { ...nextTurn(workspace, id, mode), savedAs, notice };
}

/** Takes one of the loop's labels back, and offers its row again. Asking twice takes back one. */
export function undo(workspace: Workspace, id: number, mode: Mode, labelId: number): Turn {
  const review = reviewOf(workspace, id);
  const last = loopLabels(review).find((record) => record.id === labelId);
  if (!last)
    return {
      ...nextTurn(workspace, id, mode),
      notice: "That label has been changed elsewhere since, so nothing was undone.",
    };
  const { labelling, records, labels, options } = review;
  const before = standingLabels(
    records.filter((record) => record.id < last.id),
    labels.length,
    options,
  )[last.row];
  giveLabels(workspace, labelling, [[last.row, options.nameOf(before)]], { chosen: "own", isCorrection: true });
  const turn = nextTurn(workspace, id, mode);
  return before === NO_LABEL ? { ...turn, row: askedRow(workspace, review, last.chosen as Purpose, last.row) } : turn;
}
