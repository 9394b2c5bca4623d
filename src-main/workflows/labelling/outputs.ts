import { statSync } from "node:fs";
import { digestFiles } from "../../common/digest.ts";
import { InputError } from "../../common/errors.ts";
import { cellText } from "../../formats/labelled-texts.ts";
import { ADDED, ID_COLUMN, markOf, readSheetFile } from "../../formats/labelling/sheet-file.ts";
import type { Fields } from "../../formats/tables/table.ts";
import { draftWriter, type Table } from "../../formats/tables/write.ts";
import { checkNotInputs, type FileWriter } from "../../formats/whole-files.ts";
import { unpackFields, type DatasetRow } from "../../store/dataset-rows.ts";
import { eachLabel } from "../../store/labels.ts";
import { findOutput } from "../../store/outputs.ts";
import type { Workspace } from "../../store/workspace.ts";
import { labelCell, withSplit } from "../dataset/cells.ts";
import { columnsIn, spellingsOf, uidsIn } from "./intake/recognise.ts";
import { waitingPicks } from "./queue.ts";
import { rowNamer } from "./row-ids.ts";
import type { Standing } from "./standing.ts";
import type { LabellingState } from "./state.ts";

export interface Outputs {
  out?: string;
  toLabel?: string;
}

export const pathsOf = ({ out, toLabel }: Outputs): string[] => [out ?? [], toLabel ?? []].flat();

/** For a file that this workspace has no record of writing: an output of these rows, with nothing that it lacks. */
async function holdsNothingNew(
  path: string,
  { labelling, layout, records, rows, options }: LabellingState,
): Promise<boolean> {
  const { form } = layout;
  const file = await readSheetFile(path, { text: form.text.join(), label: form.label });
  const [text, label] = [columnsIn(file, form.text), columnsIn(file, [form.label])?.[0]];
  const isOwn = uidsIn(file).every((uid) => uid === labelling.uid);
  if (!file.added.decision || !text || !file.columns.every((column) => form.columns.includes(column))) return false;
  const given = new Set<string>();
  eachLabel(records, (row, stored) => given.add(`${rows.copies.groupOf[row]} ${options.current(stored)}`));
  return file.rows.every((row) => {
    if (!isOwn && markOf(file, row) === "accept") return false;
    const written = cellText(path, row, label);
    return (
      written === null ||
      spellingsOf(path, row, text).some((each) => given.has(`${rows.copies.find(each)} ${options.find(written)}`))
    );
  });
}

async function canReplace(workspace: Workspace, path: string, state: LabellingState): Promise<boolean> {
  const record = findOutput(workspace, path);
  if (!record) return holdsNothingNew(path, state).catch(() => false);
  const content = await digestFiles([path]);
  return content === record.written || (content === record.returned && record.labellingId === state.labelling.id);
}

/** An output may replace an earlier one, but never an input, someone else's file, or labels that are only there. */
export async function checkOutputs(
  workspace: Workspace,
  outputs: Outputs,
  inputs: (string | undefined)[],
  state: LabellingState,
): Promise<void> {
  const paths = pathsOf(outputs);
  checkNotInputs(paths, [...inputs, workspace.name]);
  if (paths.length > new Set(paths).size) throw new InputError("--out and --to-label must be different files.");
  for (const path of paths) {
    draftWriter(path);
    const there = statSync(path, { throwIfNoEntry: false });
    if (there?.isDirectory()) throw new InputError(`${path} is a folder, where a file is needed.`);
    if (there?.size && !(await canReplace(workspace, path, state)))
      throw new InputError(
        `${path} holds labels or other work that writing over it would lose. To go on from it, give it as the input. Else choose another name.`,
      );
  }
}

/** The output and the rows to label, as the person last had the table. `stored` has the dataset's rows. */
export function outputWriters(
  { out, toLabel }: Outputs,
  standing: Standing,
  stored: DatasetRow[],
): [string, FileWriter][] {
  const { labelling, layout, options, rows, audit, outcomeOf } = standing;
  const { columns, label, prefix, dialect } = layout.form;
  const idOf = rowNamer(labelling.uid, (row) => standing.texts[row], standing.addedFrom);
  const [changed, kept] = [new Map(layout.cells), new Set(columns)];
  const fieldsOf = (row: number, added: Fields): Fields => {
    const cells = changed.get(row);
    const all = { ...withSplit(stored[row]), ...(cells && unpackFields(cells)) };
    const own = Object.keys(all).every((column) => kept.has(column))
      ? all
      : Object.fromEntries(Object.entries(all).filter(([column]) => kept.has(column)));
    return {
      ...own,
      [label]: labelCell(own, label, options.nameOf(rows.labels[row])),
      ...added,
      [ID_COLUMN]: idOf(row),
    };
  };
  const [predicted, confidence, decision] = ADDED.map((name) => prefix + name);
  const decided = (row: number) => {
    const outcome = outcomeOf(row);
    return fieldsOf(row, {
      [predicted]: options.nameOf(outcome.predicted),
      [confidence]: outcome.confidence,
      [decision]: outcome.decision,
    });
  };
  const picked = new Set(waitingPicks(audit, rows));
  const tables: [string | undefined, Table][] = [
    [
      out,
      {
        columns: [...columns, predicted, confidence, decision, ID_COLUMN],
        dialect,
        rows: () => layout.rows.values().map(decided),
      },
    ],
    [
      toLabel,
      {
        columns: [...columns, ID_COLUMN],
        dialect,
        rows: () =>
          layout.rows
            .values()
            .filter((row) => picked.has(row))
            .map((row) => fieldsOf(row, {})),
      },
    ],
  ];
  return tables.flatMap(([path, table]): [string, FileWriter][] =>
    path === undefined ? [] : [[path, (draft) => draftWriter(path)(draft, table)]],
  );
}
