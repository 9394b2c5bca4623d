import { basename, isAbsolute } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { InputError } from "../common/errors.ts";
import type { Monitor } from "../common/progress.ts";
import { byteSize } from "../common/wording.ts";
import { partsOf } from "../models/gguf-files.ts";
import type { LocalModel } from "../models/library.ts";
import { LAYOUTS } from "../scoring/layouts.ts";
import { loadTeacher } from "../scoring/load-teacher.ts";
import { choosePrefill } from "../scoring/prefill.ts";
import type { Question, Readout } from "../scoring/scorer.ts";
import type { Teacher } from "../scoring/teacher.ts";
import { teacherScorer } from "../scoring/teacher-scorer.ts";
import { remember } from "../store/memos.ts";
import { addProvenance } from "../store/runs.ts";
import type { Workspace } from "../store/workspace.ts";
import type { ChosenScorer, ScorerOptions } from "./choose-scorer.ts";
import { digestOfModel, obtainTeacher } from "./obtain-model.ts";

const PLACEHOLDERS: Question = {
  instruction: "{instructions}",
  text: "{state}",
  options: ["{first option}", "{second option}"],
};

/** One model at a time in a process, in the order of asking: two would fight over the same cores and memory. */
const line: object[] = [];

const announce = (monitor: Monitor, stage: string) => monitor.progress({ stage, done: 0, total: null, unit: "rows" });

async function withTeacher<T>(
  local: LocalModel,
  options: ScorerOptions,
  monitor: Monitor,
  work: (teacher: Teacher) => Promise<T>,
): Promise<T> {
  const place = {};
  line.push(place);
  let teacher: Teacher | undefined;
  try {
    while (line[0] !== place) {
      announce(monitor, "Waiting for another job to finish with its model");
      await delay(200, undefined, { signal: monitor.signal });
    }
    announce(monitor, "Loading the model");
    return await work((teacher = await loadTeacher(local, options)));
  } finally {
    await teacher?.dispose();
    line.splice(line.indexOf(place), 1);
  }
}

export async function chooseTeacher(
  workspace: Workspace,
  options: ScorerOptions,
  readout: Readout,
  monitor: Monitor,
): Promise<ChosenScorer> {
  const local = await obtainTeacher(options, monitor);
  const sha256 = await digestOfModel(workspace, partsOf(local.path), monitor);
  // The name goes into dataset cards, where a path on this machine does not belong.
  const named = { model: isAbsolute(local.name) ? basename(local.name) : local.name, quant: local.quant, sha256 };
  const { system, message, opening } = LAYOUTS[readout];
  const wording = [system, message(PLACEHOLDERS) + opening(PLACEHOLDERS)];

  const prefillOf = async (teacher: Teacher) => {
    if (options.prefill !== "auto") return options.prefill.replace(/^none$/, "");
    if (readout === "names") return teacher.thinkingSkips.at(0) ?? "";
    return remember(workspace, ["prefill", sha256, wording], () => {
      announce(monitor, "Finding how the model answers best");
      return choosePrefill(teacher, monitor.signal);
    });
  };
  return {
    scorer: named,
    identity: [sha256, wording, options.prefill, options.context, options.kvBudget],
    use: async (run, sample, work) => {
      if (!run && line.length > 0)
        throw new InputError("A job is using a model. Wait for it, or cancel it on the Jobs page.");
      return withTeacher(local, options, monitor, async (teacher) => {
        const style = { readout, prefill: await prefillOf(teacher) };
        const { contextLimit, budget, prompts } = teacher;
        const scorer = teacherScorer(teacher, style, sample);
        // Under names, all but the text is the same for every row, and so is shown as it is.
        const template = prompts.render(
          readout === "names" ? { ...scorer.shorten(sample), text: PLACEHOLDERS.text } : PLACEHOLDERS,
          style,
        );
        if (run)
          addProvenance(workspace, run.id, {
            prompt: { template, ...style, contextLimit, kvBudgetBytes: budget.bytes },
          });
        monitor.note(
          `${named.model} ${named.quant} on ${teacher.backend}, with a KV budget of ${byteSize(budget.bytes)} and prompts of up to ${contextLimit} tokens.`,
        );
        return work(scorer);
      });
    },
  };
}
