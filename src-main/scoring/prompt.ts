import { InputError } from "../common/errors.ts";
import { startOf } from "../../src-shared/wording.ts";
import type { ChatFrame } from "./chat-frame.ts";
import { markerBreaker } from "./control-names.ts";
import { NAME_CUE, oneLine, renderPrompt } from "./layouts.ts";
import { readLetters } from "./letters.ts";
import { readNames } from "./names.ts";
import type { Reading } from "./reading.ts";
import type { PromptStyle, Question, Readout, WrittenQuestion } from "./scorer.ts";

export interface Prompt extends WrittenQuestion {
  readout: Readout;
  tokens: number[];
  /** The most tokens of an answer that reading it can add. */
  answerTokens: number;
  read: () => Reading;
}

export interface Tokenizer {
  /** Reads control tokens' names as those tokens, and adds nothing. */
  tokenize: (text: string) => number[];
  /** The token that must come first, for a model that needs one. */
  bos: number | null;
  controlNames: string[];
  letters: number[][];
  /** The tokens that can close a name. */
  ends: number[];
}

/** Longer than any ordinary token, so that a huge text is never tokenized whole. */
export const MAX_CHARACTERS_PER_TOKEN = 16;

export function noRoomForText(tokens: number, room: number): InputError {
  return new InputError(
    `The question and its options take ${tokens} tokens, which leaves no room for the text in ${room}. Shorten them, or raise --context and --kv-budget.`,
  );
}

export class PromptWriter {
  readonly #frames: Record<Readout, ChatFrame>;
  readonly #tokenizer: Tokenizer;
  readonly #maxTokens: number;
  readonly #asText: (text: string) => string;

  constructor(frames: Record<Readout, ChatFrame>, tokenizer: Tokenizer, maxTokens: number) {
    this.#frames = frames;
    this.#tokenizer = tokenizer;
    this.#maxTokens = maxTokens;
    this.#asText = markerBreaker(tokenizer.controlNames, "\u200B");
  }

  /** A zero-width space breaks up any control token's name in what the user wrote. */
  render(question: Question, style: PromptStyle): string {
    return renderPrompt(this.#frames, this.#asText, question, style);
  }

  count(question: Question, style: PromptStyle): number {
    return this.#keeping(question, style, question.text.length).tokens.length;
  }

  write(question: Question, style: PromptStyle): Prompt {
    const answer = this.#answerOf(question, style.readout);
    const room = this.#maxTokens - answer.answerTokens;
    const keeping = (length: number) => ({
      ...this.#keeping(question, style, length),
      ...answer,
      readout: style.readout,
    });
    let tooLong = Math.min(question.text.length, room * MAX_CHARACTERS_PER_TOKEN);
    const whole = keeping(tooLong);
    if (whole.tokens.length <= room) return whole;

    let fits = 0;
    while (tooLong - fits > 1) {
      const middle = (fits + tooLong) >> 1;
      if (keeping(middle).tokens.length <= room) fits = middle;
      else tooLong = middle;
    }
    if (fits > 0) return keeping(fits);
    throw noRoomForText(keeping(0).tokens.length, room);
  }

  #answerOf({ options }: Question, readout: Readout): Pick<Prompt, "answerTokens" | "read"> {
    const { tokenize, letters, ends } = this.#tokenizer;
    if (readout === "letters") return { answerTokens: 0, read: () => readLetters(letters.slice(0, options.length)) };
    // Tokenized after the cue, as the examples are: a tokenizer may treat the start of a text differently.
    const cue = tokenize(NAME_CUE).length;
    const names = options.map((option) => tokenize(`${NAME_CUE} ${this.#asText(oneLine(option))}`).slice(cue));
    return { answerTokens: Math.max(...names.map(({ length }) => length)), read: () => readNames(names, ends) };
  }

  #keeping(question: Question, style: PromptStyle, length: number): WrittenQuestion & Pick<Prompt, "tokens"> {
    const kept = startOf(question.text, length);
    const text = this.render({ ...question, text: kept }, style);
    const { bos, tokenize } = this.#tokenizer;
    const tokens = tokenize(text);
    // Many templates write the BOS themselves.
    if (bos !== null && tokens[0] !== bos) tokens.unshift(bos);
    return {
      text,
      tokens,
      tokenCount: tokens.length,
      keptLength: kept.length < question.text.length ? kept.length : null,
    };
  }
}
