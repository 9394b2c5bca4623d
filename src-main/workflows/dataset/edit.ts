import { stratify } from "../../analysis/dataset/stratify.ts";
import { InputError } from "../../common/errors.ts";
import { SPLITS } from "../../common/splits.ts";
import { quote } from "../../../src-shared/wording.ts";
import { applyEdit, undoEdit } from "../../store/dataset-edits.ts";
import { getDataset } from "../../store/datasets.ts";
import { withWorkspace } from "../../store/workspace.ts";
import { catalogueOf } from "./browse.ts";

export type DatasetEdit =
  | { kind: "label"; position: number; label: string | null }
  /** Renaming to a label that exists merges the two. */
  | { kind: "rename"; from: string; to: string }
  | { kind: "split"; shares: number[]; seed: number }
  | { kind: "undo" };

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
    const dataset = getDataset(workspace, id);
    if (edit.kind === "undo") return undoEdit(workspace, id);
    if (edit.kind === "label") {
      if (edit.position >= dataset.rows) throw new InputError(`${dataset.name} has no row ${edit.position + 1}.`);
      return applyEdit(workspace, id, `the label of row ${edit.position + 1}`, {
        column: "label",
        positions: [edit.position],
        after: [edit.label],
      });
    }
    const catalogue = catalogueOf(workspace, dataset);
    if (edit.kind === "rename") {
      const positions = Array.from(catalogue.select({ label: edit.from }).rows);
      if (positions.length === 0) throw new InputError(`No row has the label ${quote(edit.from)}.`);
      return applyEdit(workspace, id, `renaming ${quote(edit.from)}`, {
        column: "label",
        positions,
        after: positions.map(() => edit.to),
      });
    }
    const after = Array.from(
      stratify(catalogue.labels, catalogue.texts.groups, edit.shares, edit.seed),
      (part) => SPLITS[part],
    );
    applyEdit(workspace, id, "the new splits", { column: "split", positions: [...after.keys()], after });
  });
}
