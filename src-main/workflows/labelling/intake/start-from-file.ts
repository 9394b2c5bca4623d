import { basename } from "node:path";
import { withListed, withNone } from "../../../analysis/question/edits.ts";
import { liveOptions, Options, UNWORDED, type Question } from "../../../analysis/question/question.ts";
import { digest } from "../../../common/digest.ts";
import { InputError } from "../../../common/errors.ts";
import { counted, quote, quoteAll } from "../../../../src-shared/wording.ts";
import {
  cellText,
  describeColumns,
  splitColumn,
  splitOfRow,
  textColumns,
  textOf,
} from "../../../formats/labelled-texts.ts";
import { formOf, labelColumn, markOf, type SheetFile } from "../../../formats/labelling/sheet-file.ts";
import { range } from "../../../numerics/vectors.ts";
import { addDatasetRows, flatRows } from "../../../store/dataset-rows.ts";
import {
  addAbout,
  beginDataset,
  completeDataset,
  datasetsFrom,
  findDataset,
  getDataset,
  setListed,
  type Dataset,
  type DatasetAbout,
} from "../../../store/datasets.ts";
import { allLabellings, type Labelling, type Layout } from "../../../store/labellings.ts";
import { labelColumns, type Subject } from "../../../store/labels.ts";
import { getQuestion } from "../../../store/questions.ts";
import type { Workspace } from "../../../store/workspace.ts";
import { filesKey } from "../../dataset/files-key.ts";
import { attachColumn, WrittenLabels } from "../../question/label-column.ts";
import { askedQuestion, fittingColumn, joiningNotes, type Start } from "./choose-question.ts";
import type { Inputs, LabelRequest } from "./inputs.ts";
import { checkAreOptions, checkLabelsAreInPlace, checkSpelling } from "./returned-labels.ts";
import { statedClasses } from "./stated-question.ts";

const rowsMarked = (file: SheetFile, mark: string) =>
  file.rows.flatMap((row, at) => (markOf(file, row) === mark ? at : []));

function storeFile(
  workspace: Workspace,
  key: string,
  name: string,
  file: SheetFile,
  text: string[],
  label: string,
): Dataset {
  const { path, rows, dialect } = file;
  const id = beginDataset(workspace, { key, name, origin: path });
  const about: DatasetAbout = { text, label, dialect };
  const split = splitColumn(file.sample.slice(1));
  const onOdd = ({ message }: InputError) => (about.splitProblem ??= message);
  const stored = rows.map((row) => ({
    split: splitOfRow(path, row, split, onOdd),
    text: textOf(path, row, text),
    fields: row.fields,
  }));
  if (stored.every((row) => row.text === ""))
    throw new InputError(`${path} has no text in ${quoteAll(text)}. Name the column with --text.`);
  addDatasetRows(workspace, id, 0, flatRows(stored));
  addAbout(workspace, id, about);
  return completeDataset(workspace, id, rows.length);
}

/** A labelling from before workspace format 5 did not keep its input's bytes, and knows that file by its texts and labels. */
function earlierKey({ path, rows }: SheetFile, text: string[], label: string): string {
  const squeezed = (words: string) => words.toLowerCase().replace(/\s+/g, "");
  return digest(
    basename(path),
    rows.map((row) => [squeezed(textOf(path, row, text)), cellText(path, row, label)]),
  );
}

function checkFileLabels(
  file: SheetFile,
  column: string,
  asked: Question | undefined,
  request: LabelRequest,
  inputs: Inputs,
): void {
  checkLabelsAreInPlace(file, column);
  const labels = file.rows.flatMap((row) => {
    const written = cellText(file.path, row, column);
    return written === null ? [] : { path: file.path, line: row.line, written, isCheck: markOf(file, row) === "check" };
  });
  const listed = inputs.options ? withListed(UNWORDED, inputs.options) : (asked ?? UNWORDED);
  const options = new Options(request.none === undefined ? listed : withNone(listed, request.none));
  const isClosed = !inputs.policy && (inputs.options !== undefined || listed.isClosed);
  const known = asked && new Options(asked);
  checkAreOptions(
    labels.filter(({ written }) => known?.find(written) === undefined),
    { isClosed },
    options,
  );
  if (isClosed || request.newLabels) return;
  const trained = new Options(
    withListed(UNWORDED, [
      ...new Set(labels.flatMap(({ written, isCheck }) => (isCheck || /^\?+$/.test(written) ? [] : written))),
    ]),
  );
  checkSpelling(
    labels.filter(({ written, isCheck }) => isCheck && trained.find(written) === undefined),
    trained.live.map(({ name }) => name),
  );
}

/** A file that no labelling wrote: a labelling's own input again, or else a new dataset. */
export function startFromFile(
  workspace: Workspace,
  { file, name }: { file: SheetFile; name: string },
  request: LabelRequest,
  inputs: Inputs,
): Start {
  const { path, added } = file;
  if (file.rows.every((row) => markOf(file, row) === "check") && file.rows.some((row) => markOf(file, row))) {
    checkLabelsAreInPlace(file, labelColumn(file, [], request.label, undefined));
    throw new InputError(
      `${path} holds only check rows, of no labelling that this workspace has. Give the whole file, and this one to --answers.`,
    );
  }
  const text = textColumns(path, file.sample, request, Object.values(added));
  const key = filesKey(name, [[null, file.digest]], text, request);
  const asked = askedQuestion(workspace, request, inputs);
  const classes = statedClasses(inputs) ?? (asked && liveOptions(asked).map(({ name }) => name));

  const whole = allLabellings(workspace).filter(({ scope }) => scope === "");
  const on = (datasets: Dataset[]) => whole.filter(({ datasetId }) => datasets.some(({ id }) => id === datasetId));
  const columnOf = ({ datasetId, questionId }: Subject) =>
    labelColumns(workspace, datasetId).find((each) => each.questionId === questionId)?.name;
  const begun = on(datasetsFrom(workspace, key));
  const used = new Set(begun.filter(({ questionId }) => questionId === (asked?.id ?? questionId)).map(columnOf));
  // With no flag that says otherwise, a second run takes the column of the first.
  const isRepeated =
    request.label === undefined &&
    used.size === 1 &&
    (asked !== undefined || (classes === undefined && request.question === undefined));
  const label = isRepeated ? ([...used][0] as string) : labelColumn(file, text, request.label, classes);
  const notes = file.columns.length > 2 && !(request.text && request.label) ? [describeColumns(text, label)] : [];
  const earlier = whole.some((each) => each.name === basename(path))
    ? on(datasetsFrom(workspace, earlierKey(file, text, label)))
    : [];

  const layout: Layout = {
    form: formOf(file.columns, text, label, file.dialect),
    rows: range(file.rows.length),
    cells: [],
  };
  const isOnColumn = (each: Labelling) => columnOf(each) === label;
  const own = [...begun, ...earlier].filter(isOnColumn);
  const marked =
    added.decision === undefined ? undefined : { given: rowsMarked(file, "given"), check: rowsMarked(file, "check") };
  const common = { layout, notes, marked, name: basename(path), origin: path, scope: "" };
  const labelling = fittingColumn(workspace, own, asked, request, inputs);
  if (labelling) return { ...common, subject: labelling };
  if (own.length > 0) {
    const names = own.map(({ questionId }) => getQuestion(workspace, questionId).name);
    const removed = names.includes(request.question ?? "") ? "the removed " : "";
    notes.push(
      `This is another question than ${removed}${quoteAll(names)}, of which the file has ${counted(own.length, "labelling")}. Each keeps its own labels.`,
    );
  }

  const dataset = findDataset(workspace, key) ?? storeFile(workspace, key, name, file, text, label);
  setListed(workspace, dataset.id, true);
  const columns = labelColumns(workspace, dataset.id);
  const elsewhere = columns.find((each) => each.questionId === asked?.id && each.name !== label);
  if (elsewhere)
    throw new InputError(
      `In ${path}, the labels for ${quote(asked?.name)} are in ${quote(elsewhere.name)}. For ${quote(label)}, name another question with --question.`,
    );
  checkFileLabels(file, label, asked, request, inputs);
  const written = new WrittenLabels();
  for (const row of file.rows) written.add(cellText(path, row, label));
  const attached = fittingColumn(
    workspace,
    columns.filter(({ name }) => name === label),
    asked,
    request,
    inputs,
  );
  if (attached) return { ...common, subject: attached };
  notes.push(...joiningNotes(asked, written, path, request));
  const attachment = { column: label, written, to: asked ?? request.question, author: request.author };
  return { ...common, subject: attachColumn(workspace, getDataset(workspace, dataset.id), attachment) };
}
