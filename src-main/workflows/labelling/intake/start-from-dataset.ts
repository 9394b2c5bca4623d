import { isScale, labelKey } from "../../../analysis/labels.ts";
import { liveOptions, type Question } from "../../../analysis/question/question.ts";
import { digest } from "../../../common/digest.ts";
import { InputError } from "../../../common/errors.ts";
import { datasetAddress } from "../../../../src-shared/dataset-address.ts";
import { grouped, quote } from "../../../../src-shared/wording.ts";
import { addedColumns, formOf, MAX_ROWS } from "../../../formats/labelling/sheet-file.ts";
import { range } from "../../../numerics/vectors.ts";
import { datasetRows, rowReader } from "../../../store/dataset-rows.ts";
import { datasetAbout, showQuestionOf, type Dataset } from "../../../store/datasets.ts";
import { allLabellings } from "../../../store/labellings.ts";
import { labelColumns } from "../../../store/labels.ts";
import { getQuestion } from "../../../store/questions.ts";
import type { Workspace } from "../../../store/workspace.ts";
import { shownLabels } from "../../dataset/browse.ts";
import { withSplit } from "../../dataset/cells.ts";
import { columnOf } from "../../dataset/select.ts";
import type { Selection } from "../../dataset/selection.ts";
import { attachColumn, freeColumn, storedColumn, WrittenLabels } from "../../question/label-column.ts";
import { askedQuestion, fittingColumn, joiningNotes, type Start } from "./choose-question.ts";
import type { Inputs, LabelRequest } from "./inputs.ts";
import { statedClasses } from "./stated-question.ts";

const ROWS_TO_KNOW_AN_OUTPUT_BY = 100;

/**
 * The labels that a dataset came with answer the question that it is first labelled under, as a file's do. They do not
 * where that has other classes, or where the classes are too common to tell.
 */
function ownLabels(
  workspace: Workspace,
  dataset: Dataset,
  asked: Question | undefined,
  inputs: Inputs,
): { column: string; written: WrittenLabels } | undefined {
  const own = labelColumns(workspace, dataset.id).find(({ questionId }) => questionId === dataset.questionId);
  const isInUse = allLabellings(workspace).some(({ datasetId }) => datasetId === dataset.id);
  if (!own || isInUse || getQuestion(workspace, own.questionId).isNamed) return undefined;
  const { labels, options } = shownLabels(workspace, dataset);
  const names = options.live.map(({ name }) => name);
  const wanted = statedClasses(inputs) ?? (asked && liveOptions(asked).map(({ name }) => name));
  const keys = new Set(wanted?.map(labelKey));
  if (wanted && (isScale(names) || !names.every((name) => keys.has(labelKey(name))))) return undefined;
  const written = new WrittenLabels();
  for (const label of labels) written.add(options.nameOf(label));
  return { column: own.name, written };
}

/** A dataset of the workspace. Labels given under one question never answer another, unless `--label` names their column. */
export function startFromDataset(
  workspace: Workspace,
  { dataset, rows }: Pick<Selection, "dataset" | "rows">,
  request: LabelRequest,
  inputs: Inputs,
): Start {
  const { id, name } = dataset;
  if (dataset.rows > MAX_ROWS)
    throw new InputError(`${name} has over ${grouped(MAX_ROWS)} rows, which is the limit. Label it in parts.`);
  const asked = askedQuestion(workspace, request, inputs);
  const all = labelColumns(workspace, id);
  const named =
    request.label === undefined
      ? undefined
      : (all.find(({ name }) => name === request.label)?.name ?? columnOf(workspace, dataset, request.label));
  const elsewhere = all.find((each) => each.questionId === asked?.id && each.name !== (named ?? each.name));
  if (elsewhere)
    throw new InputError(
      `In ${name}, the labels for ${quote(asked?.name)} are in ${quote(elsewhere.name)}. Leave out --label.`,
    );
  const candidates = all.filter((each) => each.name === (named ?? each.name));
  const fitting = (some: typeof all) => fittingColumn(workspace, some, asked, request, inputs);
  const attached =
    fitting(candidates.filter(({ questionId }) => questionId === dataset.questionId)) ?? fitting(candidates);
  const shown = attached || named !== undefined ? undefined : ownLabels(workspace, dataset, asked, inputs);
  const written =
    attached || named === undefined ? (shown?.written ?? new WrittenLabels()) : storedColumn(workspace, dataset, named);
  const notes = joiningNotes(asked, written, name, request);
  const unused = attached || named !== undefined || shown ? undefined : all.find(({ labelsId }) => labelsId > 0);
  if (unused)
    notes.push(
      `The labels in ${quote(unused.name)} are left out, as another question's. If they answer this one, name that column with --label.`,
    );
  const column =
    attached ??
    attachColumn(workspace, dataset, {
      column: named ?? shown?.column ?? freeColumn(workspace, dataset),
      written,
      to: asked ?? request.question,
    });
  if (shown) showQuestionOf(workspace, column);

  const { text, dialect = {} } = datasetAbout(workspace, id);
  const found = new Set(datasetRows(workspace, id).flatMap((row) => Object.keys(withSplit(row))));
  const headed = dialect.header?.map(([each]) => each).filter((each) => found.has(each)) ?? [];
  const columns = [
    ...new Set([...(found.has("split") && !headed.includes("split") ? ["split"] : []), ...headed, ...found]),
  ];
  const top = range(Math.min(dataset.rows, ROWS_TO_KNOW_AN_OUTPUT_BY)).map(rowReader(workspace, id));
  const added = Object.values(
    addedColumns(
      columns,
      top.map(({ fields }) => ({ line: 0, fields })),
    ),
  );
  const own = columns.filter((each) => !added.includes(each));
  const textColumns = text ?? own.filter((each) => String(top[0].fields[each]).trim() === top[0].text).slice(0, 1);
  return {
    subject: column,
    scope: rows ? digest(rows) : "",
    name,
    origin: datasetAddress(id),
    layout: { form: formOf(own, textColumns, column.name, dialect), rows: rows ?? range(dataset.rows), cells: [] },
    notes,
  };
}
