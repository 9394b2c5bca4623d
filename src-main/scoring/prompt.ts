import { InputError } from "../common/errors.ts";
import type { ChatFrame } from "./chat-frame.ts";
import { LETTERS } from "./letters.ts";

export interface Question {
  instruction: string;
  text: string;
  /** As shown, in order. */
  options: string[];
}

export interface Prompt {
  text: string;
  tokens: number[];
  optionCount: number;
  /** How much of the question's text is in the prompt, where it had to be cut. */
  keptLength: number | null;
}

export interface Tokenizer {
  /** Reads control tokens' names as those tokens, and adds nothing. */
  tokenize: (text: string) => number[];
  /** The token that must come first, for a model that needs one. */
  bos: number | null;
  controlNames: string[];
}

export const SYSTEM_LINE =
  "You answer multiple-choice questions. Reply with the letter of the best option and nothing else.";

export function userMessage({ instruction, text, options }: Question): string {
  const lettered = options.map((option, index) => `${LETTERS[index]}. ${option.replace(/\s+/g, " ").trim()}`);
  return `${instruction}\n\nText: ${text}\n\n${lettered.join("\n")}`;
}

/** Longer than any ordinary token, so that a huge text is never tokenized whole. */
const MAX_CHARACTERS_PER_TOKEN = 16;

export class PromptWriter {
  readonly #frame: ChatFrame;
  readonly #tokenizer: Tokenizer;
  readonly #maxTokens: number;
  readonly #controlStart: RegExp;

  constructor(frame: ChatFrame, tokenizer: Tokenizer, maxTokens: number) {
    this.#frame = frame;
    this.#tokenizer = tokenizer;
    this.#maxTokens = maxTokens;
    const names = tokenizer.controlNames.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    this.#controlStart = new RegExp(names.length > 0 ? `(?=${names.join("|")}).` : "(?!)", "gsu");
  }

  /** The exact prompt. A zero-width space breaks up any control token's name in what the user wrote. */
  render(question: Question, prefill: string): string {
    return (
      this.#frame.before + userMessage(question).replace(this.#controlStart, "$&\u200B") + this.#frame.after + prefill
    );
  }

  /** The prompt's tokens. Where they would not fit, the text loses its end; the question and options never do. */
  write(question: Question, prefill: string): Prompt {
    const keeping = (length: number) => this.#keeping(question, prefill, length);
    let tooLong = Math.min(question.text.length, this.#maxTokens * MAX_CHARACTERS_PER_TOKEN);
    const whole = keeping(tooLong);
    if (whole.tokens.length <= this.#maxTokens) return whole;

    let fits = 0;
    while (tooLong - fits > 1) {
      const middle = (fits + tooLong) >> 1;
      if (keeping(middle).tokens.length <= this.#maxTokens) fits = middle;
      else tooLong = middle;
    }
    if (fits > 0) return keeping(fits);
    throw new InputError(
      `The question and its options take ${keeping(0).tokens.length} tokens, which leaves no room for the text in ${this.#maxTokens}. Shorten them, or raise --context and --kv-budget.`,
    );
  }

  #keeping(question: Question, prefill: string, length: number): Prompt {
    const kept = question.text.slice(0, length).replace(/[\uD800-\uDBFF]$/, "");
    const text = this.render({ ...question, text: kept }, prefill);
    const { bos, tokenize } = this.#tokenizer;
    const tokens = tokenize(text);
    // Many templates write the BOS themselves.
    if (bos !== null && tokens[0] !== bos) tokens.unshift(bos);
    return {
      text,
      tokens,
      optionCount: question.options.length,
      keptLength: kept.length < question.text.length ? kept.length : null,
    };
  }
}
