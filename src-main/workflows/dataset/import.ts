import { rm } from "node:fs/promises";
import { basename, sep } from "node:path";
import { digest, digestFiles } from "../../common/digest.ts";
import { InputError } from "../../common/errors.ts";
import { datasetFolder } from "../../common/paths.ts";
import type { Reporter } from "../../common/progress.ts";
import type { Split } from "../../common/splits.ts";
import { startOf } from "../../../src-shared/wording.ts";
import {
  chooseColumns,
  findSource,
  headerHints,
  readLabelledTexts,
  type Columns,
  type ReadingOptions,
} from "../../formats/labelled-texts.ts";
import { columnsOf } from "../../formats/tables/columns.ts";
import { readTable } from "../../formats/tables/read.ts";
import {
  addAbout,
  addDatasetRows,
  beginDataset,
  completeDataset,
  flatRows,
  type FlatRows,
  findDataset,
  getDataset,
  listDatasets,
  removeDataset,
  type Dataset,
} from "../../store/datasets.ts";
import { withWorkspace } from "../../store/workspace.ts";
import { withHelpers } from "../threads/helpers.ts";

interface ImportRequest extends ReadingOptions {
  workspace: string;
  source: string;
}

const LOT = { rows: 8_000, characters: 4e6 };

/** Copies a source's rows into the workspace, unless the same bytes were read the same way before. */
export async function importDataset(request: ImportRequest, reporter: Reporter): Promise<Dataset> {
  const source = await findSource(request.source);
  const { text, label, encoding, sheet } = request;
  const files = await Promise.all(source.files.map(async ({ path, split }) => [split, await digestFiles([path])]));
  const key = digest(source.name, files, text, request.noLabels ? false : label, encoding, sheet);
  return withWorkspace(request.workspace, async (workspace) => {
    const known = findDataset(workspace, key);
    if (known) return known;
    const id = beginDataset(workspace, key, source.name, source.path);
    let done = 0;
    try {
      await withHelpers(async (help) => {
        let [first, values, characters] = [0, [] as FlatRows, 0];
        let storing: Promise<void> | undefined;
        const onColumns = ({ text, label }: Columns) => addAbout(workspace, id, { text, label });
        try {
          for await (const rows of readLabelledTexts(source, request, reporter.note, onColumns)) {
            flatRows(rows, values);
            reporter.progress({
              stage: `Reading ${source.name}`,
              done: (done += rows.length),
              total: null,
              unit: "rows",
            });
            for (const { text } of rows) characters += text.length;
            if (done - first < LOT.rows && characters < LOT.characters) continue;
            // One lot is stored on another thread while the next is read.
            await storing;
            storing = help("storeRows", { workspace: request.workspace, id, first, values });
            [first, values, characters] = [done, [], 0];
          }
        } finally {
          await storing;
        }
        addDatasetRows(workspace, id, first, values);
      });
      if (done === 0) throw new InputError(`${source.path} has no rows.`);
    } catch (error) {
      if (error instanceof InputError) removeDataset(workspace, id);
      throw error;
    }
    return completeDataset(workspace, id, done);
  });
}

export interface Preview extends Partial<Columns> {
  files: { name: string; split: Split | null }[];
  columns: string[];
  rows: string[][];
  /** Why the text or the label could not be found, which the user can settle. */
  problem?: string;
}

const PREVIEW_ROWS = 6;

export async function previewSource(request: Omit<ImportRequest, "workspace">): Promise<Preview> {
  const { files } = await findSource(request.source);
  const [{ path }] = files;
  for await (const sample of readTable(path, { ...request, headerHints: headerHints(request) })) {
    const columns = columnsOf(sample);
    const shown = (cell: unknown) =>
      startOf(typeof cell === "string" ? cell : (JSON.stringify(cell ?? undefined) ?? ""), 200);
    const table = {
      files: files.map(({ path, split }) => ({ name: basename(path), split })),
      columns,
      rows: sample.slice(0, PREVIEW_ROWS).map(({ fields }) => columns.map((column) => shown(fields[column]))),
    };
    try {
      return { ...table, ...chooseColumns(path, sample, request) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { ...table, problem: error.message };
    }
  }
  throw new InputError(`${path} has no rows.`);
}

export function deleteDataset({ workspace: path, id }: { workspace: string; id: number }): Promise<Dataset> {
  return withWorkspace(path, async (workspace) => {
    const dataset = getDataset(workspace, id);
    // A build reads its file back in as another dataset.
    const copies = listDatasets(workspace).filter(({ origin }) => origin.startsWith(datasetFolder(path, id) + sep));
    for (const each of [dataset, ...copies]) removeDataset(workspace, each.id);
    await rm(datasetFolder(path, id), { recursive: true, force: true });
    return dataset;
  });
}
