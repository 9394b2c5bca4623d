import { totalmem } from "node:os";
import { basename, isAbsolute } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { InputError } from "../../common/errors.ts";
import type { Monitor } from "../../common/progress.ts";
import { byteSize } from "../../../src-shared/wording.ts";
import { partsOf } from "../../models/gguf-files.ts";
import { describeBackend } from "../../scoring/backend.ts";
import { checkFits, loadTeacher } from "../../scoring/load-teacher.ts";
import type { Teacher } from "../../scoring/teacher.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { ChosenReader, ScorerOptions } from "./chosen.ts";
import { digestOfModel, obtainTeacher } from "./obtain-model.ts";

/** One model at a time in a process, in the order of asking: two would fight over the same cores and memory. */
const line: object[] = [];

export async function chooseTeacher(
  workspace: Workspace,
  options: ScorerOptions,
  monitor: Monitor,
): Promise<ChosenReader> {
  const local = await obtainTeacher(options, monitor);
  // Before minutes go into its digest.
  if (local.bytes > totalmem() / 2) checkFits(local, await describeBackend());
  const sha256 = await digestOfModel(workspace, partsOf(local.path), monitor);
  // The name goes into dataset cards, where a path on this machine does not belong.
  const scorer = { model: isAbsolute(local.name) ? basename(local.name) : local.name, quant: local.quant, sha256 };
  const announce = (stage: string) => monitor.progress({ stage, done: 0, total: null, unit: "rows" });
  return {
    scorer,
    open: async (mayWait, work) => {
      if (!mayWait && line.length > 0)
        throw new InputError("A job is using a model. Wait for it, or cancel it on the Jobs page.");
      const place = {};
      line.push(place);
      let teacher: Teacher | undefined;
      try {
        while (line[0] !== place) {
          announce("Waiting for another job to finish with its model");
          await delay(200, undefined, { signal: monitor.signal });
        }
        announce("Loading the model");
        teacher = await loadTeacher(local, options);
        monitor.note(
          `${scorer.model} ${scorer.quant} on ${teacher.backend}, with a KV budget of ${byteSize(teacher.kvBudgetBytes)} and prompts of up to ${teacher.contextLimit} tokens.`,
        );
        return await work(teacher);
      } finally {
        await teacher?.dispose();
        line.splice(line.indexOf(place), 1);
      }
    },
  };
}
