import type { LabellingSummary } from "../../analysis/labelling.ts";
import { NONE_OF_THESE, Options, UNSURE } from "../../analysis/question/question.ts";
import { meantAs } from "../../analysis/question/spelling.ts";
import { InputError } from "../../common/errors.ts";
import { quote } from "../../../src-shared/wording.ts";
import { labellingReport } from "../../formats/labelling/report.ts";
import { ID_COLUMN, readRowId, rowId, type RowId } from "../../formats/labelling/sheet-file.ts";
import type { Report } from "../../formats/report.ts";
import { datasetTexts, textReader } from "../../store/dataset-rows.ts";
import { datasetAbout, getDataset } from "../../store/datasets.ts";
import { deleteUnneeded } from "../../store/dependents.ts";
import {
  getLabelling,
  listLabellings,
  readSummary,
  removeLabelling,
  saveSummary,
  versionOf,
  type Labelling,
  type LabellingEntry,
} from "../../store/labellings.ts";
import { eachLabel, labelRecords, standingLabels, type LabelRecord } from "../../store/labels.ts";
import { getQuestion } from "../../store/questions.ts";
import { atomically, atOneMoment, withWorkspace, type Workspace } from "../../store/workspace.ts";
import { giveLabels } from "../question/give-labels.ts";
import { rowFinder, rowNamer } from "./row-ids.ts";
import { standingOf } from "./standing.ts";
import { readState } from "./state.ts";
import { summarise } from "./summary.ts";

interface Request {
  workspace: string;
  id: number;
}

export interface ShownLabelling extends LabellingSummary {
  origin: string;
  questionId: number;
  /** A label that is no class yet becomes one without more ado. */
  takesNewLabels: boolean;
  /** The label for a text that no class fits. */
  none: string;
  report: Report;
}

/** Under its labels of today. That needs no fit, and spends no δ. */
function currentSummary(workspace: Workspace, id: number): LabellingSummary {
  const { summary, isCurrent } = readSummary(workspace, id);
  if (summary && isCurrent) return summary;
  const [state, version] = atOneMoment(workspace, () => [readState(workspace, id), versionOf(workspace, id)] as const);
  const made = summarise(standingOf(state));
  atomically(workspace, () => version === versionOf(workspace, id) && saveSummary(workspace, id, made, version));
  return made;
}

export function showLabelling({ workspace: path, id }: Request): Promise<ShownLabelling> {
  return withWorkspace(path, (workspace) => {
    const { origin, questionId } = getLabelling(workspace, id);
    const [summary, question] = [currentSummary(workspace, id), getQuestion(workspace, questionId)];
    const options = new Options(question);
    const none = options.nameOf(options.none ?? 0) ?? NONE_OF_THESE;
    return {
      ...summary,
      origin,
      questionId,
      takesNewLabels: !question.isClosed,
      none,
      report: labellingReport(summary),
    };
  });
}

export function currentLabellings({
  workspace: path,
}: {
  workspace: string;
}): Promise<{ labellings: LabellingEntry[] }> {
  return withWorkspace(path, (workspace) => {
    for (const { id, isCurrent } of listLabellings(workspace)) if (!isCurrent) currentSummary(workspace, id);
    return { labellings: listLabellings(workspace) };
  });
}

/** Its sample, tests and promise go. Its labels stay with their dataset and question. */
export function deleteLabelling({ workspace: path, id }: Request): Promise<{ name: string }> {
  return withWorkspace(path, (workspace) =>
    atomically(workspace, () => {
      const { name } = getLabelling(workspace, id);
      removeLabelling(workspace, id);
      deleteUnneeded(workspace);
      return { name };
    }),
  );
}

/** A `credence_id`, or the number at its end. */
function rowNamed(workspace: Workspace, { id, uid, datasetId }: Labelling, given: string): number {
  const named: RowId | undefined = /^[1-9]\d*$/.test(given) ? { uid, row: Number(given) - 1 } : readRowId(given);
  const row = named?.tag ? rowFinder(datasetTexts(workspace, datasetId))(named) : named?.row;
  if (named?.uid !== uid || row === undefined || row >= getDataset(workspace, datasetId).rows)
    throw new InputError(
      `Labelling ${id} has no row ${quote(given)}. Give a row's ${ID_COLUMN}, such as ${rowId({ uid, row: 0 })}, or the number at its end.`,
    );
  return row;
}

const CORRECTION = { chosen: "own", isCorrection: true } as const;

export function setLabel(
  workspace: Workspace,
  id: number,
  row: string,
  label: string | null,
  { author, newLabels }: { author?: string; newLabels?: boolean },
): { row: number; text: string; label: string | null; isNew: boolean } {
  const labelling = getLabelling(workspace, id);
  const position = rowNamed(workspace, labelling, row);
  const options = new Options(getQuestion(workspace, labelling.questionId));
  const isNew = label !== null && options.find(label) === undefined;
  const meant =
    isNew &&
    !newLabels &&
    meantAs(
      label,
      options.live.map(({ name }) => name),
    );
  if (meant)
    throw new InputError(
      `There is no class ${quote(label)}. Was ${quote(meant)} meant? If it is a new class, add --new-labels.`,
    );
  giveLabels(workspace, labelling, [[position, label]], { ...CORRECTION, author, isNewClass: newLabels });
  return { row: position + 1, text: textReader(workspace, labelling.datasetId)(position), label, isNew };
}

/** Takes these rows' labels back or, with none named, every "?". */
export function reopenRows(workspace: Workspace, id: number, rows: string[], author?: string): { rows: number } {
  const labelling = getLabelling(workspace, id);
  const options = new Options(getQuestion(workspace, labelling.questionId));
  const labels = standingLabels(
    labelRecords(workspace, labelling),
    getDataset(workspace, labelling.datasetId).rows,
    options,
  );
  const positions =
    rows.length > 0
      ? rows.map((row) => rowNamed(workspace, labelling, row)).filter((row) => labels[row] !== 0)
      : [...labels.keys()].filter((row) => labels[row] === UNSURE);
  if (positions.length > 0)
    giveLabels(
      workspace,
      labelling,
      positions.map((row) => [row, null]),
      { ...CORRECTION, author },
    );
  return { rows: positions.length };
}

export interface GivenLabel extends Pick<LabelRecord, "author" | "source" | "chosen" | "at"> {
  id: string;
  /** Null where the row's label was taken back. */
  label: string | null;
}

/** Every label that was ever given, the oldest first. */
export function labelHistory({
  workspace: path,
  id,
  row,
}: Request & { row?: string }): Promise<{ labels: GivenLabel[] }> {
  return withWorkspace(path, (workspace) => {
    const labelling = getLabelling(workspace, id);
    const wanted = row === undefined ? undefined : rowNamed(workspace, labelling, row);
    const [options, labels] = [new Options(getQuestion(workspace, labelling.questionId)), [] as GivenLabel[]];
    const { uid, datasetId } = labelling;
    const idOf = rowNamer(uid, textReader(workspace, datasetId), datasetAbout(workspace, datasetId).addedFrom);
    eachLabel(labelRecords(workspace, labelling), (position, label, { author, source, chosen, at }) => {
      if (position === (wanted ?? position))
        labels.push({ id: idOf(position), label: options.nameOf(label), author, source, chosen, at });
    });
    return { labels };
  });
}
