import type { Predictor } from "../classifier/predictor.ts";
import type { Weights } from "./cascade.ts";
import type { ClassCount } from "./counts.ts";
import type { LookOutcome } from "./look.ts";
import type { Profile } from "./profile.ts";

export interface LabellingSettings {
  /** Absent where the labels themselves say what the classes are. */
  options?: string[];
  descriptions?: [label: string, description: string][];
  none?: string;
  encoder: string;
  target: number;
  delta: number;
  seed: number;
  /** Of the file that was last read. It is never carried over to another. */
  labelsAreRandom: boolean;
  /** The saved policy that predicts, in place of a fit on this file. */
  policy?: string;
  /** A teacher's digest, and the run that holds its answers for the doubtful rows. */
  teacher?: { scorer: string; runId: number };
}

/** A predictor's answer for each text, by number. */
export interface Guesses {
  classes: string[];
  predictor: Predictor;
  picks: number[];
  confidence: number[];
  familiarity: number[];
}

/** A look is kept with all that it certified, so that its promise stands while the work goes on. */
export interface Look extends LookOutcome {
  /** Digest of the draw and the settings. */
  key: string;
  drawKey: string;
  at: string;
  target: number;
  /** The check rows, each with the key of its label; null where it had none. */
  checks: [text: number, label: string | null][];
  trainingLabels: number;
  /** Kept where there is a promise. `accepted` counts each text's rows. */
  frozen?: Guesses & { accepted: number[]; usedTeacher: boolean };
}

export interface Certificate {
  file: string;
  at: string;
  target: number;
  delta: number;
  threshold: number;
  accepted: number;
  checkRows: number;
  labelsDeclaredRandom: boolean;
  /** The certified rows went through a teacher as well, which the policy does not hold. */
  usedTeacher: boolean;
}

/** A predictor that can be put to other files. Its certificate speaks only of the file that it names. */
export interface Policy {
  format: "credence-policy-1";
  name: string;
  savedAt: string;
  source: string;
  encoder: { name: string; key: string };
  classes: string[];
  predictor: Predictor;
  profile: Profile;
  certificate: Certificate | null;
}

export interface Outlook {
  /** The size of the next planned look, and how many of those rows have been answered. */
  checkRows: number;
  answered: number;
  /** Null while there are too few labels to tell. Shares are of the pool. */
  forecast: { chance: number; accepted: number; with100MoreChecks: number; with100MoreLabels: number } | null;
}

export interface LabellingSummary {
  labellingId: number;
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
  target: number;
  delta: number;
  deltaSpent: number;
  looks: number;
  /** Why there is no promise, and what would help. */
  advice: string[];
  /** Null where no further look is planned. */
  nextLook: Outlook | null;
  classes: string[];
  trainingLabels: number;
  calibrated: boolean;
  /** What predicts, in words. */
  method: string;
  teacher: (Weights & { fittedOn: number; consulted: number }) | null;
  /** Under a policy: how this file differs from the policy's, if it does. */
  drift: string | null;
  counts: ClassCount[];
  suspects: { row: number; text: string; label: string; suggested: string; confidence: number }[];
}
