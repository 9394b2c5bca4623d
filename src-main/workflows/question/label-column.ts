import { withLabels } from "../../analysis/question/edits.ts";
import { NO_LABEL, Options, UNWORDED, type Question } from "../../analysis/question/question.ts";
import { cellText } from "../../formats/labelled-texts.ts";
import { findColumn } from "../../formats/tables/columns.ts";
import { columnKey } from "../../formats/tables/table.ts";
import { datasetRows, rowReader } from "../../store/dataset-rows.ts";
import { datasetAbout, type Dataset } from "../../store/datasets.ts";
import { addLabelColumn, addLabels, labelColumns, type LabelColumn } from "../../store/labels.ts";
import { addQuestion, addVersion } from "../../store/questions.ts";
import type { Workspace } from "../../store/workspace.ts";

/** A column's labels as they are written, each spelling kept once. */
export class WrittenLabels {
  readonly #codes: number[] = [];
  readonly #spellings = new Map<string, { code: number; rows: number }>();

  add(label: string | null): void {
    if (label === null) return void this.#codes.push(0);
    const known = this.#spellings.get(label) ?? { code: this.#spellings.size + 1, rows: 0 };
    if (known.rows++ === 0) this.#spellings.set(label, known);
    this.#codes.push(known.code);
  }

  get isEmpty(): boolean {
    return this.#spellings.size === 0;
  }

  /** Sorted, so that the file's order does not choose between spellings that are equally common. */
  get counts(): [label: string, rows: number][] {
    return [...this.#spellings.keys()].sort().map((label) => [label, this.#spellings.get(label)?.rows ?? 0]);
  }

  under(options: Options): number[] {
    const ids = [NO_LABEL, ...this.#spellings.keys().map((label) => options.find(label) as number)];
    return this.#codes.map((code) => ids[code]);
  }
}

export function storedColumn(workspace: Workspace, { id, name }: Dataset, column: string): WrittenLabels {
  const written = new WrittenLabels();
  for (const { position, fields } of datasetRows(workspace, id))
    written.add(Object.hasOwn(fields, column) ? cellText(name, { line: position + 1, fields }, column) : null);
  return written;
}

interface Attachment {
  column: string;
  written: WrittenLabels;
  /** The question that the labels answer, or the name of a new one. By default a new one, named after the column. */
  to?: Question | string;
  author?: string;
}

/** Makes a column's labels the answers to a question. Any that is no option of it yet becomes one. */
export function attachColumn(
  workspace: Workspace,
  dataset: Dataset,
  { column, written, to, author }: Attachment,
): LabelColumn {
  const isOwn = typeof to !== "object";
  const name = `${dataset.name}/${column}`;
  const question = isOwn
    ? addQuestion(workspace, { name: to ?? name, isNamed: to !== undefined }, withLabels(UNWORDED, written.counts))
    : addVersion(workspace, to, withLabels(to, written.counts));
  const subject = { datasetId: dataset.id, questionId: question.id };
  const labelsId = written.isEmpty
    ? 0
    : addLabels(workspace, subject, {
        author: author ?? null,
        source: dataset.origin,
        chosen: "own",
        isCorrection: false,
        rows: null,
        options: written.under(new Options(question)),
      });
  return addLabelColumn(workspace, { ...subject, name: column, isOwn, labelsId });
}

export function findOwnColumn(workspace: Workspace, { id }: Dataset, column: string): LabelColumn | undefined {
  return labelColumns(workspace, id).find(({ name, isOwn }) => isOwn && name === column);
}

/** Where a dataset's labels for a further question will be written: never over a column that holds something else. */
export function freeColumn(workspace: Workspace, dataset: Dataset): string {
  const used = labelColumns(workspace, dataset.id).map(({ name }) => name);
  const { label } = datasetAbout(workspace, dataset.id);
  if (label !== undefined && !used.includes(label) && storedColumn(workspace, dataset, label).isEmpty) return label;
  const taken = [...Object.keys(rowReader(workspace, dataset.id)(0).fields), ...used];
  let name = "label";
  for (let count = 1; findColumn(taken, columnKey(name)); count++)
    name = `credence_label${count > 1 ? `_${count}` : ""}`;
  return name;
}
