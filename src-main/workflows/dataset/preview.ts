import { basename } from "node:path";
import { InputError } from "../../common/errors.ts";
import type { Split } from "../../common/splits.ts";
import { startOf } from "../../../src-shared/wording.ts";
import {
  chooseColumns,
  findSource,
  headerHints,
  type Columns,
  type ReadingOptions,
} from "../../formats/labelled-texts.ts";
import { addedColumns } from "../../formats/labelling/sheet-file.ts";
import { columnsOf } from "../../formats/tables/columns.ts";
import { readTable } from "../../formats/tables/read.ts";

export interface Preview extends Partial<Columns> {
  files: { name: string; split: Split | null }[];
  columns: string[];
  rows: string[][];
  /** `label` wrote it, so its labels belong to a labelling. */
  isOutput: boolean;
  /** Why the text or the label could not be found, which the user can settle. */
  problem?: string;
}

const PREVIEW_ROWS = 6;

export async function previewSource(request: ReadingOptions & { source: string }): Promise<Preview> {
  const { files } = await findSource(request.source);
  const [{ path }] = files;
  for await (const sample of readTable(path, { ...request, headerHints: headerHints(request) })) {
    const columns = columnsOf(sample);
    const shown = (cell: unknown) =>
      startOf(typeof cell === "string" ? cell : (JSON.stringify(cell ?? undefined) ?? ""), 200);
    const table = {
      files: files.map(({ path, split }) => ({ name: basename(path), split })),
      columns,
      isOutput: Object.values(addedColumns(columns, sample)).some(Boolean),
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
