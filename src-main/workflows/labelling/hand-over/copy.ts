import { hasAllTests, joinedAudit, testsBeyond } from "../../../analysis/audit/join.ts";
import { copyKey } from "../../../analysis/copies.ts";
import { Options, type Question } from "../../../analysis/question/question.ts";
import { counted, quote } from "../../../../src-shared/wording.ts";
import { getDataset } from "../../../store/datasets.ts";
import {
  addLabelling,
  findLabelling,
  readPart,
  readSummary,
  savePart,
  saveSummary,
  updateLabelling,
  type Labelling,
  type Layout,
} from "../../../store/labellings.ts";
import { addLabelColumn, labelColumns } from "../../../store/labels.ts";
import { findQuestion, getQuestion } from "../../../store/questions.ts";
import { addSeenRows } from "../../../store/review-queue.ts";
import { listRuns } from "../../../store/runs.ts";
import { copyDataset, copyLabels, copyQuestion, copyRun, joinRows, sharedOptions } from "../../../store/transfer.ts";
import { atomically, atOneMoment, type Workspace } from "../../../store/workspace.ts";
import { readState, type LabellingState } from "../state.ts";
import { joinLabels, translated, type Joined } from "./join-labels.ts";
import { lentBy, takeLentLabels, type Place } from "./lent-labels.ts";

export interface Copied {
  labelling: Labelling;
  notes: string[];
}

/** Their sample, tests, predictor and settings, with the runs that those need. */
function takeProgress(from: Workspace, state: LabellingState, to: Workspace, labelling: Labelling): void {
  const { labelling: source, rows } = state;
  const lent = takeLentLabels(to, getQuestion(to, labelling.questionId), lentBy(from, state), source.origin);
  const place = ({ text }: { text: string }): Place | undefined => {
    const group = rows.copies.find(text);
    return group === undefined ? lent.get(copyKey(text)) : [labelling.datasetId, rows.copies.rowsOf[group][0]];
  };
  const copied = (run: number | undefined) =>
    listRuns(from).some(({ id }) => id === run) ? copyRun(from, to, run as number, labelling.questionId, place) : 0;
  const { teacher, run } = source.settings;
  const settings = {
    ...source.settings,
    run: run && { ...run, id: copied(run.id) },
    teacher: teacher && { ...teacher, runId: copied(teacher.runId) },
  };
  updateLabelling(to, { ...labelling, settings });
  savePart(to, labelling.id, "audits", state.audit);
  savePart(to, labelling.id, "predictors", state.predictor);
  savePart(to, labelling.id, "used_policies", state.policy);
  addSeenRows(to, labelling.id, state.seen);
  const { summary } = readSummary(from, source.id);
  if (summary) saveSummary(to, labelling.id, summary, null);
}

function firstCopy(from: Workspace, state: LabellingState, to: Workspace): Copied {
  const { labelling: source, question: theirs } = state;
  const ours = findQuestion(to, { uid: theirs.uid });
  const isApart = ours !== undefined && sharedOptions(from, theirs, to, ours) !== Infinity;
  const question = copyQuestion(from, theirs, to, isApart ? `${theirs.uid} ${source.uid}` : theirs.uid);
  const subject = { datasetId: copyDataset(from, to, source.datasetId), questionId: question.id };
  const ids = copyLabels(from, source, to, subject);
  const column = labelColumns(from, source.datasetId).find(({ questionId }) => questionId === source.questionId);
  if (column && !labelColumns(to, subject.datasetId).some(({ questionId }) => questionId === question.id))
    addLabelColumn(to, { ...column, ...subject, labelsId: ids.get(column.labelsId) ?? 0 });
  const labelling = addLabelling(to, { ...source, ...subject });
  savePart(to, labelling.id, "layouts", state.layout);
  takeProgress(from, state, to, labelling);
  const apart = `Its question was edited both here and there, so here it is a question of its own, ${quote(question.name)}.`;
  return {
    labelling,
    notes: isApart
      ? [apart]
      : question.name === theirs.name
        ? []
        : [`Here its question is called ${quote(question.name)}.`],
  };
}

function joinedText({ labels, disagreements }: Joined): string[] {
  const disputed = `The two sides disagree on ${counted(disagreements, "row")}. The later label counts, and the labelling lists both.`;
  return [
    `It was here already, and brought labels for ${counted(labels, "row")}.`,
    ...(disagreements ? [disputed] : []),
  ];
}

function mergeNotes(ours: Question, theirs: Question): string[] {
  const [own, other] = [new Options(ours), new Options(theirs)];
  return theirs.options.flatMap(({ name, mergedInto }) =>
    mergedInto && own.find(name) !== own.find(other.get(mergedInto).name)
      ? `There ${quote(name)} was merged into ${quote(other.get(mergedInto).name)}, so its later labels say that for both.`
      : [],
  );
}

/** All labels and rows are joined. Their sample, settings and promise take over only if they went on from all of ours. */
function laterCopy(from: Workspace, state: LabellingState, to: Workspace, labelling: Labelling): Copied {
  const { id, datasetId, questionId } = labelling;
  const { question: theirs, labelling: source } = state;
  const shared = sharedOptions(from, theirs, to, getQuestion(to, questionId));
  const question = shared === Infinity ? copyQuestion(from, theirs, to, theirs.uid) : getQuestion(to, questionId);
  const rowsBefore = getDataset(to, datasetId).rows;
  const places = joinRows(from, source.datasetId, to, datasetId);
  const records = translated(to, question, theirs, shared, state.records).map((record) => ({
    ...record,
    rows: record.rows?.map((row) => places[row]) ?? null,
  }));
  const joined = joinLabels(to, labelling, records);

  const layout = readPart(to, id, "layouts") as Layout;
  const added = state.layout.rows.map((row) => places[row]).filter((row) => row >= rowsBefore);

  const [audit, notes] = [readPart(to, id, "audits"), joinedText(joined)];
  const [ourCourse, theirCourse] = [labelling, source].map(({ settings }) => settings.course ?? []);
  const hasNewTests = testsBeyond(state.audit, audit).length > 0;
  const hasOurCourse = ourCourse.every((choice, at) => choice === theirCourse[at]);
  const hasOurIds = shared === Infinity && places.length >= rowsBefore && places.every((place, row) => place === row);
  const hasMore = hasNewTests || theirCourse.length > ourCourse.length || (joined.labels > 0 && !joined.hasOwn);
  if (hasOurIds && hasOurCourse && hasMore && hasAllTests(state.audit, audit)) {
    if (theirCourse.length > ourCourse.length)
      notes.push("Its settings, its sample or the rows left out had been changed there, and now hold here.");
    const [all, present] = [[...layout.rows, ...(layout.dropped ?? []), ...added], new Set(state.layout.rows)];
    savePart(to, id, "layouts", {
      ...layout,
      rows: all.filter((row) => present.has(row)),
      dropped: state.layout.dropped,
    });
    takeProgress(from, state, to, labelling);
    return { labelling, notes };
  }
  savePart(to, id, "layouts", { ...layout, rows: [...layout.rows, ...added] });
  if (shared === Infinity) takeLentLabels(to, question, lentBy(from, state), source.origin);
  else
    notes.push(
      "The classes were edited on both sides. Those here stand, with any new ones of the file's.",
      ...mergeNotes(question, theirs),
    );
  if (!hasOurCourse)
    notes.push("The settings, the sample or the rows left out have been changed here since, and those here stand.");
  if (hasNewTests) notes.push("Its tests count against δ, but give no promise here.");
  savePart(to, id, "audits", audit && joinedAudit(audit, state.audit, places));
  addSeenRows(
    to,
    id,
    state.seen.map((row) => places[row]),
  );
  updateLabelling(to, labelling);
  return { labelling, notes };
}

/** Copies a labelling with all that its next step needs, or joins it with an earlier copy. */
export function copyLabelling(from: Workspace, id: number, to: Workspace): Copied {
  const state = atOneMoment(from, () => readState(from, id));
  return atomically(to, () => {
    const known = findLabelling(to, state.labelling.uid);
    return known ? laterCopy(from, state, to, known) : firstCopy(from, state, to);
  });
}
