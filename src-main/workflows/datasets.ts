import { digest, digestFiles } from "../common/digest.ts";
import { InputError } from "../common/errors.ts";
import type { Reporter } from "../common/progress.ts";
import { findSource, readLabelledTexts, type ReadingOptions } from "../formats/labelled-texts.ts";
import { checkIsNew, writeLines, writeWhole } from "../formats/whole-files.ts";
import {
  addDatasetRows,
  beginDataset,
  completeDataset,
  datasetRows,
  findDataset,
  getDataset,
  removeDataset,
  type Dataset,
} from "../store/datasets.ts";
import { withWorkspace } from "../store/workspace.ts";

interface ImportRequest extends ReadingOptions {
  workspace: string;
  source: string;
}

/** Copies a source's rows into the workspace, unless the same bytes were read the same way before. */
export async function importDataset(request: ImportRequest, reporter: Reporter): Promise<Dataset> {
  const source = await findSource(request.source);
  const { text, label, encoding, sheet } = request;
  const files = await Promise.all(source.files.map(async ({ path, split }) => [split, await digestFiles([path])]));
  const key = digest(source.name, files, text, label, encoding, sheet);
  return withWorkspace(request.workspace, async (workspace) => {
    const known = findDataset(workspace, key);
    if (known) return known;
    const id = beginDataset(workspace, key, source.name, source.path);
    let done = 0;
    try {
      for await (const rows of readLabelledTexts(source, request, reporter.note)) {
        addDatasetRows(workspace, id, done, rows);
        reporter.progress({ stage: `Reading ${source.name}`, done: (done += rows.length), total: null, unit: "rows" });
      }
      if (done === 0) throw new InputError(`${source.path} has no rows.`);
    } catch (error) {
      if (error instanceof InputError) removeDataset(workspace, id);
      throw error;
    }
    return completeDataset(workspace, id, done);
  });
}

export function exportDataset({
  workspace: path,
  id,
  out,
}: {
  workspace: string;
  id: number;
  out: string;
}): Promise<{ out: string; rows: number }> {
  if (!out.endsWith(".jsonl"))
    throw new InputError(`A dataset is exported as JSON Lines, so ${out} must end in .jsonl.`);
  checkIsNew(out);
  return withWorkspace(path, async (workspace) => {
    const { rows } = getDataset(workspace, id);
    const lines = datasetRows(workspace, id).map(({ split, fields }) =>
      JSON.stringify(split ? { split, ...fields } : fields),
    );
    await writeWhole([[out, (draft) => writeLines(draft, lines)]]);
    return { out, rows };
  });
}

export function deleteDataset({ workspace: path, id }: { workspace: string; id: number }): Promise<Dataset> {
  return withWorkspace(path, (workspace) => {
    const dataset = getDataset(workspace, id);
    removeDataset(workspace, id);
    return dataset;
  });
}
