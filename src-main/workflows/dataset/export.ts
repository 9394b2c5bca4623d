import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { RowFilter } from "../../analysis/dataset/catalogue.ts";
import { digest } from "../../common/digest.ts";
import { InputError } from "../../common/errors.ts";
import { datasetFolder } from "../../common/paths.ts";
import { cellText } from "../../formats/labelled-texts.ts";
import { findColumn } from "../../formats/tables/columns.ts";
import type { Fields } from "../../formats/tables/table.ts";
import { tableWriter } from "../../formats/tables/write.ts";
import { checkIsNew, writeJsonFiles } from "../../formats/whole-files.ts";
import { newestEditId } from "../../store/dataset-edits.ts";
import { datasetAbout, datasetRows, getDataset, rowReader, type Dataset } from "../../store/datasets.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";
import { catalogueOf } from "./browse.ts";

interface ExportRequest {
  workspace: string;
  id: number;
  filter?: RowFilter;
}

/** The column that the labels came from or, where there was none or it is not known, a new one. */
function labelColumnOf(workspace: Workspace, id: number): string {
  const taken = Object.keys(rowReader(workspace, id)(0).fields);
  return datasetAbout(workspace, id).label ?? (findColumn(taken, "label") ? "credence_label" : "label");
}

/** The user's own rows, with the splits and labels as they now are. */
async function writeRows(
  workspace: Workspace,
  dataset: Dataset,
  filter: RowFilter | undefined,
  out: string,
  isForAJob = false,
): Promise<number> {
  const { id } = dataset;
  const write = tableWriter(out);
  const selected = filter && catalogueOf(workspace, dataset).select(filter).rows;
  if (selected?.length === 0) throw new InputError("No row passes the filter. Clear it, or widen it.");
  const labelColumn = labelColumnOf(workspace, id);
  const isEdited = newestEditId(workspace, id) > 0;
  const rows = () =>
    (selected ? selected.values().map(rowReader(workspace, id)) : datasetRows(workspace, id)).map(
      ({ split, label, fields }): Fields => {
        const row = split ? { split, ...fields } : fields;
        if (!isEdited && !isForAJob) return row;
        const isRelabelled =
          !Object.hasOwn(fields, labelColumn) || cellText(out, { line: 0, fields }, labelColumn) !== label;
        const splitColumn = findColumn(Object.keys(fields), "split");
        return {
          ...row,
          ...(isRelabelled && { [labelColumn]: label }),
          ...(split && splitColumn && { [splitColumn]: split }),
        };
      },
    );
  const columns = /\.(nd)?jsonl?$/i.test(out) ? [] : [...new Set(rows().flatMap((row) => Object.keys(row)))];
  await write({ columns, rows });
  return selected?.length ?? dataset.rows;
}

export function exportDataset({
  workspace: path,
  id,
  filter,
  out,
}: ExportRequest & { out: string }): Promise<{ out: string; rows: number }> {
  checkIsNew(out);
  return withWorkspace(path, async (workspace) => ({
    out,
    rows: await writeRows(workspace, getDataset(workspace, id), filter, out),
  }));
}

/** Jobs read files, so a dataset goes to one as a file beside the workspace, with its licence and credit. */
export function datasetAsFile({
  workspace: path,
  id,
  filter,
}: ExportRequest): Promise<{ file: string; text?: string; label?: string }> {
  return withWorkspace(path, async (workspace) => {
    const dataset = getDataset(workspace, id);
    const { text, licence, credit } = datasetAbout(workspace, id);
    const folder = join(datasetFolder(path, id), digest(dataset.key, filter).slice(0, 8));
    const name = [dataset.name, filter?.split]
      .filter(Boolean)
      .join(" ")
      .replace(/[\\/:*?"<>|]/g, "-");
    const file = join(folder, `${name}.jsonl`);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    if (!existsSync(file)) await writeRows(workspace, dataset, filter, file, true);
    await writeJsonFiles(
      [[join(folder, "about.json"), { [name]: { licence: licence || undefined, credit: credit || undefined } }]],
      [],
    );
    return { file, text: text?.join(), label: labelColumnOf(workspace, id) };
  });
}
