import type { Predicted } from "./audit/advance.ts";
import type { Predictions } from "./audit/certificate.ts";
import type { Outlook } from "./audit/outlook.ts";
import type { Predictor } from "./classifier/predictor.ts";
import type { ClassCount } from "./estimates/counts.ts";
import type { Weights } from "./policy/cascade.ts";
import type { Profile } from "./policy/profile.ts";

export interface LabellingSettings {
  encoder: string;
  target: number;
  delta: number;
  seed: number;
  /** The name of the policy that predicts, in place of a fit on the labels. */
  policy?: string;
  /** Or the stored run that does. */
  run?: { id: number; key: string };
  /** A teacher's digest, and the run that holds its answers for the doubtful rows. */
  teacher?: { scorer: string; runId: number };
  /** A digest for each choice of settings, sample and rows so far. Of two copies, one is ahead if it went through all of the other's. */
  course?: string[];
}

/** A classifier, with all that a policy needs of it. */
export interface Model {
  /** The option that each of its outputs stands for. */
  classes: number[];
  predictor: Predictor;
  /** Absent in a certificate that an older Credence stored. */
  profile?: Profile;
  usedTeacher: boolean;
}

/** A certificate keeps these, so that its promise stands while the work goes on. */
export interface FrozenPredictions extends Predictions {
  /** Absent where a stored run predicts. */
  model?: Model;
}

export interface Suspect {
  row: number;
  label: number;
  suggested: number;
  confidence: number;
}

/** What the last fit found, from which a labelling's summary is made again whenever its labels change. */
export interface PredictorState extends Predicted<FrozenPredictions> {
  /** Of the training labels, those from the question's other datasets. */
  borrowedLabels?: number;
  /** Each training row's answer from a fit that did not see it, and its label. */
  heldOut?: [guess: number, label: number][];
  suspects?: Suspect[];
  teacher?: Weights & { fittedOn: number; consulted: number };
  drift?: string;
  /** Where a stored run predicts: whether the training rows have calibrated it. */
  isCalibrated?: boolean;
  /** The records of labels that there were, and the question's version. */
  fittedAt?: [records: number, version: number];
  /** Figures that an older Credence stored, where it did not store what they came from. */
  carried?: Partial<LabellingSummary>;
}

export interface Disagreement {
  /** From 1. */
  row: number;
  text: string;
  /** The last one counts, until a person settles it. */
  labels: { label: string; author: string | null; source: string | null }[];
}

export interface LabellingSummary {
  labellingId: number;
  datasetId: number;
  /** Its name. */
  question: string;
  name: string;
  rows: number;
  certified: boolean;
  threshold: number | null;
  promise: string | null;
  /** Rows with each decision. */
  accepted: number;
  review: number;
  check: number;
  given: number;
  /** Rows marked "?", whatever their decision. */
  unsure: number;
  target: number;
  delta: number;
  deltaSpent: number;
  /** Where a person writes the labels. */
  labelColumn: string;
  /** The tests so far. */
  looks: number;
  /** Why there is no promise, and what would help. */
  advice: string[];
  /** The next test; null where none is planned. */
  nextLook: Outlook | null;
  classes: string[];
  trainingLabels: number;
  calibrated: boolean;
  /** Labels or classes have changed since the last fit. The decisions and the promise allow for that. */
  isBehind: boolean;
  /** The guesses are right no more often than luck would have it. */
  atChance: boolean;
  /** What predicts, in words. */
  method: string;
  teacher: NonNullable<PredictorState["teacher"]> | null;
  /** Under a policy: how this file differs from the policy's, if it does. */
  drift: string | null;
  counts: ClassCount[];
  suspects: { row: number; text: string; label: string; suggested: string; confidence: number }[];
  disagreements: Disagreement[];
}
