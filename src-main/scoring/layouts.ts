import type { ChatFrame } from "./chat-frame.ts";
import { LETTERS } from "./letters.ts";
import type { PromptStyle, Question, Readout } from "./scorer.ts";

/** Where a question's parts stand in a chat. */
export interface Layout {
  system: string;
  message: (question: Question) => string;
  /** What is already written of the model's answer. */
  opening: (question: Question) => string;
}

export const oneLine = (text: string): string => text.normalize().replace(/\s+/g, " ").trim();

export const NAME_CUE = "\nLabel:";

function described({ options, descriptions }: Question): string[] {
  return options.map((option, index) => oneLine([option, descriptions?.[index]].filter(Boolean).join(": ")));
}

/** Beside examples of every option, a list only misleads a small model. */
function needsList({ options, descriptions, examples }: Question): boolean {
  return new Set(examples?.map(({ option }) => option)).size < options.length || (descriptions?.some(Boolean) ?? false);
}

export const LAYOUTS: Record<Readout, Layout> = {
  letters: {
    system: "You answer multiple-choice questions. Reply with the letter of the best option and nothing else.",
    message: (question) => {
      const lettered = described(question).map((option, index) => `${LETTERS[index]}. ${option}`);
      const { instruction, text, textFirstFrom = Infinity } = question;
      // Whichever comes first is cached: the instruction for all texts, or a text for all its questions.
      const parts = [instruction, `Text: ${text}`];
      if (text.length > Math.max(textFirstFrom, instruction.length)) parts.reverse();
      return [...parts, lettered.join("\n")].join("\n\n");
    },
    opening: () => "",
  },
  // The text comes last, inside the answer, so that nothing but the cue follows it. On one line, it can forge no example.
  names: {
    system: "You label texts.",
    message: (question) =>
      needsList(question)
        ? `${question.instruction}\n\nOptions:\n${described(question).join("\n")}`
        : question.instruction,
    opening: ({ text, options, examples = [] }) =>
      [
        ...examples.map(({ text, option }) => `Text: ${oneLine(text)}${NAME_CUE} ${oneLine(options[option])}`),
        `Text: ${oneLine(text)}${NAME_CUE}`,
      ].join("\n\n"),
  },
};

/** `asText` is put to all that the user wrote. Accents are composed: a tokenizer reads separate ones as other words. */
export function renderPrompt(
  frames: Record<Readout, ChatFrame>,
  asText: (text: string) => string,
  question: Question,
  { readout, prefill }: PromptStyle,
): string {
  const { before, after } = frames[readout];
  const { message, opening } = LAYOUTS[readout];
  return before + asText(message(question).normalize()) + after + prefill + asText(opening(question));
}
