import { liveOptions } from "../../analysis/question/question.ts";
import { openQuestionTable, type QuestionOptions, type QuestionTable } from "../../formats/orders/question-table.ts";
import { range } from "../../numerics/vectors.ts";
import { rowReader } from "../../store/dataset-rows.ts";
import { datasetAbout } from "../../store/datasets.ts";
import { labelColumns } from "../../store/labels.ts";
import { getQuestion } from "../../store/questions.ts";
import type { Workspace } from "../../store/workspace.ts";
import { labelCell } from "../dataset/cells.ts";
import { labelReader, rowsOf, type Selection } from "../dataset/selection.ts";

const BATCH = 2000;

/** A dataset's rows as questions, by the same rules as a file's. A row's `line` is its position, from 1. */
export function questionsIn(
  workspace: Workspace,
  selection: Selection,
  { options, answerAs }: QuestionOptions,
): Promise<QuestionTable> {
  const { dataset, labels } = selection;
  const [rows, labelOf, read] = [
    rowsOf(selection),
    labelReader(workspace, selection),
    rowReader(workspace, dataset.id),
  ];
  const label = labelColumns(workspace, dataset.id).find(({ questionId }) => questionId === labels?.questionId)?.name;
  const toRow = (position: number) => {
    const { fields } = read(position);
    return {
      line: position + 1,
      fields: label === undefined ? fields : { ...fields, [label]: labelCell(fields, label, labelOf(position)) },
    };
  };
  const batches = () =>
    range(Math.ceil(rows.length / BATCH))
      .values()
      .map((batch) => rows.slice(batch * BATCH, (batch + 1) * BATCH).map(toRow));
  const reading = {
    options,
    answerAs,
    label,
    // A filter chooses the rows, and leaves the question as it is.
    classes:
      selection.rows &&
      labels &&
      liveOptions(getQuestion(workspace, labels.questionId, labels.version)).map(({ name }) => name),
    noLabels: label === undefined,
    textColumns: datasetAbout(workspace, dataset.id).text,
  };
  return openQuestionTable({ path: dataset.name, batches }, reading);
}
