import type { TeacherSettings } from "../../scoring/load-teacher.ts";
import type { Question, Reader, Readout, Scorer, WrittenQuestion } from "../../scoring/scorer.ts";
import type { Run, ScorerIdentity } from "../../store/runs.ts";

export interface ModelChoice {
  model?: string;
  quant?: string;
}

export interface ScorerOptions extends ModelChoice, TeacherSettings {
  /** `auto`, `none`, or the words that open the answer. */
  prefill: string;
  /** The environment variable that holds a server's key. */
  keyEnv?: string;
  concurrency?: number;
  timeout?: number;
}

/** A language model that is at hand and identified, but not yet loaded. */
export interface ChosenReader {
  scorer: ScorerIdentity;
  /** The address of an engine whose answer cannot be started for it. */
  onlyChat?: string;
  /** Loads it, and frees it afterwards. */
  open: <T>(
    mayWait: boolean,
    work: <Written extends WrittenQuestion>(reader: Reader<Written>) => Promise<T>,
  ) => Promise<T>;
}

/** The same for any scorer, under one readout. */
export interface ChosenScorer {
  scorer: ScorerIdentity;
  /** All that decides its scores for given questions. */
  identity: unknown[];
  /** None for a decision model: it is given the options, and answers as it likes. */
  readout: Readout | undefined;
  /** Loads it for questions like `sample`, records its prompt in their run, and frees it afterwards. */
  use: <T>(
    run: Run | undefined,
    sample: Question,
    work: <Written extends WrittenQuestion>(scorer: Scorer<Written>) => Promise<T>,
  ) => Promise<T>;
}
