import { copyKey } from "../../analysis/copies.ts";
import type { PredictorState } from "../../analysis/labelling.ts";
import { combine, weighTeacher } from "../../analysis/policy/cascade.ts";
import type { Readings } from "../../analysis/policy/profile.ts";
import { softmax } from "../../numerics/softmax.ts";
import { argMax } from "../../numerics/vectors.ts";
import { listRuns } from "../../store/runs.ts";
import type { Workspace } from "../../store/workspace.ts";
import { asWritten } from "../signals/readings.ts";
import type { Signal } from "../signals/signal.ts";
import { optionsOfRun, scoresByText } from "../signals/stored-run.ts";
import type { LabellingState } from "./state.ts";

/** The signal's guesses, with the teacher's answers mixed in wherever it gave one and has earned a weight. */
export async function withTeacher(
  workspace: Workspace,
  { labelling, options, rows }: LabellingState,
  { classes, training, heldOut, logitsOf }: Signal,
  own: Readings,
): Promise<Readings & Pick<PredictorState, "teacher">> {
  const run = listRuns(workspace).find(({ id }) => id === labelling.settings.teacher?.runId);
  const offered = run && optionsOfRun(run, options);
  if (!offered || !heldOut || offered.toSorted().join() !== classes.toSorted().join()) return own;
  const scores = scoresByText(workspace, run.id);
  const inOrder = (logprobs: number[]) => classes.map((option) => logprobs[offered.indexOf(option)]);
  const trial = training.flatMap(({ text, label }, row) => {
    const asked = scores.get(copyKey(text));
    return asked?.hasGold
      ? { own: heldOut.row(row), teacher: inOrder(asked.logprobs), gold: classes.indexOf(label) }
      : [];
  });
  const consulted = rows.copies.keys.flatMap((key, group) => {
    const asked = scores.get(key);
    return asked && !asked.hasGold ? { group, logprobs: inOrder(asked.logprobs) } : [];
  });
  const weights = weighTeacher(trial);
  const teacher = { ...weights, fittedOn: trial.length, consulted: consulted.length };
  if (weights.teacher === 0) return { ...own, teacher };

  const logits = await logitsOf(consulted.map(({ group }) => group));
  const [picks, confidence] = [[...own.picks], [...own.confidence]];
  consulted.forEach(({ group, logprobs }, row) => {
    const probabilities = softmax(combine(weights, logits.row(row), logprobs));
    picks[group] = argMax(probabilities);
    confidence[group] = asWritten(probabilities[picks[group]]);
  });
  return { ...own, picks, confidence, teacher };
}
