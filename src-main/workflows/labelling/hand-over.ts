import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Audit } from "../../analysis/audit/audit.ts";
import { copyKey } from "../../analysis/copies.ts";
import type { FrozenPredictions } from "../../analysis/labelling.ts";
import { digest } from "../../common/digest.ts";
import { InputError } from "../../common/errors.ts";
import { counted, quote } from "../../../src-shared/wording.ts";
import { checkIsNew, writeWhole } from "../../formats/whole-files.ts";
import { getDataset } from "../../store/datasets.ts";
import {
  addLabelling,
  allLabellings,
  findLabelling,
  savePart,
  saveSummary,
  readSummary,
  updateLabelling,
  readPart,
  type Labelling,
} from "../../store/labellings.ts";
import { addLabelColumn, addLabels, labelColumns, labelledDatasets, labelRecords } from "../../store/labels.ts";
import { addSeenRows } from "../../store/review-queue.ts";
import { listRuns } from "../../store/runs.ts";
import { copyDataset, copyLabels, copyQuestion, copyRun, diverged, storeDataset } from "../../store/transfer.ts";
import { atomically, atOneMoment, withWorkspace, type Workspace } from "../../store/workspace.ts";
import { readState, type LabellingState } from "./state.ts";

type Place = [dataset: number, row: number];

/** Of the question's other datasets, only the labelled texts travel, as one dataset. Gives where each then stands. */
function copyBorrowed(
  from: Workspace,
  to: Workspace,
  { borrowed, question }: LabellingState,
  questionId: number,
): Map<string, Place> {
  if (borrowed.length === 0) return new Map();
  const lent = borrowed.flatMap(({ text, labels }) => labels.map((label) => ({ text, label })));
  const earlier = {
    ...getDataset(from, borrowed[0].datasetId),
    key: digest(question.uid, lent),
    name: `earlier labels for ${question.name}`,
  };
  const { id: datasetId } = storeDataset(
    to,
    earlier,
    lent.map(({ text }) => ({ split: null, text, fields: { text } })),
  );
  const subject = { datasetId, questionId };
  if (!labelledDatasets(to, questionId).includes(datasetId)) {
    const options = lent.map(({ label }) => label);
    const labelsId = addLabels(to, subject, {
      author: null,
      source: earlier.origin,
      chosen: "own",
      isCorrection: false,
      rows: null,
      options,
    });
    addLabelColumn(to, { ...subject, name: "label", isOwn: false, labelsId });
  }
  return new Map(lent.map(({ text }, row) => [copyKey(text), [datasetId, row]]));
}

const testKeys = (audit: Audit | undefined) => new Set(audit?.tests.map(({ sampleKey, at }) => `${sampleKey} ${at}`));

/** The side that has gone further goes on. Tests that only the other has made still count against δ. */
function joinedAudit(
  ours: Audit<FrozenPredictions> | undefined,
  theirs: Audit<FrozenPredictions> | undefined,
  areTheirsLater: boolean,
) {
  const [own, other] = [testKeys(ours), testKeys(theirs)];
  const takesTheirs = other.isSupersetOf(own) && (other.size > own.size || areTheirsLater);
  if (takesTheirs || !ours || !theirs) return { takesTheirs: takesTheirs || !ours, audit: theirs ?? ours };
  const unknown = theirs.tests.filter(({ sampleKey, at }) => !own.has(`${sampleKey} ${at}`));
  return {
    takesTheirs,
    audit: {
      ...ours,
      tests: [
        ...unknown.map((test) => ({ ...test, terms: { ...test.terms, signal: "elsewhere" }, certificate: undefined })),
        ...ours.tests,
      ],
    },
  };
}

/** Copies a labelling with all that its next step needs, or joins it with an earlier copy. */
function copyLabelling(from: Workspace, id: number, to: Workspace): Labelling {
  const state = atOneMoment(from, () => readState(from, id));
  const { labelling: source, layout, predictor, policy, seen, rows } = state;
  return atomically(to, () => {
    const known = findLabelling(to, source.uid);
    const { id: questionId } = copyQuestion(from, to, source.questionId);
    if (known && known.questionId !== questionId) throw diverged(`The labelling of ${quote(source.name)}`);
    const subject = { datasetId: copyDataset(from, to, source.datasetId, known?.datasetId), questionId };
    const [hadLabels, ids] = [labelRecords(to, subject).length, copyLabels(from, source, to, subject)];
    const column = labelColumns(from, source.datasetId).find((each) => each.questionId === source.questionId);
    if (column && !labelColumns(to, subject.datasetId).some((each) => each.questionId === questionId))
      addLabelColumn(to, { ...column, ...subject, labelsId: ids.get(column.labelsId) ?? 0 });
    const lent = known ? new Map<string, Place>() : copyBorrowed(from, to, state, questionId);

    const labelling = known ?? addLabelling(to, { ...source, ...subject });
    const { takesTheirs, audit } = joinedAudit(
      readPart(to, labelling.id, "audits"),
      state.audit,
      ids.size >= labelRecords(to, subject).length && ids.size > hadLabels,
    );
    savePart(to, labelling.id, "audits", audit);
    addSeenRows(to, labelling.id, seen);
    if (!takesTheirs) return (updateLabelling(to, labelling), labelling);

    const place = ({ text }: { text: string }): Place | undefined => {
      const group = rows.copies.find(text);
      return group === undefined ? lent.get(copyKey(text)) : [subject.datasetId, rows.copies.rowsOf[group][0]];
    };
    const copied = (run: number | undefined) =>
      listRuns(from).some((each) => each.id === run) ? copyRun(from, to, run as number, questionId, place) : undefined;
    const { teacher, run } = source.settings;
    const settings = {
      ...source.settings,
      run: run && { ...run, id: copied(run.id) ?? 0 },
      teacher: teacher && { ...teacher, runId: copied(teacher.runId) ?? 0 },
    };
    updateLabelling(to, { ...labelling, settings });
    savePart(to, labelling.id, "layouts", layout);
    savePart(to, labelling.id, "predictors", predictor);
    savePart(to, labelling.id, "used_policies", policy);
    const { summary } = readSummary(from, id);
    if (summary) saveSummary(to, labelling.id, summary, null);
    return labelling;
  });
}

/** The file is a workspace with this labelling alone, so every later Credence can open it. */
export async function packLabelling({
  workspace,
  id,
  out,
}: {
  workspace: string;
  id: number;
  out: string;
}): Promise<{ out: string }> {
  checkIsNew(out);
  await withWorkspace(workspace, (from) =>
    writeWhole([[out, (draft) => withWorkspace(draft, (to) => void copyLabelling(from, id, to))]]),
  );
  return { out };
}

export async function importLabelling({
  workspace,
  file,
}: {
  workspace: string;
  file: string;
}): Promise<{ labellingId: number; name: string }> {
  // Opening may upgrade it, and the sender's file is to stay as it is.
  const folder = await mkdtemp(join(tmpdir(), "credence-"));
  const copy = join(folder, "packed.sqlite");
  try {
    await copyFile(file, copy);
    return await withWorkspace(copy, (from) => {
      const all = allLabellings(from);
      if (all.length !== 1)
        throw new InputError(
          `${file} holds ${counted(all.length, "labelling")}. Give a file that "credence labellings pack" wrote.`,
        );
      return withWorkspace(workspace, (to) => {
        const { id, name } = copyLabelling(from, all[0].id, to);
        return { labellingId: id, name };
      });
    });
  } catch (error) {
    if (error instanceof InputError && error.message.startsWith(copy))
      throw new InputError(
        `${file} is not a labelling that this Credence can read. Give a file that "credence labellings pack" wrote, and update Credence if that one was newer.`,
      );
    throw error;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
