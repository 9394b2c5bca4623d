import { yesNoInstruction, YES_NO } from "../analysis/calibration/questions.ts";
import { DEFAULTS } from "../common/defaults.ts";
import { argMax, mean } from "../numerics/vectors.ts";
import type { Question } from "./prompt.ts";
import type { Teacher } from "./teacher.ts";

/** The words that open the answer. What helps a model choose can hurt its yes or no, so each has its own. */
export interface Prefills {
  choice: string;
  noul: string;
}

/** One easy question, under each order that it is asked in. */
type Probe = { question: Question; gold: number }[];

const choice = (text: string, options: string[], gold: number): Probe => [
  { question: { instruction: DEFAULTS.instruction, text, options }, gold },
];

const yesNo = (text: string, label: string, answer: string): Probe =>
  [YES_NO, YES_NO.toReversed()].map((options) => ({
    question: { instruction: yesNoInstruction(label), text, options },
    gold: options.indexOf(answer),
  }));

// The answers stand under each letter in turn, so that a favourite letter gains little.
const CHOICES = [
  choice("will it rain in Leeds tomorrow", ["weather", "recipe", "bank transfer", "music"], 0),
  choice("my parcel never arrived", ["praise", "late delivery", "job offer", "weather"], 1),
  choice("how long do I boil an egg", ["football", "taxes", "cooking", "car repair"], 2),
  choice("play something by a jazz trio", ["medicine", "hotel booking", "alarm", "music"], 3),
  choice("I am so glad you came!", ["joy", "anger", "fear"], 0),
  choice("book me a flight to Lisbon", ["gardening", "travel", "chemistry"], 1),
  choice("the striker scored twice", ["politics", "fashion", "sport"], 2),
  choice("it broke after one day, useless", ["positive", "negative"], 1),
];

const YES_NOS = [
  yesNo("will it rain in Leeds tomorrow", "weather", "yes"),
  yesNo("will it rain in Leeds tomorrow", "bank transfer", "no"),
  yesNo("how long do I boil an egg", "cooking", "yes"),
  yesNo("how long do I boil an egg", "football", "no"),
  yesNo("I am so glad you came!", "joy", "yes"),
  yesNo("I am so glad you came!", "anger", "no"),
  yesNo("book me a flight to Lisbon", "travel", "yes"),
  yesNo("book me a flight to Lisbon", "gardening", "no"),
];

async function bestPrefill(teacher: Teacher, probes: Probe[], signal: AbortSignal): Promise<string> {
  const candidates = ["", ...teacher.thinkingSkips].flatMap((skip) => [skip, `${skip}Answer:`]);
  const chances = candidates.map((): number[] => []);
  const chains = probes.map((probe) =>
    probe.flatMap(({ question, gold }) =>
      candidates.map((prefill, candidate) => ({ prompt: teacher.prompts.write(question, prefill), candidate, gold })),
    ),
  );
  for await (const answers of teacher.read(chains, signal)) {
    for (const [{ candidate, gold }, logprobs] of answers) chances[candidate].push(Math.exp(logprobs[gold]));
  }
  return candidates[argMax(chances.map(mean))];
}

/**
 * Picks the openings under which the model puts the most probability on the right letters. That rewards both answering
 * with a letter and answering well, and it uses none of the user's rows.
 */
export async function choosePrefills(teacher: Teacher, signal: AbortSignal): Promise<Prefills> {
  return { choice: await bestPrefill(teacher, CHOICES, signal), noul: await bestPrefill(teacher, YES_NOS, signal) };
}
