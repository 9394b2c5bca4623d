import type { RowFilter } from "../../analysis/dataset/catalogue.ts";
import { Options } from "../../analysis/question/question.ts";
import { InputError } from "../../common/errors.ts";
import type { Fields } from "../../formats/tables/table.ts";
import { tableWriter } from "../../formats/tables/write.ts";
import { checkIsNew } from "../../formats/whole-files.ts";
import { datasetRows, rowReader, type DatasetRow } from "../../store/dataset-rows.ts";
import { getDataset, type Dataset } from "../../store/datasets.ts";
import { labelColumns, labelRecords, standingLabels } from "../../store/labels.ts";
import { getQuestion } from "../../store/questions.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";
import { catalogueOf } from "./browse.ts";
import { labelCell, withSplit } from "./cells.ts";

/** Each question has its column. Where two came from one, the question on show keeps it, and the other takes its own name. */
function labelWriters(
  workspace: Workspace,
  dataset: Dataset,
): [column: string, labelOf: (row: number) => string | null][] {
  const shownFirst = labelColumns(workspace, dataset.id).sort(
    (first, second) =>
      Number(second.questionId === dataset.questionId) - Number(first.questionId === dataset.questionId),
  );
  return shownFirst.flatMap((column, place) => {
    const [question, records] = [getQuestion(workspace, column.questionId), labelRecords(workspace, column)];
    const isTaken = shownFirst.slice(0, place).some(({ name }) => name === column.name);
    const hasOnlyTheFiles = records.every(({ id }) => id === column.labelsId);
    if (records.length === 0 || (isTaken && hasOnlyTheFiles)) return [];
    const options = new Options(question);
    const labels = standingLabels(records, dataset.rows, options);
    return [[isTaken ? question.name : column.name, (row: number) => options.nameOf(labels[row])]];
  });
}

/** The user's own rows, with the splits and labels as they now are. */
export function exportDataset(request: {
  workspace: string;
  id: number;
  filter?: RowFilter;
  out: string;
}): Promise<{ out: string; rows: number }> {
  const { id, filter, out } = request;
  checkIsNew(out);
  const write = tableWriter(out);
  return withWorkspace(request.workspace, async (workspace) => {
    const dataset = getDataset(workspace, id);
    const selected = filter && catalogueOf(workspace, dataset).select(filter).rows;
    if (selected?.length === 0) throw new InputError("No row passes the filter. Clear it, or widen it.");
    const writers = labelWriters(workspace, dataset);
    const edited = (row: DatasetRow): Fields =>
      writers.reduce((fields, [column, labelOf]) => {
        const cell = labelCell(fields, column, labelOf(row.position));
        return cell === fields[column] ? fields : { ...fields, [column]: cell };
      }, withSplit(row));
    const rows = () =>
      (selected ? selected.values().map(rowReader(workspace, id)) : datasetRows(workspace, id)).map(edited);
    const columns = /\.(nd)?jsonl?$/i.test(out) ? [] : [...new Set(rows().flatMap((row) => Object.keys(row)))];
    await write({ columns, rows });
    return { out, rows: selected?.length ?? dataset.rows };
  });
}
