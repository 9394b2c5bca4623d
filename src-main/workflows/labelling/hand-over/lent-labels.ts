import { copyKey } from "../../../analysis/copies.ts";
import { NO_LABEL, Options, type Question } from "../../../analysis/question/question.ts";
import { digest } from "../../../common/digest.ts";
import { appendRows, datasetTexts, textReader } from "../../../store/dataset-rows.ts";
import { beginDataset, completeDataset, datasetsFrom, setListed } from "../../../store/datasets.ts";
import {
  addLabelColumn,
  addLabels,
  eachLabel,
  labelledDatasets,
  labelRecords,
  standingLabels,
} from "../../../store/labels.ts";
import type { Workspace } from "../../../store/workspace.ts";
import type { Borrowed, LabellingState } from "../state.ts";

// Of a question's other datasets, only the labelled texts travel. They are kept in one dataset that stands in for them all.

export type Place = [dataset: number, row: number];

/** The texts that this workspace's own datasets have ever had a label for, with where each stands. */
function ownTexts(workspace: Workspace, questionId: number, except: number | undefined): Map<string, Place> {
  const places = new Map<string, Place>();
  for (const datasetId of labelledDatasets(workspace, questionId).filter((id) => id !== except)) {
    const textOf = textReader(workspace, datasetId);
    eachLabel(labelRecords(workspace, { datasetId, questionId }), (row) =>
      places.set(copyKey(textOf(row)), [datasetId, row]),
    );
  }
  return places;
}

type Lent = Pick<Borrowed, "text" | "labels">;

/** What a labelling borrows, and the texts whose labels have been taken back, so that the other side hears of that too. */
export function lentBy(workspace: Workspace, { labelling, borrowed }: LabellingState): Lent[] {
  const emptied = ownTexts(workspace, labelling.questionId, labelling.datasetId);
  for (const { text } of borrowed) emptied.delete(copyKey(text));
  return [
    ...borrowed,
    ...emptied.values().map(([dataset, row]) => ({ text: textReader(workspace, dataset)(row), labels: [] })),
  ];
}

function addStandIn(workspace: Workspace, key: string, { id: questionId, name }: Question, origin: string): number {
  const datasetId = beginDataset(workspace, { key, name: `earlier labels for ${name}`, origin });
  completeDataset(workspace, datasetId, 0);
  addLabelColumn(workspace, { datasetId, questionId, name: "label", isOwn: false, labelsId: 0 });
  return datasetId;
}

/** Brings the stand-in up to date. It gives way wherever the workspace has the real thing. Gives where each text stands. */
export function takeLentLabels(
  workspace: Workspace,
  question: Question,
  lent: Lent[],
  origin: string,
): Map<string, Place> {
  const key = digest("lent", question.uid);
  const known = datasetsFrom(workspace, key).at(0)?.id;
  const places = ownTexts(workspace, question.id, known);
  const wanted = lent.filter(({ text }) => !places.has(copyKey(text)));
  if (known === undefined && wanted.length === 0) return places;

  const subject = { datasetId: known ?? addStandIn(workspace, key, question, origin), questionId: question.id };
  const { datasetId } = subject;
  const texts = datasetTexts(workspace, datasetId);
  const before = standingLabels(labelRecords(workspace, subject), texts.length, new Options(question));
  const rowsOf = Map.groupBy(texts.keys(), (row) => copyKey(texts[row]));
  const labels = texts.map((text, row) => (places.has(copyKey(text)) ? NO_LABEL : before[row]));
  for (const { text, labels: own } of wanted) {
    const rows = rowsOf.get(copyKey(text)) ?? [];
    while (rows.length < Math.max(1, own.length)) rows.push(texts.push(text) - 1);
    rows.forEach((row, at) => (labels[row] = own.at(at) ?? NO_LABEL));
    places.set(copyKey(text), [datasetId, rows[0]]);
  }
  const rows = [...labels.keys()].filter((row) => labels[row] !== before[row]);
  if (rows.length === 0) return places;
  const added = texts.slice(before.length).map((text) => ({ split: null, text, fields: { text } }));
  appendRows(workspace, datasetId, added);
  setListed(workspace, datasetId, true);
  const options = rows.map((row) => labels[row]);
  addLabels(workspace, subject, { author: null, source: origin, chosen: "own", isCorrection: true, rows, options });
  return places;
}
