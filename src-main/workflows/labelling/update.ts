import type { LabellingSettings, LabellingSummary } from "../../analysis/labelling.ts";
import { digest, digestFiles } from "../../common/digest.ts";
import type { Reporter } from "../../common/progress.ts";
import { quote } from "../../../src-shared/wording.ts";
import { writeWhole } from "../../formats/whole-files.ts";
import { datasetRows, type DatasetRow } from "../../store/dataset-rows.ts";
import { getLabelling, readPart, savePart, saveSummary, updateLabelling, versionOf } from "../../store/labellings.ts";
import { labelRecords, lastLabelsId } from "../../store/labels.ts";
import { addOutput } from "../../store/outputs.ts";
import { addPolicy, findPolicy, nameTaken } from "../../store/policies.ts";
import { getQuestion } from "../../store/questions.ts";
import { replaceQueue } from "../../store/review-queue.ts";
import { atomically, atOneMoment, rehearsed, withWorkspace, type Workspace } from "../../store/workspace.ts";
import type { ChosenEncoder } from "../scorers/embed.ts";
import { readInputs, type LabelRequest } from "./intake/inputs.ts";
import { stateAfter, takeIn, type Intake } from "./intake/take-in.ts";
import { checkOutputs, outputWriters, pathsOf } from "./outputs.ts";
import { policyOf } from "./policy-of.ts";
import type { Standing } from "./standing.ts";
import type { LabellingState } from "./state.ts";
import { checkStepOptions, stepOf, type Step, type StepOptions } from "./step.ts";

/** A step for files that are to be taken in, or for a labelling as the workspace has it. */
export type UpdateRequest = StepOptions & { workspace: string } & ({ id: number } | LabelRequest);

interface Prepared {
  /** Takes the files in, or finds the stored labelling. */
  take: (workspace: Workspace) => Intake;
  intake: Intake;
  state: LabellingState;
  /** The dataset's, where a file is to be written. */
  stored: DatasetRow[];
}

/** Another step of the same labelling was saved while this one was worked out. */
class Overtaken extends Error {
  constructor() {
    super("The labelling kept being changed by something else. No label is lost: try again.");
  }
}

const MAX_ATTEMPTS = 10;

function storedIntake(workspace: Workspace, id: number): Intake {
  return {
    labelling: getLabelling(workspace, id),
    policy: readPart(workspace, id, "used_policies"),
    skipped: [],
    notes: [],
  };
}

function filesRead(request: UpdateRequest, { labelling }: LabellingState): (string | undefined)[] {
  if ("id" in request) return [labelling.origin];
  return [request.file, ...(request.answers ?? []), request.options, request.descriptions, request.policy || undefined];
}

/** Reads and checks all of the input, and gives the labelling as it would then stand. Nothing is saved. */
async function prepare(workspace: Workspace, request: UpdateRequest, reporter: Reporter): Promise<Prepared> {
  const inputs = "id" in request ? undefined : await readInputs(workspace, request, reporter);
  const take = (opened: Workspace) =>
    "id" in request ? storedIntake(opened, request.id) : takeIn(opened, request, inputs as NonNullable<typeof inputs>);
  const { intake, state, stored } = (inputs ? rehearsed : atOneMoment)(workspace, () => {
    const intake = take(workspace);
    const stored = pathsOf(request).length > 0 ? datasetRows(workspace, intake.labelling.datasetId).toArray() : [];
    return { intake, state: stateAfter(workspace, intake), stored };
  });
  checkStepOptions(state, request);
  const saved = request.savePolicy === undefined ? undefined : findPolicy(workspace, request.savePolicy);
  // One that this labelling saved before may be the very same, which only the fit can tell.
  if (saved && saved.source !== state.labelling.name) throw nameTaken(saved.name);
  await checkOutputs(workspace, request, filesRead(request, state), state);
  return { take, intake, state, stored };
}

let checked: { token: string; prepared: Prepared } | undefined;

/** Bad input is refused here, before anything is fetched. Gives the encoder that the step will need, if any. */
export function checkLabelling(
  request: UpdateRequest & { token: string },
  reporter: Reporter,
): Promise<string | undefined> {
  checked = undefined;
  return withWorkspace(request.workspace, async (workspace) => {
    const prepared = await prepare(workspace, request, reporter);
    prepared.intake.notes.forEach(reporter.note);
    checked = { token: request.token, prepared };
    const { encoder, run } = prepared.state.labelling.settings;
    return run === undefined ? encoder : undefined;
  });
}

function withCourse({
  labelling: { settings },
  terms: { target, delta, signal },
  audit,
  layout,
}: Standing): LabellingSettings {
  const { course = [] } = settings;
  const now = digest(target, delta, signal, audit.sample.key, layout.dropped?.toSorted() ?? []).slice(0, 12);
  return course.at(-1) === now ? settings : { ...settings, course: [...course, now] };
}

/** Saves a step whole, with the files' labels, unless another has come first. Gives its summary, with the lasting ids. */
function save(
  workspace: Workspace,
  { take, state }: Prepared,
  { standing, summary, queue }: Step,
  request: UpdateRequest & { chosenEncoder: ChosenEncoder | undefined },
  digests: string[],
): { summary: LabellingSummary; notes: string[] } {
  const { labelling, policy } = take(workspace);
  const { id, datasetId, questionId, uid, revision } = labelling;
  const question = getQuestion(workspace, questionId);
  // The ids of any options and rows that this step added must be those that it worked with.
  const hasSameIds = state.question.options.every(
    ({ name }, at) => "id" in request || question.options.at(at)?.name === name,
  );
  if (uid !== state.labelling.uid || revision !== state.labelling.revision || !hasSameIds) throw new Overtaken();

  updateLabelling(workspace, { ...labelling, settings: withCourse(standing) });
  savePart(workspace, id, "audits", standing.audit);
  savePart(workspace, id, "predictors", standing.predictor);
  savePart(workspace, id, "used_policies", policy);
  replaceQueue(workspace, id, queue);
  const isCurrent =
    labelRecords(workspace, labelling).length === state.records.length && question.version === state.question.version;
  const saved = { ...summary, labellingId: id, datasetId, question: question.name };
  saveSummary(workspace, id, saved, isCurrent ? versionOf(workspace, id) : null);
  const labelsId = isCurrent ? lastLabelsId(workspace, labelling) : 0;
  pathsOf(request).forEach((path, at) =>
    addOutput(workspace, { path, labellingId: id, labelsId, written: digests[at] }),
  );

  if (policy && !("id" in request) && request.policy && !findPolicy(workspace, policy.name))
    addPolicy(workspace, policy);
  if (request.savePolicy === undefined) return { summary: saved, notes: [] };
  const made = policyOf(request.savePolicy, { ...standing, question }, request.chosenEncoder as ChosenEncoder);
  addPolicy(workspace, made);
  const how = made.certificate
    ? `with its threshold of ${made.certificate.threshold}`
    : `with no certificate, since ${standing.promise ? "its classes have changed since the test" : "there is no promise yet"}: it guesses, and "serve" accepts none of its answers`;
  return { summary: saved, notes: [`The policy ${quote(made.name)} is saved ${how}.`] };
}

/** Brings a labelling up to date with its labels, and writes what was asked for. A step that fails changes nothing. */
export function takeStep(
  request: UpdateRequest & {
    token?: string;
    chosenEncoder: ChosenEncoder | undefined;
    teacher?: LabellingSettings["teacher"];
  },
  reporter: Reporter,
): Promise<{ summary: LabellingSummary; notes: string[] }> {
  let ready = checked?.token === request.token ? checked?.prepared : undefined;
  if (ready) checked = undefined;
  return withWorkspace(request.workspace, async (workspace) => {
    for (let attempt = 1; ; attempt++, ready = undefined) {
      const prepared = ready ?? (await prepare(workspace, request, reporter));
      const { state, intake, stored } = prepared;
      const settings = { ...state.labelling.settings, teacher: request.teacher ?? state.labelling.settings.teacher };
      const work = {
        ...state,
        labelling: { ...state.labelling, settings },
        workspace,
        encoder: request.chosenEncoder,
        reporter,
      };
      const step = await stepOf(work, { ...request, marked: intake.marked, skipped: intake.skipped });
      let result: ReturnType<typeof save> | undefined;
      try {
        // The files are whole before the step is saved, and the test is on record before anyone can see its result.
        await writeWhole(outputWriters(request, step.standing, stored), async (drafts) => {
          await checkOutputs(workspace, request, filesRead(request, state), state);
          const digests = await Array.fromAsync(drafts, (draft) => digestFiles([draft]));
          result = atomically(workspace, () => save(workspace, prepared, step, request, digests));
        });
      } catch (error) {
        if (!(error instanceof Overtaken) || attempt === MAX_ATTEMPTS) throw error;
      }
      if (result) return result;
    }
  });
}
