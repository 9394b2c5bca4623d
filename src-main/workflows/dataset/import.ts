import { digest, digestFiles } from "../../common/digest.ts";
import { CancelledError, InputError } from "../../common/errors.ts";
import type { Reporter } from "../../common/progress.ts";
import type { Split } from "../../common/splits.ts";
import {
  findSource,
  readLabelledTexts,
  type Columns,
  type LabelledText,
  type ReadingOptions,
} from "../../formats/labelled-texts.ts";
import { addDatasetRows, flatRows, type FlatRows } from "../../store/dataset-rows.ts";
import {
  abandonDataset,
  addAbout,
  beginDataset,
  completeDataset,
  datasetAbout,
  findDataset,
  getDataset,
  setListed,
  showQuestionOf,
  type Dataset,
  type DatasetAbout,
} from "../../store/datasets.ts";
import type { LabelColumn } from "../../store/labels.ts";
import { atomically, withWorkspace, type Workspace } from "../../store/workspace.ts";
import { attachColumn, findOwnColumn, storedColumn, WrittenLabels } from "../question/label-column.ts";
import { withHelpers } from "../threads/helpers.ts";
import { filesKey } from "./files-key.ts";

export interface ImportRequest extends ReadingOptions {
  source: string;
  /** Where the job has chosen them by rules of its own. Such a job needs no splits. */
  columns?: Columns;
}

export interface Imported {
  dataset: Dataset;
  /** The column of labels that this reading took, if it holds any. */
  column: LabelColumn | undefined;
  isNew: boolean;
  files: string[];
}

const LOT = { rows: 8_000, characters: 4e6 };

/** One lot is stored on another thread while the next is read. Gives the number of rows. */
function storeAll(
  workspace: Workspace,
  id: number,
  batches: AsyncIterable<LabelledText[]>,
  onRows: (rows: LabelledText[], done: number) => void,
): Promise<number> {
  return withHelpers(async (help) => {
    let [done, first, values, characters] = [0, 0, [] as FlatRows, 0];
    let storing: Promise<void> | undefined;
    try {
      for await (const rows of batches) {
        flatRows(rows, values);
        onRows(rows, (done += rows.length));
        for (const { text } of rows) characters += text.length;
        if (done - first < LOT.rows && characters < LOT.characters) continue;
        await storing;
        storing = help("storeRows", { workspace: workspace.name, id, first, values });
        [first, values, characters] = [done, [], 0];
      }
    } finally {
      await storing;
    }
    addDatasetRows(workspace, id, first, values);
    return done;
  });
}

/** Copies a source's rows into the workspace, unless the same bytes were read the same way before. */
export async function importSource(
  workspace: Workspace,
  request: ImportRequest,
  reporter: Reporter,
): Promise<Imported> {
  const source = await findSource(request.source);
  const digests = await Promise.all(
    source.files.map(async ({ path, split }): Promise<[Split | null, string]> => [split, await digestFiles([path])]),
  );
  let { columns } = request;
  const about: DatasetAbout = { dialect: {} };
  const reading = readLabelledTexts(source, request, {
    columns,
    note: reporter.note,
    dialect: about.dialect,
    onColumns: (chosen) => (columns ??= chosen),
    onOddSplit: columns && (({ message }) => (about.splitProblem ??= message)),
  });
  try {
    const first = await reading.next();
    if (first.done || !columns) throw new InputError(`${source.path} has no rows.`);
    const { text, label } = columns;
    const read = filesKey(source.name, digests, text, request);
    const key = request.noLabels ? digest(read, "no labels") : read;
    const files = source.files.map(({ path }) => path);
    const withLabels = (dataset: Dataset, cells: (column: string) => WrittenLabels) => {
      const own = label === undefined ? undefined : findOwnColumn(workspace, dataset, label);
      if (own || label === undefined) return own;
      const written = cells(label);
      return written.isEmpty ? undefined : attachColumn(workspace, dataset, { column: label, written });
    };

    const known = findDataset(workspace, key);
    if (known) {
      const { splitProblem } = datasetAbout(workspace, known.id);
      if (splitProblem && !request.columns) throw new InputError(splitProblem);
      return atomically(workspace, () => {
        setListed(workspace, known.id, true);
        const column = withLabels(known, (name) => storedColumn(workspace, known, name));
        return { dataset: getDataset(workspace, known.id), column, isNew: false, files };
      });
    }

    const id = beginDataset(workspace, { key, name: source.name, origin: source.path });
    const written = new WrittenLabels();
    const batches = async function* () {
      yield first.value;
      yield* reading;
    };
    const rows = await storeAll(workspace, id, batches(), (batch, done) => {
      for (const { label } of batch) written.add(label);
      reporter.progress({ stage: `Reading ${source.name}`, done, total: null, unit: "rows" });
    }).catch((error: unknown) => {
      if (error instanceof InputError || error instanceof CancelledError) abandonDataset(workspace, id);
      throw error;
    });
    return atomically(workspace, () => {
      addAbout(workspace, id, { ...about, text, label });
      const column = withLabels(completeDataset(workspace, id, rows), () => written);
      return { dataset: getDataset(workspace, id), column, isNew: true, files };
    });
  } finally {
    await reading.return(undefined);
  }
}

export function importDataset(request: ImportRequest & { workspace: string }, reporter: Reporter): Promise<Dataset> {
  return withWorkspace(request.workspace, async (workspace) => {
    const { dataset, column } = await importSource(workspace, request, reporter);
    if (column && column.questionId !== dataset.questionId) showQuestionOf(workspace, column);
    return getDataset(workspace, dataset.id);
  });
}
