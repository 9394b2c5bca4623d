import { Roles } from "../../analysis/audit/roles.ts";
import { readableLabel } from "../../analysis/labels.ts";
import { DOUBTFUL } from "../../analysis/policy/cascade.ts";
import { DEFAULTS } from "../../common/defaults.ts";
import { digest } from "../../common/digest.ts";
import type { Reporter } from "../../common/progress.ts";
import { createRandom, shuffled } from "../../numerics/random.ts";
import { softmax } from "../../numerics/softmax.ts";
import { argMax, range } from "../../numerics/vectors.ts";
import { planRun } from "../../store/run-rows.ts";
import { findRun, type Run } from "../../store/runs.ts";
import { atomically, withWorkspace } from "../../store/workspace.ts";
import type { ChosenScorer } from "../scorers/chosen.ts";
import type { ChosenEncoder } from "../scorers/embed.ts";
import { readingsOf } from "../signals/readings.ts";
import { readInputs, type LabelRequest } from "./intake/inputs.ts";
import { stateAfter, takeIn } from "./intake/take-in.ts";
import { readingsFrom, signalFor } from "./predict.ts";
import { auditFor } from "./sampling.ts";

interface ConsultationRequest extends LabelRequest, Pick<ChosenScorer, "scorer" | "identity"> {
  workspace: string;
  chosenEncoder: ChosenEncoder | undefined;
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

/**
 * A run of doubtful training rows to weigh the teacher on, and then the pool's doubtful texts, the most doubtful first.
 * A run must point at stored rows, so the file and its labels are taken in now. The settings wait for the last step.
 */
export function planConsultation(request: ConsultationRequest, reporter: Reporter): Promise<Consultation | undefined> {
  return withWorkspace(request.workspace, async (workspace) => {
    const inputs = await readInputs(workspace, request, reporter);
    const { state, intake } = atomically(workspace, () => {
      const intake = takeIn(workspace, request, inputs);
      return { intake, state: stateAfter(workspace, intake) };
    });
    const work = { ...state, workspace, encoder: request.chosenEncoder, reporter };
    const { labelling, question, options, rows } = state;
    const { sample, picked } = await auditFor(work, { ...request, ...intake });
    const roles = new Roles(rows, sample, picked);
    const signal = await signalFor(work, roles);
    const { classes, training, heldOut } = signal;
    const gold = training.map(({ label }) => classes.indexOf(label));
    const held = heldOut && readingsOf(heldOut).confidence;
    const mixed = held ? shuffled(range(gold.length), createRandom("teacher")) : [];
    // The row of each class that the others support best is its example.
    const support = (row: number) => (heldOut ? softmax(Array.from(heldOut.row(row)))[gold[row]] : 0);
    const shown = request.takesExamples
      ? [...Map.groupBy(mixed, (row) => gold[row]).values()].map((own) => own[argMax(own.map(support))])
      : [];
    const trial = mixed.filter((row) => (held?.[row] ?? 1) < DOUBTFUL && !shown.includes(row)).slice(0, TRIAL_ROWS);
    const { groupOf, rowsOf, keys } = rows.copies;
    const { confidence } = await readingsFrom(signal, keys.length);
    // In the order of their texts, so that nothing here follows the sample.
    const doubtful = [...new Set(roles.pool.map((row) => groupOf[row]))]
      .filter((group) => confidence[group] < DOUBTFUL)
      .sort((first, second) => confidence[first] - confidence[second] || first - second)
      .slice(0, MAX_ROWS_A_SECOND * request.seconds);
    if (!heldOut || trial.length < MIN_TRIAL_ROWS || doubtful.length === 0) {
      const lack =
        doubtful.length === 0
          ? "no row is in doubt"
          : `it is weighed on ${MIN_TRIAL_ROWS} or more doubtful training rows, and there are ${trial.length}`;
      reporter.note(`The teacher is not asked: ${lack}.`);
      return undefined;
    }

    const examples = shown.map((row) => ({ text: training[row].text, option: gold[row] }));
    const asked = [
      ...trial.map((at) => ({
        datasetId: training[at].datasetId ?? labelling.datasetId,
        datasetRow: training[at].row,
        gold: gold[at],
      })),
      ...doubtful.map((group) => ({ datasetId: labelling.datasetId, datasetRow: rowsOf[group][0], gold: null })),
    ];
    const offered = classes.map((id) => options.get(id));
    const names = offered.map(({ name }) => name);
    const shared = {
      options: names,
      wordings: names.map(readableLabel),
      descriptions: offered.some(({ description }) => description)
        ? offered.map(({ description }) => description)
        : undefined,
    };
    const instruction = question.instruction ?? DEFAULTS.instruction;
    const key = digest("consultation", request.identity, shared, instruction, examples, asked, request.seconds);
    const provenance = {
      question: { id: question.id, name: question.name, version: question.version },
      scorer: request.scorer,
      design: { scenario: "classification" as const, orders: [range(names.length)], options: names, adaptive: false },
      shared,
      examples: examples.length > 0 ? examples : undefined,
      origins: [labelling.origin],
      settings: { teacherSeconds: request.seconds },
    };
    const datasets = [...new Set(asked.map(({ datasetId }) => datasetId))];
    const planned = {
      kind: "answers" as const,
      name: `${labelling.name}, doubtful rows`,
      provenance,
      inputs: datasets.map((datasetId) => ({ datasetId, questionId: question.id })),
    };
    const common = { source: labelling.name, split: null, type: "choice" as const, options: [], instruction };
    const run =
      findRun(workspace, key) ??
      (await planRun(
        workspace,
        key,
        planned,
        asked.map((row) => ({ ...common, ...row })),
      ));
    return { run, trial: trial.map((row) => Array.from(heldOut.row(row))) };
  });
}
