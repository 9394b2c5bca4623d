import { stratify } from "../../analysis/dataset/stratify.ts";
import { labelKey } from "../../analysis/labels.ts";
import { merged, optionNamed, renamed, restored } from "../../analysis/question/edits.ts";
import { liveOptions } from "../../analysis/question/question.ts";
import { InputError } from "../../common/errors.ts";
import { SPLITS } from "../../common/splits.ts";
import { counted, quote } from "../../../src-shared/wording.ts";
import { addEdit, changesSince, lastEdit, setSplits, type Change } from "../../store/dataset-edits.ts";
import { getDataset, type Dataset } from "../../store/datasets.ts";
import { addVersion, getQuestion } from "../../store/questions.ts";
import { atomically, withWorkspace, type Workspace } from "../../store/workspace.ts";
import { saveEdit } from "../question/edit.ts";
import { giveLabels } from "../question/give-labels.ts";
import { attachColumn, freeColumn, WrittenLabels } from "../question/label-column.ts";
import { catalogueOf, shownLabels } from "./browse.ts";

export type DatasetEdit =
  | { kind: "label"; position: number; label: string | null }
  /** Renaming to a label that exists merges the two. */
  | { kind: "rename"; from: string; to: string }
  | { kind: "split"; shares: number[]; seed: number }
  /** With an id, only that edit, so that asking twice undoes one. */
  | { kind: "undo"; editId?: number };

const CORRECTION = { chosen: "own", isCorrection: true } as const;

function relabel(workspace: Workspace, dataset: Dataset, position: number, label: string | null): [string, Change] {
  if (position >= dataset.rows) throw new InputError(`${dataset.name} has no row ${position + 1}.`);
  const { labels, options } = shownLabels(workspace, dataset);
  const questionId =
    dataset.questionId ??
    attachColumn(workspace, dataset, { column: freeColumn(workspace, dataset), written: new WrittenLabels() })
      .questionId;
  giveLabels(workspace, { datasetId: dataset.id, questionId }, [[position, label]], CORRECTION);
  const before = [options.nameOf(labels[position])];
  return [`the label of row ${position + 1}`, { column: "label", questionId, positions: [position], before }];
}

function rename(workspace: Workspace, dataset: Dataset, from: string, to: string): [string, Change] {
  if (dataset.questionId === null) throw new InputError(`No row has the label ${quote(from)}.`);
  const question = getQuestion(workspace, dataset.questionId);
  const { id } = optionNamed(question, from);
  const rows = shownLabels(workspace, dataset).labels.filter((label) => label === id).length;
  const other = liveOptions(question).find((option) => option.id !== id && labelKey(option.name) === labelKey(to));
  const next = saveEdit(workspace, question, other ? merged(question, id, other.id) : renamed(question, id, to));
  const before = question.options.filter((option, at) => option !== next.options[at]);
  return [`renaming ${quote(from)} in ${counted(rows, "row")}`, { column: "class", questionId: question.id, before }];
}

function takeBack(workspace: Workspace, datasetId: number, change: Change): Change {
  if (change.column === "split") return setSplits(workspace, datasetId, change.positions, change.before);
  const { questionId } = change;
  if (change.column === "label") {
    const labels = change.positions.map((row, at): [number, string | null] => [row, change.before[at]]);
    giveLabels(workspace, { datasetId, questionId }, labels, CORRECTION);
  } else {
    const question = getQuestion(workspace, questionId);
    addVersion(workspace, question, restored(question, change.before));
  }
  return change;
}

function undo(workspace: Workspace, id: number, editId: number | undefined): void {
  const edit = lastEdit(workspace, id);
  if (!edit || edit.id !== (editId ?? edit.id)) return;
  const [change] = changesSince(workspace, id, edit.id - 1);
  addEdit(workspace, id, `Undo: ${edit.description}`, takeBack(workspace, id, change), edit.id);
}

export function editDataset({
  workspace: path,
  id,
  edit,
}: {
  workspace: string;
  id: number;
  edit: DatasetEdit;
}): Promise<void> {
  return withWorkspace(path, (workspace) => {
    if (edit.kind === "split") {
      const { labels, texts } = catalogueOf(workspace, getDataset(workspace, id));
      const after = Array.from(stratify(labels, texts.groups, edit.shares, edit.seed), (part) => SPLITS[part]);
      return atomically(workspace, () =>
        addEdit(workspace, id, "the new splits", setSplits(workspace, id, [...after.keys()], after)),
      );
    }
    atomically(workspace, () => {
      const dataset = getDataset(workspace, id);
      if (edit.kind === "undo") return undo(workspace, id, edit.editId);
      const done =
        edit.kind === "label"
          ? relabel(workspace, dataset, edit.position, edit.label)
          : rename(workspace, dataset, edit.from, edit.to);
      addEdit(workspace, id, ...done);
    });
  });
}
