import { Catalogue, type Facets, type RowFilter, type RowSort } from "../../analysis/dataset/catalogue.ts";
import { TextIndex } from "../../analysis/dataset/text-index.ts";
import { Options, UNWORDED } from "../../analysis/question/question.ts";
import type { Split } from "../../common/splits.ts";
import { range } from "../../numerics/vectors.ts";
import { changesSince, lastEdit, newestEditId, type Edit } from "../../store/dataset-edits.ts";
import { rowReader, scanRows } from "../../store/dataset-rows.ts";
import { datasetAbout, getDataset, type Dataset, type DatasetAbout } from "../../store/datasets.ts";
import { datasetDependents, type Dependent } from "../../store/dependents.ts";
import { labelColumns, labelRecords, lastLabelsId, standingLabels } from "../../store/labels.ts";
import { recall, remember } from "../../store/memos.ts";
import { getQuestion } from "../../store/questions.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";
import { PAGE_SIZE, pageOf, pageRange, type Page } from "../page.ts";

export interface RowPage extends Page<{
  position: number;
  split: Split | null;
  label: string | null;
  text: string;
  length: number;
}> {
  /** Absent until the dataset has been indexed. */
  facets?: Facets;
}

export interface ShownDataset extends Dataset {
  about: DatasetAbout;
  /** Those that it has labels, or a column, for. */
  questions: { id: number; name: string; column: string }[];
  dependents: Dependent[];
  lastEdit?: Edit;
  firstPage: RowPage;
}

let latest: { key: string; editId: number; labelsKey?: string; catalogue: Catalogue } | undefined;

/** Changes with the labels that the dataset shows. */
function labelsKeyOf(workspace: Workspace, { id, questionId }: Dataset): string {
  if (questionId === null) return "";
  return [
    questionId,
    getQuestion(workspace, questionId).version,
    lastLabelsId(workspace, { datasetId: id, questionId }),
  ].join();
}

/** Each row's label, for the question that the dataset shows. */
export function shownLabels(
  workspace: Workspace,
  { id, rows, questionId }: Dataset,
): { labels: Int32Array; options: Options } {
  const options = new Options(questionId === null ? UNWORDED : getQuestion(workspace, questionId));
  const records = questionId === null ? [] : labelRecords(workspace, { datasetId: id, questionId });
  return { labels: standingLabels(records, rows, options), options };
}

function readCatalogue(workspace: Workspace, { id, rows }: Dataset): Catalogue {
  const splits: (Split | null)[] = [];
  const texts = Iterator.from(scanRows(workspace, id)).map(([text, split]) => (splits.push(split), text));
  const catalogue = new Catalogue(new TextIndex(rows, texts));
  splits.forEach((split, row) => catalogue.setSplit(row, split));
  return catalogue;
}

/** The last dataset's catalogue stays on its thread, and follows the edits and the labels. */
export function catalogueOf(workspace: Workspace, dataset: Dataset): Catalogue {
  const key = JSON.stringify([workspace.name, dataset.id, dataset.createdAt, dataset.origin, dataset.rows]);
  if (latest?.key !== key) {
    latest = undefined;
    latest = { key, editId: newestEditId(workspace, dataset.id), catalogue: readCatalogue(workspace, dataset) };
  }
  const { catalogue } = latest;
  for (const change of changesSince(workspace, dataset.id, latest.editId)) {
    if (change.column === "split")
      change.positions.forEach((row, index) => catalogue.setSplit(row, change.after[index]));
    latest.editId = change.id;
  }
  const labelsKey = labelsKeyOf(workspace, dataset);
  if (latest.labelsKey !== labelsKey) {
    const { labels, options } = shownLabels(workspace, dataset);
    catalogue.setLabels(labels, (label) => options.nameOf(label));
    latest.labelsKey = labelsKey;
  }
  return catalogue;
}

function pageAt(
  workspace: Workspace,
  id: number,
  positions: number[],
  total: number,
  labelOf: (row: number) => string | null,
): RowPage {
  const rows = positions.map(rowReader(workspace, id)).map(({ position, split, text }) => ({
    position,
    split,
    label: labelOf(position),
    text,
    length: text.length,
  }));
  return pageOf(rows, total);
}

const facetsMemo = (workspace: Workspace, dataset: Dataset) => ["facets", dataset.key, labelsKeyOf(workspace, dataset)];

/** What can be shown at once, however large the dataset. */
export function showDataset(workspace: Workspace, id: number): ShownDataset {
  const dataset = getDataset(workspace, id);
  const { labels, options } = shownLabels(workspace, dataset);
  const positions = range(Math.min(PAGE_SIZE, dataset.rows));
  return {
    ...dataset,
    about: datasetAbout(workspace, id),
    questions: labelColumns(workspace, id).map(({ questionId, name }) => ({
      column: name,
      id: questionId,
      name: getQuestion(workspace, questionId).name,
    })),
    dependents: datasetDependents(workspace, id),
    lastEdit: lastEdit(workspace, id),
    firstPage: {
      ...pageAt(workspace, id, positions, dataset.rows, (row) => options.nameOf(labels[row])),
      facets: recall<Facets>(workspace, facetsMemo(workspace, dataset)),
    },
  };
}

export function browseDataset(request: {
  workspace: string;
  id: number;
  filter: RowFilter;
  sort: RowSort;
  page: number;
}): Promise<RowPage> {
  const { id, filter, sort, page } = request;
  return withWorkspace(request.workspace, async (workspace) => {
    const dataset = getDataset(workspace, id);
    const [memo, catalogue] = [facetsMemo(workspace, dataset), catalogueOf(workspace, dataset)];
    const { rows, facets } = catalogue.select(filter);
    if (Object.values(filter).every((part) => part === undefined))
      await remember(workspace, memo, () => Promise.resolve(facets));
    const shown = catalogue.sorted(rows, sort, filter.flaw !== undefined, pageRange(page));
    return { ...pageAt(workspace, id, Array.from(shown), rows.length, (row) => catalogue.labelOf(row)), facets };
  });
}
