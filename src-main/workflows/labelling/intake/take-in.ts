import type { LabellingSettings } from "../../../analysis/labelling.ts";
import type { Policy } from "../../../analysis/policy/policy.ts";
import { DEFAULTS } from "../../../common/defaults.ts";
import { digest } from "../../../common/digest.ts";
import { InputError } from "../../../common/errors.ts";
import { quote } from "../../../../src-shared/wording.ts";
import { cellText } from "../../../formats/labelled-texts.ts";
import { ID_COLUMN, markOf, type SheetFile } from "../../../formats/labelling/sheet-file.ts";
import { columnKey, lineError } from "../../../formats/tables/table.ts";
import { filesKeyOf } from "../../../store/datasets.ts";
import {
  addLabelling,
  allLabellings,
  findLabelling,
  readPart,
  savePart,
  type Labelling,
  type Layout,
} from "../../../store/labellings.ts";
import { markReturned } from "../../../store/outputs.ts";
import { getQuestion } from "../../../store/questions.ts";
import type { Workspace } from "../../../store/workspace.ts";
import type { SamplingRequest } from "../sampling.ts";
import { readState, textsOf, type LabellingState } from "../state.ts";
import { nameNotes, type Start } from "./choose-question.ts";
import type { Inputs, LabelRequest } from "./inputs.ts";
import { matchRows, type Target } from "./match-rows.ts";
import type { ReturnedFile } from "./merge-labels.ts";
import { columnsIn, labellingThatWrote, spellingsOf, uidsIn } from "./recognise.ts";
import { returnedFile, takeLabels } from "./returned-labels.ts";
import { returnedColumns, takeTable } from "./returned-table.ts";
import { startFromDataset } from "./start-from-dataset.ts";
import { startFromFile } from "./start-from-file.ts";
import { applyFlags, checkNamedAs } from "./stated-question.ts";

/** What taking a request's files in has found. Its settings and policy are saved only with the step's result. */
export interface Intake extends Pick<SamplingRequest, "marked"> {
  labelling: Labelling;
  policy: Policy | undefined;
  /** Check rows that a file has, and left blank. */
  skipped: number[];
  notes: string[];
}

/** What the command says, over what the labelling has. */
function settingsOf(
  known: LabellingSettings | undefined,
  request: LabelRequest,
  { policy, run }: Inputs,
): LabellingSettings {
  const usual = known ?? {
    encoder: DEFAULTS.encoder,
    target: DEFAULTS.target,
    delta: DEFAULTS.delta,
    seed: DEFAULTS.seed,
  };
  return {
    ...usual,
    encoder: request.encoder ?? policy?.encoder.name ?? usual.encoder,
    target: request.target ?? known?.target ?? policy?.certificate?.target ?? usual.target,
    delta: request.delta ?? usual.delta,
    seed: request.seed ?? usual.seed,
    policy: request.policy === false || request.run ? undefined : (policy?.name ?? known?.policy),
    run:
      request.run === false || policy
        ? undefined
        : run
          ? { id: run.id, key: digest(run.name, run.createdAt, run.provenance.scorer) }
          : known?.run,
  };
}

/** The same command on the same file gives the same ids in any workspace, and any other gives others. */
function newUid(workspace: Workspace, ...parts: unknown[]): string {
  for (let attempt = 0; ; attempt++) {
    const uid = `c${digest(attempt, ...parts).slice(0, 9)}`;
    if (!findLabelling(workspace, uid)) return uid;
  }
}

function started(workspace: Workspace, start: Start, request: LabelRequest, inputs: Inputs): Labelling {
  const { subject, scope, name, origin, layout } = start;
  const { datasetId, questionId } = subject;
  const known = allLabellings(workspace).find(
    (each) => each.datasetId === datasetId && each.questionId === questionId && each.scope === scope,
  );
  if (known && "dataset" in inputs.source) return known;
  const settings = settingsOf(undefined, request, inputs);
  const asked = [
    request.question,
    inputs.options,
    inputs.descriptions,
    request.instruction,
    request.none,
    request.labelsAreRandom,
  ];
  const labelling =
    known ??
    addLabelling(workspace, {
      uid: newUid(workspace, filesKeyOf(workspace, datasetId), scope, layout.form.label, asked, settings),
      name,
      datasetId,
      questionId,
      scope,
      origin,
      settings,
    });
  savePart(workspace, labelling.id, "layouts", layout);
  return { ...labelling, origin };
}

/** An output given with other columns as its text or its labels asks something else, so it starts a new dataset. */
function asksTheSame(file: SheetFile, { form }: Layout, { text, label }: LabelRequest): boolean {
  const isOther = (named: string | undefined, own: string[]) =>
    named !== undefined &&
    columnsIn(file, own) !== undefined &&
    named.split(",").map(columnKey).join() !== own.join().split(",").map(columnKey).join();
  return !isOther(text, form.text) && !isOther(label, [form.label]);
}

function answersIn(
  workspace: Workspace,
  labelling: Labelling,
  file: SheetFile,
  layout: Layout,
  target: Target,
  request: LabelRequest,
): ReturnedFile {
  const { path } = file;
  for (const uid of uidsIn(file).filter((each) => each !== labelling.uid)) {
    const other = findLabelling(workspace, uid);
    if (other?.questionId === labelling.questionId || (!other && request.recover)) continue;
    const [whose, remedy] = other
      ? [`the question ${quote(getQuestion(workspace, other.questionId).name)}`, `delete its ${ID_COLUMN} column`]
      : ["a labelling that this workspace does not have", "add --recover"];
    throw new InputError(
      `${path} was written for ${whose}, so its labels are not taken here. If they do answer this question, ${remedy}.`,
    );
  }
  const { text, label } = returnedColumns(file, layout.form, request);
  const rows = matchRows(file, text, target, true);
  const stray = file.rows.find((row, at) => rows[at] === undefined && cellText(path, row, label) !== null);
  if (stray)
    throw lineError(
      path,
      stray.line,
      `${text ? quote(spellingsOf(path, stray, text)[0]) : "the row"} is not in ${request.file}. Leave the texts as they were written or, if the row is new, give a file that has it as the input first.`,
    );
  return returnedFile(workspace, labelling, file, label, rows, false);
}

function blankChecks(file: SheetFile, { cells }: ReturnedFile): number[] {
  const marked = new Set(file.rows.flatMap((row) => (markOf(file, row) === "check" ? row.line : [])));
  return cells.flatMap(({ row, line, written }) => (written === null && marked.has(line) ? row : []));
}

/**
 * Finds or starts the labelling that a request is about, and takes in its rows, labels and flags. It runs inside one
 * transaction, and doing it twice is the same as once.
 */
export function takeIn(workspace: Workspace, request: LabelRequest, inputs: Inputs): Intake {
  const { source } = inputs;
  const layoutOf = ({ id }: Labelling) => readPart(workspace, id, "layouts") as Layout;
  const writer = "file" in source ? labellingThatWrote(workspace, source.file, request) : undefined;
  const table =
    "file" in source && writer && asksTheSame(source.file, layoutOf(writer), request) ? source.file : undefined;
  const notes = table ? [] : nameNotes(workspace, request);
  const start = table
    ? undefined
    : "file" in source
      ? startFromFile(workspace, source, request, inputs)
      : startFromDataset(workspace, source, request, inputs);
  const found = start ? started(workspace, start, request, inputs) : { ...(writer as Labelling), origin: request.file };
  const labelling = { ...found, settings: settingsOf(found.settings, request, inputs) };
  if (table) checkNamedAs(workspace, labelling.questionId, table.path, request.question);
  applyFlags(workspace, labelling.questionId, request, inputs);

  const marked = writer ? undefined : start?.marked;
  const audit = readPart(workspace, labelling.id, "audits");
  const checks = new Set(audit?.sample.checks ?? marked?.check);
  const targetNow = (): Target => ({ uid: labelling.uid, checks, ...textsOf(workspace, labelling.datasetId) });
  notes.push(...(start?.notes ?? []));
  if (marked && "file" in source && source.file.rows.some((row) => markOf(source.file, row) === "accept"))
    notes.push("The file's promise was lost with its workspace. Its labels train, and a new sample is taken.");
  const returned: [SheetFile, ReturnedFile][] = [];
  if (table) {
    const { rows, label, layout, ...taken } = takeTable(
      workspace,
      labelling,
      layoutOf(labelling),
      table,
      targetNow(),
      request,
    );
    savePart(workspace, labelling.id, "layouts", layout);
    notes.push(...taken.notes);
    returned.push([table, returnedFile(workspace, labelling, table, label, rows, true)]);
  }
  const [layout, target] = [layoutOf(labelling), targetNow()];
  for (const file of inputs.answers)
    returned.push([file, answersIn(workspace, labelling, file, layout, target, request)]);
  const isOpen = labelling.settings.policy !== undefined;
  notes.push(
    ...takeLabels(
      workspace,
      labelling,
      { ...target, files: returned.map(([, own]) => own), picked: new Set(audit?.picked), isOpen },
      request,
    ),
  );

  for (const [{ path, digest, columns }] of returned)
    if (columns.every((column) => layout.form.columns.includes(column)))
      markReturned(workspace, labelling.id, path, digest);
  const policy =
    labelling.settings.policy === undefined
      ? undefined
      : (inputs.policy ?? readPart(workspace, labelling.id, "used_policies"));
  return {
    labelling,
    policy,
    marked,
    notes,
    skipped: [...(marked?.check ?? []), ...returned.flatMap(([file, own]) => blankChecks(file, own))],
  };
}

export function stateAfter(workspace: Workspace, { labelling, policy }: Intake): LabellingState {
  return { ...readState(workspace, labelling.id), labelling, policy };
}
