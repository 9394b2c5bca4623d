import { DEFAULTS } from "../common/defaults.ts";
import { argMax } from "../numerics/vectors.ts";
import type { Reader, WrittenQuestion } from "./scorer.ts";

const probe = (text: string, options: string[], gold: number) => ({
  question: { instruction: DEFAULTS.instruction, text, options },
  gold,
});

/** Easy questions, with the answer under each letter in turn, so that a favourite letter gains little. */
const PROBES = [
  probe("will it rain in Leeds tomorrow", ["weather", "recipe", "bank transfer", "music"], 0),
  probe("my parcel never arrived", ["praise", "late delivery", "job offer", "weather"], 1),
  probe("how long do I boil an egg", ["football", "taxes", "cooking", "car repair"], 2),
  probe("play something by a jazz trio", ["medicine", "hotel booking", "alarm", "music"], 3),
  probe("I am so glad you came!", ["joy", "anger", "fear"], 0),
  probe("book me a flight to Lisbon", ["gardening", "travel", "chemistry"], 1),
  probe("the striker scored twice", ["politics", "fashion", "sport"], 2),
  probe("it broke after one day, useless", ["positive", "negative"], 1),
];

/**
 * Picks the opening of the answer under which the model puts the most probability on the right letters. That rewards
 * both answering with a letter and answering well, and it uses none of the user's rows.
 */
export async function choosePrefill<Written extends WrittenQuestion>(
  teacher: Reader<Written>,
  signal: AbortSignal,
): Promise<string> {
  const candidates = ["", ...teacher.thinkingSkips].flatMap((skip) => [skip, `${skip}Answer:`]);
  const chances = candidates.map(() => 0);
  const chains = await Array.fromAsync(PROBES, ({ question, gold }) =>
    Array.fromAsync(candidates, async (prefill, candidate) => ({
      prompt: await teacher.prompts.write(question, { readout: "letters", prefill }),
      candidate,
      gold,
    })),
  );
  for await (const answers of teacher.read(chains, signal)) {
    for (const [{ candidate, gold }, logprobs] of answers) chances[candidate] += Math.exp(logprobs[gold]);
  }
  return candidates[argMax(chances)];
}
