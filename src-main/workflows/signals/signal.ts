import type { Predictor } from "../../analysis/classifier/predictor.ts";
import type { Matrix32 } from "../../numerics/matrix.ts";

/** A text with one of its labels. */
export interface TrainingRow {
  /** Absent where it is the labelling's own dataset. */
  datasetId?: number;
  row: number;
  text: string;
  label: number;
}

/** Anything that scores a dataset's texts under a question: a classifier, a policy, or a stored run of any scorer. */
export interface Signal {
  /** The option that each column of its scores stands for. */
  classes: number[];
  /** Calibrated logits for these groups of copies, a row for each. */
  logitsOf: (groups: number[]) => Promise<Matrix32>;
  /** The rows that it was fitted or calibrated on, and its logits for them from fits that did not see them. */
  training: TrainingRow[];
  heldOut: Matrix32 | undefined;
  isCalibrated: boolean;
  /** Of a classifier: itself, and each group's embedding. */
  classifier?: { predictor: Predictor; vectors: Matrix32 };
}
