import type { Interval } from "../../numerics/binomial.ts";
import type { Figures } from "./judge.ts";
import type { Mistakes } from "./mistakes.ts";
import type { LabelsPerClass, Pairing } from "./pairing.ts";

/** Its figures are means over the draws. */
export interface ClassifierResult extends Figures {
  labelsPerClass: LabelsPerClass;
  /** Training rows in each draw. */
  labels: number;
  accuracies: number[];
  accuracySd: number;
  /** The classes that have fewer rows than were asked for, and gave what they have. */
  shortClasses: string[];
  converged: boolean;
}

/** A scorer whose answers are stored as a run. */
export interface ScorerResult extends Figures, Mistakes {
  name: string;
  runId: number;
  labelsUsed: number;
  accuracyInterval: Interval;
  secondsPerRow: number | null;
}

export interface ModelResult extends ScorerResult {
  /** How it was asked, in words. */
  readout: string;
  tokensPerRow: number | null;
  pairings: Pairing[];
  verdict: string;
}

export interface Study {
  name: string;
  encoder: string;
  classes: string[];
  target: number;
  seed: number;
  trainingRows: number;
  testRows: number;
  outOfScopeRows: number;
  /** Test rows whose text also stands in the training rows. */
  copies: number;
  classifiers: ClassifierResult[];
  /** The classifier of all the training rows. */
  fullClassifier: ScorerResult;
  models: ModelResult[];
  /** The options of the command that made it. */
  settings: Record<string, unknown>;
}
