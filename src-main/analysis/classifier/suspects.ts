import type { Matrix32 } from "../../numerics/matrix.ts";
import { softmax } from "../../numerics/softmax.ts";
import { argMax } from "../../numerics/vectors.ts";

export interface Suspect {
  row: number;
  /** What the other rows suggest, and how surely. */
  answer: number;
  confidence: number;
}

const SURE = 0.9;

/** Training rows that a fit on the other rows gives another label with high confidence, the surest first. */
export function suspectLabels(heldOut: Matrix32, gold: number[]): Suspect[] {
  return gold
    .flatMap((label, row) => {
      const answer = argMax(heldOut.row(row));
      const confidence = answer === label ? 0 : softmax(Array.from(heldOut.row(row)))[answer];
      return confidence >= SURE ? { row, answer, confidence } : [];
    })
    .sort((first, second) => second.confidence - first.confidence);
}
