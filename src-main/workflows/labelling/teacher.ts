import { answersOf } from "../../analysis/classifier/answers.ts";
import { predictLogits } from "../../analysis/classifier/predictor.ts";
import { copyKey } from "../../analysis/copies.ts";
import { labelKey, readableLabel } from "../../analysis/labels.ts";
import { combine, DOUBTFUL, weighTeacher } from "../../analysis/policy/cascade.ts";
import type { Guesses, LabellingSummary } from "../../analysis/policy/labelling.ts";
import { Roles } from "../../analysis/policy/roles.ts";
import { DEFAULTS } from "../../common/defaults.ts";
import { digest } from "../../common/digest.ts";
import type { Reporter } from "../../common/progress.ts";
import { createRandom, shuffled } from "../../numerics/random.ts";
import { softmax } from "../../numerics/softmax.ts";
import { argMax, range } from "../../numerics/vectors.ts";
import { saveStep } from "../../store/labellings.ts";
import { planRun, runRows } from "../../store/run-rows.ts";
import { findRun, listRuns, type Run } from "../../store/runs.ts";
import { atomically, withWorkspace } from "../../store/workspace.ts";
import type { ChosenScorer } from "../scorers/chosen.ts";
import type { ChosenEncoder } from "../scorers/embed.ts";
import { asWritten, classify, type Classified } from "./guess.ts";
import { openLabelling, type Opened } from "./open.ts";

interface ConsultationRequest extends Pick<ChosenScorer, "scorer" | "identity"> {
  workspace: string;
  id: number;
  encoder: ChosenEncoder;
  instruction: string | undefined;
  seconds: number;
  takesExamples: boolean;
}

export interface Consultation {
  run: Run;
  /** The run's first rows are labelled. These are the classifier's held-out logits for them. */
  trial: number[][];
}

const TRIAL_ROWS = 100;
const MIN_TRIAL_ROWS = 15;
/** No scorer answers faster, so no more rows than this are stored for each second of the budget. */
const MAX_ROWS_A_SECOND = 100;

/** A run of doubtful training rows to weigh the teacher on, and then the pool's doubtful texts, the most doubtful first. */
export function planConsultation(request: ConsultationRequest, reporter: Reporter): Promise<Consultation | undefined> {
  return withWorkspace(request.workspace, async (workspace) => {
    const opened = await openLabelling(workspace, request.id, request.encoder, reporter);
    const { labelling, sheet, draw, settings } = opened;
    const roles = new Roles(sheet, draw);
    const { guesses, heldOut, texts, gold } = await classify(opened, roles.training);
    const { classes } = guesses;
    const confidence = heldOut && answersOf(heldOut).confidence;
    const rows = confidence ? shuffled(range(gold.length), createRandom("teacher")) : [];
    // The row of each class that the others support best is its example.
    const support = (row: number) => (heldOut ? softmax(Array.from(heldOut.row(row)))[gold[row]] : 0);
    const shown = request.takesExamples
      ? [...Map.groupBy(rows, (row) => gold[row]).values()].map((own) => own[argMax(own.map(support))])
      : [];
    const trial = rows
      .filter((row) => (confidence?.[row] ?? 1) < DOUBTFUL && !shown.includes(row))
      .slice(0, TRIAL_ROWS);
    const doubtful = [...new Set(roles.pool)]
      .filter((text) => guesses.confidence[text] < DOUBTFUL)
      .sort((first, second) => guesses.confidence[first] - guesses.confidence[second])
      .slice(0, MAX_ROWS_A_SECOND * request.seconds);
    if (!heldOut || trial.length < MIN_TRIAL_ROWS || doubtful.length === 0) {
      const lack =
        doubtful.length === 0
          ? "no row is in doubt"
          : `it is weighed on ${MIN_TRIAL_ROWS} or more doubtful training rows, and there are ${trial.length}`;
      reporter.note(`The teacher is not asked: ${lack}.`);
      return undefined;
    }

    const examples = shown.map((row) => ({ text: sheet.texts[texts[row]], option: gold[row] }));
    const asked = [
      ...trial.map((row) => ({ text: sheet.texts[texts[row]], gold: gold[row] })),
      ...doubtful.map((text) => ({ text: sheet.texts[text], gold: null })),
    ];
    const described = new Map(settings.descriptions?.map(([label, description]) => [labelKey(label), description]));
    const shared = {
      options: classes,
      wordings: classes.map(readableLabel),
      descriptions: described.size > 0 ? classes.map((name) => described.get(labelKey(name)) ?? "") : undefined,
    };
    const instruction = request.instruction ?? DEFAULTS.instruction;
    const key = digest("consultation", request.identity, shared, instruction, examples, asked, request.seconds);
    let run = findRun(workspace, key);
    if (!run) {
      const design = {
        scenario: "classification" as const,
        orders: [range(classes.length)],
        options: classes,
        adaptive: false,
      };
      const provenance = {
        scorer: request.scorer,
        design,
        shared,
        examples: examples.length > 0 ? examples : undefined,
        origins: [labelling.origin],
        settings: { teacherSeconds: request.seconds },
      };
      const planned = { kind: "answers", name: `${labelling.name}, doubtful rows`, provenance } as const;
      const common = { source: labelling.name, split: null, type: "choice" as const, options: [], instruction };
      run = await planRun(
        workspace,
        key,
        planned,
        asked.map((row) => ({ ...common, ...row })),
      );
    }
    const step = { draw, settings: { ...settings, teacher: { scorer: request.scorer.sha256, runId: run.id } } };
    atomically(workspace, () => saveStep(workspace, labelling, step));
    return { run, trial: trial.map((row) => Array.from(heldOut.row(row))) };
  });
}

/** The classifier's guesses, with the teacher's answers mixed in wherever it gave one and has earned a weight. */
export async function withTeacherAnswers(
  { workspace, sheet, settings }: Opened,
  { guesses, heldOut, texts, gold, vectors }: Classified,
): Promise<{ guesses: Guesses; teacher: LabellingSummary["teacher"] }> {
  const run = listRuns(workspace).find(({ id }) => id === settings.teacher?.runId);
  if (!run || !heldOut || digest(run.provenance.shared?.options) !== digest(guesses.classes))
    return { guesses, teacher: null };
  const numbers = new Map(sheet.keys.map((key, text) => [key, text]));
  const [trial, answers] = [new Map<number, number[]>(), new Map<number, number[]>()];
  for (const row of runRows(workspace, run.id)) {
    const text = numbers.get(copyKey(row.text));
    if (row.scores[0] && text !== undefined) (row.gold === null ? answers : trial).set(text, row.scores[0].logprobs);
  }
  const labelled = texts.flatMap((text, row) =>
    trial.has(text) ? { own: heldOut.row(row), teacher: trial.get(text) as number[], gold: gold[row] } : [],
  );
  const weights = weighTeacher(labelled);
  const teacher = { ...weights, fittedOn: labelled.length, consulted: answers.size };
  if (weights.teacher === 0) return { guesses, teacher };

  const own = await predictLogits(guesses.predictor, vectors.pick([...answers.keys()]));
  const [picks, confidence] = [[...guesses.picks], [...guesses.confidence]];
  [...answers].forEach(([text, logprobs], row) => {
    const probabilities = softmax(combine(weights, own.row(row), logprobs));
    picks[text] = argMax(probabilities);
    confidence[text] = asWritten(probabilities[picks[text]]);
  });
  return { guesses: { ...guesses, picks, confidence }, teacher };
}
