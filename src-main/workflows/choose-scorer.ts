import type { Monitor } from "../common/progress.ts";
import { isServerAddress } from "../models/model-name.ts";
import type { TeacherSettings } from "../scoring/load-teacher.ts";
import type { Question, Readout, Request, Scorer } from "../scoring/scorer.ts";
import type { Run, ScorerIdentity } from "../store/runs.ts";
import type { Workspace } from "../store/workspace.ts";
import type { ModelChoice } from "./obtain-model.ts";

export interface ScorerOptions extends ModelChoice, TeacherSettings {
  /** `auto`, `none`, or the words that open the answer. */
  prefill: string;
  /** The environment variable that holds a server's key. */
  keyEnv?: string;
  concurrency?: number;
  timeout?: number;
}

/** A scorer that is at hand and identified, but not yet loaded. */
export interface ChosenScorer {
  scorer: ScorerIdentity;
  /** All that decides its scores for given questions. */
  identity: unknown[];
  /** Loads it for questions like `sample`, records its prompt in their run, and frees it afterwards. */
  use: <T>(
    run: Run | undefined,
    sample: Question,
    work: <Written extends Request>(scorer: Scorer<Written>) => Promise<T>,
  ) => Promise<T>;
}

/** A decision model takes no readout: it is given the options, and answers as it likes. */
export async function chooseScorer(
  workspace: Workspace,
  options: ScorerOptions,
  readout: Readout,
  monitor: Monitor,
): Promise<ChosenScorer> {
  return isServerAddress(options.model)
    ? (await import("./decision-session.ts")).chooseDecisionModel(workspace, options, monitor)
    : (await import("./teacher-session.ts")).chooseTeacher(workspace, options, readout, monitor);
}
