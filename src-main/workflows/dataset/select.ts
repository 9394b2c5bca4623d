import type { z } from "zod";
import { ROW_FILTER } from "../../analysis/dataset/filter.ts";
import { InputError } from "../../common/errors.ts";
import type { Reporter } from "../../common/progress.ts";
import { datasetAddress, readDatasetAddress } from "../../../src-shared/dataset-address.ts";
import { quote, quoteAll } from "../../../src-shared/wording.ts";
import { columnKey } from "../../formats/tables/table.ts";
import { findColumn } from "../../formats/tables/columns.ts";
import { rowReader } from "../../store/dataset-rows.ts";
import { datasetAbout, getDataset, getListedDataset, type Dataset } from "../../store/datasets.ts";
import { lastLabelsId } from "../../store/labels.ts";
import { getQuestion } from "../../store/questions.ts";
import { atomically, type Workspace } from "../../store/workspace.ts";
import { attachColumn, findOwnColumn, storedColumn } from "../question/label-column.ts";
import { catalogueOf } from "./browse.ts";
import { importSource, type ImportRequest } from "./import.ts";
import { removeDataset } from "./remove.ts";
import type { Selection } from "./selection.ts";

function filterIn(written: string): z.output<typeof ROW_FILTER> {
  try {
    return ROW_FILTER.parse(JSON.parse(written));
  } catch {
    throw new InputError(`${quote(written)} is no filter. Write one as in dataset:1:{"split":"test"}.`);
  }
}

/** The dataset that `dataset:ID` names, with the rows that pass its filter. Undefined for a path. */
export function addressed(
  workspace: Workspace,
  { source, text, isResumed }: { source: string; text?: string; isResumed?: boolean },
): Pick<Selection, "dataset" | "rows"> | undefined {
  const address = readDatasetAddress(source);
  if (!address) return undefined;
  const dataset = (isResumed ? getDataset : getListedDataset)(workspace, address.id);
  const own = datasetAbout(workspace, dataset.id).text;
  if (text !== undefined && own && columnKey(text) !== columnKey(own.join()))
    throw new InputError(
      `The text of ${dataset.name} is in ${quoteAll(own)}. For another column, import its file again.`,
    );
  if (address.filter === undefined) return { dataset };
  const rows = Array.from(catalogueOf(workspace, dataset).select(filterIn(address.filter)).rows);
  if (rows.length === 0) throw new InputError("No row passes the filter. Clear it, or widen it.");
  return { dataset, rows };
}

export function columnOf(workspace: Workspace, { id, name }: Dataset, chosen: string): string {
  const columns = Object.keys(rowReader(workspace, id)(0).fields);
  const column = columns.includes(chosen) ? chosen : findColumn(columns, columnKey(chosen));
  if (column === undefined)
    throw new InputError(`${name} has no column ${quote(chosen)}. Give --label one of: ${quoteAll(columns)}.`);
  return column;
}

function questionOfColumn(workspace: Workspace, dataset: Dataset, chosen: string): number {
  const named = findOwnColumn(workspace, dataset, chosen);
  if (named) return named.questionId;
  const column = columnOf(workspace, dataset, chosen);
  return atomically(
    workspace,
    () =>
      findOwnColumn(workspace, dataset, column) ??
      attachColumn(workspace, dataset, { column, written: storedColumn(workspace, dataset, column) }),
  ).questionId;
}

/**
 * A file gives the labels that it holds, whatever has been added to its dataset since. A dataset gives its labels of
 * today: those of the column `label`, or else for `questionId`, or else for the question that it shows.
 */
export async function select(
  workspace: Workspace,
  request: ImportRequest & { questionId?: number },
  reporter: Reporter,
): Promise<Selection> {
  const stored = addressed(workspace, request);
  if (!stored) {
    const { dataset, column, isNew, files } = await importSource(workspace, request, reporter);
    const labels = column && { questionId: column.questionId, version: 1, upTo: column.labelsId };
    return { dataset, labels, origins: files, isNew };
  }
  const { dataset } = stored;
  const questionId =
    request.label === undefined
      ? (request.questionId ?? dataset.questionId)
      : questionOfColumn(workspace, dataset, request.label);
  const labels =
    questionId === null
      ? undefined
      : {
          questionId,
          version: getQuestion(workspace, questionId).version,
          upTo: lastLabelsId(workspace, { datasetId: dataset.id, questionId }),
        };
  return { ...stored, labels, origins: [datasetAddress(dataset.id)], isNew: false };
}

/** Runs a job's checks of its input. Where they fail, what it imported for them is taken back. */
export async function checking<T>(workspace: Workspace, check: (selected: Selection[]) => Promise<T>): Promise<T> {
  const selected: Selection[] = [];
  return check(selected).catch((error: unknown) => {
    if (error instanceof InputError)
      for (const { dataset, isNew } of selected) if (isNew) removeDataset(workspace, dataset.id);
    throw error;
  });
}
