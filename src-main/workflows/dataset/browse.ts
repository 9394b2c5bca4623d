import { Catalogue, type Facets, type RowFilter, type RowSort } from "../../analysis/dataset/catalogue.ts";
import { TextIndex } from "../../analysis/dataset/text-index.ts";
import type { Split } from "../../common/splits.ts";
import { range } from "../../numerics/vectors.ts";
import { changesSince, lastEdit, newestEditId, type Edit } from "../../store/dataset-edits.ts";
import {
  datasetAbout,
  getDataset,
  rowReader,
  scanRows,
  type Dataset,
  type DatasetAbout,
  type ShownRow,
} from "../../store/datasets.ts";
import { recall, remember } from "../../store/memos.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";
import { PAGE_SIZE, pageOf, pageRange, type Page } from "../page.ts";

export interface RowPage extends Page<ShownRow & { length: number }> {
  /** Absent until the dataset has been indexed. */
  facets?: Facets;
}

let latest: { key: string; editId: number; catalogue: Catalogue } | undefined;

function readCatalogue(workspace: Workspace, { id, rows }: Dataset): Catalogue {
  const [labels, splits]: [(string | null)[], (Split | null)[]] = [[], []];
  const texts = Iterator.from(scanRows(workspace, id)).map(([text, label, split]) => {
    labels.push(label);
    splits.push(split);
    return text;
  });
  const catalogue = new Catalogue(new TextIndex(rows, texts));
  labels.forEach((label, row) => catalogue.setLabel(row, label));
  splits.forEach((split, row) => catalogue.setSplit(row, split));
  return catalogue;
}

/** The last dataset's catalogue stays on its thread, and follows the edits. */
export function catalogueOf(workspace: Workspace, dataset: Dataset): Catalogue {
  const key = JSON.stringify([workspace.name, dataset.id, dataset.createdAt, dataset.origin, dataset.rows]);
  if (latest?.key !== key) {
    latest = undefined;
    latest = { key, editId: newestEditId(workspace, dataset.id), catalogue: readCatalogue(workspace, dataset) };
  }
  const { catalogue } = latest;
  for (const { id, column, positions, after } of changesSince(workspace, dataset.id, latest.editId)) {
    positions.forEach((row, index) =>
      column === "label"
        ? catalogue.setLabel(row, after[index])
        : catalogue.setSplit(row, after[index] as Split | null),
    );
    if (column === "label" && positions.length > 1 && after[0] !== null) catalogue.respell(after[0]);
    latest.editId = id;
  }
  return catalogue;
}

function pageAt(workspace: Workspace, id: number, positions: number[], total: number): RowPage {
  const rows = positions.map(rowReader(workspace, id)).map(({ position, split, label, text }) => ({
    position,
    split,
    label,
    text,
    length: text.length,
  }));
  return pageOf(rows, total);
}

/** What can be shown at once, however large the dataset. */
export function showDataset(
  workspace: Workspace,
  id: number,
): Dataset & { about: DatasetAbout; lastEdit?: Edit; firstPage: RowPage } {
  const dataset = getDataset(workspace, id);
  const firstPage = {
    ...pageAt(workspace, id, range(Math.min(PAGE_SIZE, dataset.rows)), dataset.rows),
    facets: recall<Facets>(workspace, ["facets", dataset.key]),
  };
  return { ...dataset, about: datasetAbout(workspace, id), lastEdit: lastEdit(workspace, id), firstPage };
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
    const catalogue = catalogueOf(workspace, dataset);
    const { rows, facets } = catalogue.select(filter);
    if (Object.values(filter).every((part) => part === undefined))
      await remember(workspace, ["facets", dataset.key], () => Promise.resolve(facets));
    const shown = catalogue.sorted(rows, sort, filter.flaw !== undefined, pageRange(page));
    return { ...pageAt(workspace, id, Array.from(shown), rows.length), facets };
  });
}
