import { stat } from "node:fs/promises";
import { basename, isAbsolute } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { digestFiles } from "../common/digest.ts";
import type { Monitor } from "../common/progress.ts";
import { byteSize } from "../common/wording.ts";
import { partsOf } from "../models/gguf-files.ts";
import type { LocalModel } from "../models/library.ts";
import { loadTeacher, type TeacherSettings } from "../scoring/load-teacher.ts";
import { choosePrefill } from "../scoring/prefill.ts";
import { SYSTEM_LINE, userMessage, type Question } from "../scoring/prompt.ts";
import type { Teacher } from "../scoring/teacher.ts";
import { remember } from "../store/memos.ts";
import { addProvenance, type Run, type ScorerIdentity } from "../store/runs.ts";
import type { Workspace } from "../store/workspace.ts";
import { obtainModel, type ModelChoice } from "./obtain-model.ts";

export interface TeacherOptions extends ModelChoice, TeacherSettings {
  /** `auto`, `none`, or the words that open the answer. */
  prefill: string;
}

/** A teacher that is on disk and identified, but not yet loaded. */
export interface ChosenTeacher {
  local: LocalModel;
  scorer: ScorerIdentity;
  options: TeacherOptions;
  /** All that decides its scores for given questions. */
  identity: unknown[];
}

const PLACEHOLDERS: Question = {
  instruction: "{instructions}",
  text: "{state}",
  options: ["{first option}", "{second option}"],
};
const WORDING = [SYSTEM_LINE, userMessage(PLACEHOLDERS)];

export async function chooseTeacher(
  workspace: Workspace,
  options: TeacherOptions,
  monitor: Monitor,
): Promise<ChosenTeacher> {
  const local = await obtainModel(options, monitor);
  const parts = partsOf(local.path);
  const states = (await Promise.all(parts.map((part) => stat(part)))).map(({ size, mtimeMs, ctimeMs }) => [
    size,
    mtimeMs,
    ctimeMs,
  ]);
  const sha256 = await remember(workspace, ["sha256", parts, states], () =>
    digestFiles(parts, (done) =>
      monitor.progress({ stage: "Identifying the model", done, total: local.bytes, unit: "bytes" }),
    ),
  );
  // The name goes into dataset cards, where a path on this machine does not belong.
  const scorer = { model: isAbsolute(local.name) ? basename(local.name) : local.name, quant: local.quant, sha256 };
  return { local, scorer, options, identity: [sha256, WORDING, options.prefill, options.context, options.kvBudget] };
}

/** One model at a time in a process: two would fight over the same cores and memory. */
let busy = false;

/** Loads the teacher for a run, records how it is prompted, and frees it afterwards. */
export async function withTeacher<T>(
  workspace: Workspace,
  run: Run,
  { local, scorer, options }: ChosenTeacher,
  monitor: Monitor,
  work: (teacher: Teacher, prefill: string) => Promise<T>,
): Promise<T> {
  const announce = (stage: string) => monitor.progress({ stage, done: 0, total: null, unit: "rows" });
  while (busy) {
    announce("Waiting for another job to finish with its model");
    await delay(200, undefined, { signal: monitor.signal });
  }
  busy = true;
  let loaded: Teacher | undefined;
  try {
    announce("Loading the model");
    const teacher = (loaded = await loadTeacher(local, options));
    const given = options.prefill.replace(/^none$/, "");
    const prefill =
      given === "auto"
        ? await remember(workspace, ["prefill", scorer.sha256, WORDING], () => {
            announce("Finding how the model answers best");
            return choosePrefill(teacher, monitor.signal);
          })
        : given;
    const { contextLimit, budget } = teacher;
    addProvenance(workspace, run.id, {
      prompt: {
        template: teacher.prompts.render(PLACEHOLDERS, prefill),
        prefill,
        contextLimit,
        kvBudgetBytes: budget.bytes,
      },
    });
    monitor.note(
      `${scorer.model} ${scorer.quant} on ${teacher.backend}, with a KV budget of ${byteSize(budget.bytes)} and prompts of up to ${contextLimit} tokens.`,
    );
    return await work(teacher, prefill);
  } finally {
    await loaded?.dispose();
    busy = false;
  }
}
