import { range, sum } from "../../numerics/vectors.ts";

interface Judged {
  confidence: Float64Array;
  correct: Float64Array;
}

export interface Acceptance {
  /** The lowest at which the accepted rows reach the target. Null where none does. */
  threshold: number | null;
  /** In-sample: the threshold was searched on these very rows. */
  accepted: number;
  /** With the threshold searched on the other half of the rows. */
  acceptedHeldOut: number;
  accuracyHeldOut: number | null;
  /** The share of halves whose accepted rows then fall short of the target. */
  missedHeldOut: number;
}

/** `ranked` runs from the surest row down. Equal confidences are accepted together. */
function searchThreshold({ confidence, correct }: Judged, ranked: number[], target: number): number {
  let right = 0,
    threshold = Infinity;
  ranked.forEach((row, rank) => {
    right += correct[row];
    const endsTie = rank + 1 === ranked.length || confidence[ranked[rank + 1]] < confidence[row];
    if (endsTie && right / (rank + 1) >= target) threshold = confidence[row];
  });
  return threshold;
}

/** `halvings` mark each row as in the first half or the second. */
export function acceptanceOf(judged: Judged, target: number, halvings: Uint8Array[]): Acceptance {
  const { confidence, correct } = judged;
  const ranked = range(confidence.length).sort((first, second) => confidence[second] - confidence[first]);
  const above = (rows: number[], threshold: number) => {
    const kept = rows.filter((row) => confidence[row] >= threshold);
    return { kept: kept.length, right: kept.reduce((total, row) => total + correct[row], 0) };
  };
  const heldOut = halvings.flatMap((half) => {
    const halves = [0, 1].map((side) => ranked.filter((row) => half[row] === side));
    return halves.map((rows, side) => above(rows, searchThreshold(judged, halves[1 - side], target)));
  });
  const threshold = searchThreshold(judged, ranked, target);
  const kept = sum(heldOut.map(({ kept }) => kept));
  return {
    threshold: threshold === Infinity ? null : threshold,
    accepted: above(ranked, threshold).kept / ranked.length,
    acceptedHeldOut: kept / (halvings.length * ranked.length),
    accuracyHeldOut: kept > 0 ? sum(heldOut.map(({ right }) => right)) / kept : null,
    missedHeldOut: heldOut.filter(({ kept, right }) => right / kept < target).length / heldOut.length,
  };
}
