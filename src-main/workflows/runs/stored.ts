import type { Reporter } from "../../common/progress.ts";
import type { Fields } from "../../formats/tables/table.ts";
import { addDatasetRows, flatRows, type FlatRows } from "../../store/dataset-rows.ts";
import { beginDataset, completeDataset } from "../../store/datasets.ts";
import { planRun, type NewRow } from "../../store/run-rows.ts";
import { findRun, finishRun, getRun, removeRun, type NewRun, type Run } from "../../store/runs.ts";
import { summariseScores, type ScoreSummary } from "../../store/scores.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";

interface RunRequest {
  workspace: string;
  id: number;
}

export function describeRun({ workspace: path, id }: RunRequest): Promise<Run & ScoreSummary> {
  return withWorkspace(path, (workspace) => ({ ...getRun(workspace, id), ...summariseScores(workspace, id) }));
}

export function deleteRun({ workspace: path, id }: RunRequest): Promise<Run> {
  return withWorkspace(path, (workspace) => {
    const run = getRun(workspace, id);
    removeRun(workspace, id);
    return run;
  });
}

/** Stores rows that come with their scores, unless the same files were imported before. */
export async function importRun(
  workspace: Workspace,
  key: string,
  run: NewRun,
  rows: Iterable<NewRow> | AsyncIterable<NewRow>,
  reporter: Reporter,
): Promise<Run> {
  const known = findRun(workspace, key);
  if (known?.finishedAt) return known;
  const { id } = await planRun(workspace, key, run, rows, (done) =>
    reporter.progress({ stage: `Importing ${run.name}`, done, total: null, unit: "rows" }),
  );
  return finishRun(workspace, id);
}

type ForeignRow = Omit<NewRow, "datasetId" | "datasetRow"> & { text: string; fields: Fields };

const ROWS_IN_A_LOT = 2000;

/** The same for scores whose rows no dataset holds. They become an unlisted one, which goes when the run does. */
export async function importRunWithRows(
  workspace: Workspace,
  key: string,
  run: Omit<NewRun, "inputs">,
  rows: Iterable<ForeignRow> | AsyncIterable<ForeignRow>,
  reporter: Reporter,
): Promise<Run> {
  const known = findRun(workspace, key);
  if (known?.finishedAt) return known;
  const datasetId = beginDataset(workspace, {
    key,
    name: run.name,
    origin: run.provenance.origins[0],
    isListed: false,
  });
  async function* stored() {
    let [first, done, lot] = [0, 0, [] as FlatRows];
    for await (const { text, fields, ...row } of rows) {
      flatRows([{ split: row.split, text, fields }], lot);
      yield { ...row, datasetId, datasetRow: done++ };
      if (done - first < ROWS_IN_A_LOT) continue;
      addDatasetRows(workspace, datasetId, first, lot);
      [first, lot] = [done, []];
    }
    addDatasetRows(workspace, datasetId, first, lot);
    completeDataset(workspace, datasetId, done);
  }
  return importRun(workspace, key, { ...run, inputs: [{ datasetId, questionId: null }] }, stored(), reporter);
}
