import type { Audit, Terms } from "../../analysis/audit/audit.ts";
import { LabelledRows } from "../../analysis/audit/labelled-rows.ts";
import { Copies, copyKey } from "../../analysis/copies.ts";
import type { FrozenPredictions, PredictorState } from "../../analysis/labelling.ts";
import type { Policy } from "../../analysis/policy/policy.ts";
import { Options, type Question } from "../../analysis/question/question.ts";
import { datasetTexts, textReader } from "../../store/dataset-rows.ts";
import { datasetAbout, getDataset } from "../../store/datasets.ts";
import { getLabelling, readPart, type Labelling, type Layout } from "../../store/labellings.ts";
import {
  eachLabel,
  labelledDatasets,
  labelRecords,
  standingLabels,
  type LabelRecord,
  type Subject,
} from "../../store/labels.ts";
import { getQuestion } from "../../store/questions.ts";
import { seenRows } from "../../store/review-queue.ts";
import type { Workspace } from "../../store/workspace.ts";

/** A text that another dataset has labelled for the same question. */
export interface Borrowed {
  datasetId: number;
  row: number;
  text: string;
  labels: number[];
}

/** A labelling as the workspace has it at one moment. */
export interface LabellingState {
  labelling: Labelling;
  question: Question;
  options: Options;
  texts: string[];
  records: LabelRecord[];
  rows: LabelledRows;
  borrowed: Borrowed[];
  layout: Layout;
  /** Both are absent until its first step. */
  audit: Audit<FrozenPredictions> | undefined;
  predictor: PredictorState | undefined;
  policy: Policy | undefined;
  seen: number[];
  lastSplit: number;
  addedFrom: number | undefined;
}

let latest: { key: string; texts: string[]; copies: Copies } | undefined;

/** The last dataset's stay on its thread. Its key changes whenever its rows do. */
export function textsOf(workspace: Workspace, datasetId: number): { texts: string[]; copies: Copies } {
  const { key } = getDataset(workspace, datasetId);
  if (latest?.key !== key) {
    latest = undefined;
    const texts = datasetTexts(workspace, datasetId);
    latest = { key, texts, copies: new Copies(texts) };
  }
  return latest;
}

/** Where two datasets have labelled one text, the later dataset counts. */
function borrowedBy(workspace: Workspace, { datasetId: own, questionId }: Subject, options: Options): Borrowed[] {
  const byText = new Map<string, Borrowed>();
  for (const datasetId of labelledDatasets(workspace, questionId).filter((id) => id !== own)) {
    const records = labelRecords(workspace, { datasetId, questionId });
    const textOf = textReader(workspace, datasetId);
    standingLabels(records, getDataset(workspace, datasetId).rows, options).forEach((label, row) => {
      const text = label > 0 ? textOf(row) : "";
      const known = byText.get(copyKey(text));
      if (known?.datasetId !== datasetId) byText.set(copyKey(text), { datasetId, row, text, labels: [label] });
      else if (!known.labels.includes(label)) known.labels.push(label);
    });
  }
  byText.delete("");
  return [...byText.keys()].sort().map((key) => byText.get(key) as Borrowed);
}

/** Under a closed list every row had to get one of the classes, so any row that a new one has is taken from them. */
function lastSplitIn(records: LabelRecord[], rows: number, question: Question): number {
  const options = new Options(question);
  const [now, before] = [new Int32Array(rows), new Int32Array(rows)];
  eachLabel(records, (row, stored) => {
    const label = options.current(stored);
    if (label !== now[row]) [before[row], now[row]] = [now[row], label];
  });
  return now.reduce(
    (last, label, row) =>
      (question.isClosed || before[row] > 0) && label !== options.none ? Math.max(last, label) : last,
    0,
  );
}

/** Call it inside a transaction, so that its parts agree. */
export function readState(workspace: Workspace, id: number): LabellingState {
  const labelling = getLabelling(workspace, id);
  const question = getQuestion(workspace, labelling.questionId);
  const [options, records] = [new Options(question), labelRecords(workspace, labelling)];
  const { texts, copies } = textsOf(workspace, labelling.datasetId);
  const [borrowed, layout] = [borrowedBy(workspace, labelling, options), readPart(workspace, id, "layouts") as Layout];
  const present = new Uint8Array(texts.length);
  for (const row of layout.rows) present[row] = 1;
  const rows = new LabelledRows({
    copies,
    labels: standingLabels(records, texts.length, options),
    present,
    borrowed: new Map(
      borrowed.flatMap(({ text, labels }) => {
        const group = copies.find(text);
        return group === undefined ? [] : [[group, labels]];
      }),
    ),
    current: (label) => options.current(label),
  });
  return {
    labelling,
    question,
    options,
    texts,
    records,
    rows,
    borrowed,
    layout,
    audit: readPart(workspace, id, "audits"),
    predictor: readPart(workspace, id, "predictors"),
    policy: readPart(workspace, id, "used_policies"),
    seen: seenRows(workspace, id),
    addedFrom: datasetAbout(workspace, labelling.datasetId).addedFrom,
    lastSplit: lastSplitIn(records, texts.length, question),
  };
}

export function termsOf({ labelling, question, lastSplit }: LabellingState): Terms {
  const { target, delta, encoder, policy, teacher, run } = labelling.settings;
  return {
    target,
    delta,
    signal: JSON.stringify([encoder, policy, teacher?.scorer, run?.key]),
    meaning: question.meaning,
    options: question.options.length,
    lastSplit,
    merges: question.options.flatMap(({ id, mergedInto }) =>
      mergedInto ? [[id, mergedInto] as [number, number]] : [],
    ),
  };
}
