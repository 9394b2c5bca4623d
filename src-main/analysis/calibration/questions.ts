import { randomOrder, shuffled, type Random } from "../../numerics/random.ts";
import { range } from "../../numerics/vectors.ts";

/** A typed question about a text, by label index. */
export type DrawnQuestion = { gold: number; shown: number[] } & (
  { type: "choice"; labels: number[] } | { type: "noul"; candidate: number }
);

/** The no and the yes both name the label: on bare words, a small model answers the same letter every time. */
export function yesNoQuestion(
  label: string,
  description = "",
  asked?: string,
): { instruction: string; wordings: string[] } {
  const candidate = `"${label}"${description && ` (${description})`}`;
  return {
    instruction: asked ? `${asked} Is the answer ${candidate}?` : `Does the label ${candidate} fit the text?`,
    wordings: [`no, not ${label}`, `yes, ${label}`],
  };
}

const YES_NO_SHARE = 0.3;
const FEWEST_DRAWN = 3;
export const MOST_DRAWN = 8;

/** The wrong labels are random, or the first of `nearest` where that is given. */
export function drawQuestion(goldLabel: number, labelCount: number, random: Random, nearest?: number[]): DrawnQuestion {
  const distractors = (count: number) =>
    (nearest?.values() ?? randomOrder(labelCount, random))
      .filter((label) => label !== goldLabel)
      .take(count)
      .toArray();

  if (random.float() < YES_NO_SHARE) {
    const isTrue = random.float() < 0.5;
    const candidate = isTrue ? goldLabel : distractors(1)[0];
    return { type: "noul", candidate, gold: Number(isTrue), shown: shuffled([0, 1], random) };
  }
  const count = random.integer(Math.min(FEWEST_DRAWN, labelCount), Math.min(MOST_DRAWN, labelCount));
  const labels = shuffled([goldLabel, ...distractors(count - 1)], random);
  return { type: "choice", labels, gold: labels.indexOf(goldLabel), shown: shuffled(range(count), random) };
}
