import { InputError } from "../common/errors.ts";
import { startOf } from "../../src-shared/wording.ts";
import type { PromptStyle, Question, Reader, WrittenQuestion, Scorer } from "./scorer.ts";

const EXAMPLE_LENGTHS = [600, 400, 250, 160, 100, 60];
const ROOM_FOR_THE_TEXT = 1 / 8;

export function withShortExamples(question: Question, length: number): Question {
  return {
    ...question,
    examples: question.examples?.map(({ text, option }) => ({ text: startOf(text, length), option })),
  };
}

/** How many characters of each example can be kept, with room left for a text. */
export async function exampleLength(
  { prompts, contextLimit }: Pick<Reader<WrittenQuestion>, "prompts" | "contextLimit">,
  question: Question,
  style: PromptStyle,
): Promise<number> {
  let tokens = 0;
  for (const length of EXAMPLE_LENGTHS) {
    tokens = await prompts.count(withShortExamples({ ...question, text: "" }, length), style);
    if (tokens <= (contextLimit - 1) * (1 - ROOM_FOR_THE_TEXT)) return length;
  }
  throw new InputError(
    `The options and their ${question.examples?.length} examples take ${tokens} tokens even when shortened, which leaves too little of ${contextLimit} for the text. Give fewer examples, or raise --context and --kv-budget.`,
  );
}

/** A language model under one style of prompt, for questions like `sample`. */
export async function styledScorer<Written extends WrittenQuestion>(
  reader: Reader<Written>,
  style: PromptStyle,
  sample: Question,
): Promise<Scorer<Written> & { shorten: (question: Question) => Question }> {
  const { backend, usage, isRemote, prompts } = reader;
  const length = sample.examples ? await exampleLength(reader, sample, style) : 0;
  const shorten = (question: Question) => withShortExamples(question, length);
  return {
    shorten,
    backend,
    usage,
    isRemote,
    readout: style.readout,
    write: (question) => prompts.write(shorten(question), style),
    read: (chains, signal) => reader.read(chains, signal),
  };
}
