import { startOf } from "../../../src-shared/wording.ts";
import { NAME_CUE, oneLine, renderPrompt } from "../layouts.ts";
import { LETTERS, readLetters } from "../letters.ts";
import { readNames } from "../names.ts";
import { MAX_CHARACTERS_PER_TOKEN, noRoomForText, type Prompt } from "../prompt.ts";
import type { PromptStyle, Question, Readout } from "../scorer.ts";
import type { EngineDialect } from "./dialects.ts";

export type EnginePrompt = Omit<Prompt, "tokens">;

export type Tokenize = (text: string) => Promise<number[]>;

/** An engine does not list its control tokens, so all that looks like one is broken up, apart from everyday HTML. */
const MARKER =
  /<(?!\/?(?:[abipu]|br|div|span|[ou]l|li|em|strong|t[dhr]|table|h[1-6])\/?>)(?=[^<>\s]{1,60}>)|\[(?=\/?[A-Z_]{3,30}\])/g;
const asText = (text: string) => text.toWellFormed().replace(MARKER, "$&\u200B");

/** With no tokenizer to ask. Few texts have shorter tokens. */
const BYTES_PER_TOKEN = 2;
const MAX_REMEMBERED = 2000;

/** Writes the local teacher's prompts as text, and asks the engine's tokenizer only where it must. */
export class EnginePrompts {
  readonly #frames: EngineDialect["frames"];
  readonly #tokenize: Tokenize | undefined;
  readonly #maxTokens: number;
  readonly #remembered = new Map<string, number[]>();
  #letters = LETTERS.map((_, letter) => [letter]);
  #ends: number[] = [];

  constructor(frames: EngineDialect["frames"], tokenize: Tokenize | undefined, maxTokens: number) {
    this.#frames = frames;
    this.#tokenize = tokenize;
    this.#maxTokens = maxTokens;
  }

  /** Finds the tokens of the letters, bare and after a space, and those that close a name. */
  async prepare(): Promise<number[][]> {
    const tokenize = this.#tokenize;
    if (!tokenize) return this.#letters;
    const lastTokens = async (texts: string[]) => [
      ...new Set(await Array.fromAsync(texts, async (text) => (await tokenize(text)).at(-1) as number)),
    ];
    const closing = (await tokenize(`a${this.#frames.names.after}`))[(await tokenize("a")).length];
    this.#ends = [...new Set([...(await lastTokens(["a\n", "a\n\n"])), closing])];
    return (this.#letters = await Array.fromAsync(LETTERS, (letter) => lastTokens([`a\n${letter}`, `a ${letter}`])));
  }

  render(question: Question, style: PromptStyle): string {
    return renderPrompt(this.#frames, asText, question, style);
  }

  async count(question: Question, style: PromptStyle): Promise<number> {
    const text = this.render(question, style);
    if (!this.#tokenize) return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
    return (await (question.text ? this.#tokenize(text) : this.#tokensOf(text))).length;
  }

  async write(question: Question, style: PromptStyle): Promise<EnginePrompt> {
    const answer = await this.#answerOf(question, style.readout);
    const room = this.#maxTokens - answer.answerTokens;
    const keeping = (length: number) => ({ ...question, text: startOf(question.text, length) });
    let kept = keeping(room * MAX_CHARACTERS_PER_TOKEN);
    // A token takes a byte or more, apart from a BOS and a leading space.
    const bytesOf = (asked: Question) => Buffer.byteLength(this.render(asked, style)) + 2;
    if (bytesOf(kept) > room) {
      const fixed = await this.count(keeping(0), style);
      const mayOverflow = fixed + 2 + bytesOf(kept) - bytesOf(keeping(0)) > room;
      for (let tokens; mayOverflow && (tokens = await this.count(kept, style)) > room;) {
        const length = Math.floor(kept.text.length * Math.min(0.99, (room - fixed) / (tokens - fixed)));
        if (fixed >= room || length < 1) throw noRoomForText(fixed, room);
        kept = keeping(length);
      }
    }
    const keptLength = kept.text.length < question.text.length ? kept.text.length : null;
    return { ...answer, readout: style.readout, text: this.render(kept, style), keptLength };
  }

  async #answerOf({ options }: Question, readout: Readout): Promise<Pick<Prompt, "answerTokens" | "read">> {
    if (readout === "letters")
      return { answerTokens: 0, read: () => readLetters(this.#letters.slice(0, options.length)) };
    const cue = (await this.#tokensOf(NAME_CUE)).length;
    const names = await Array.fromAsync(options, async (option) =>
      (await this.#tokensOf(`${NAME_CUE} ${asText(oneLine(option))}`)).slice(cue),
    );
    return { answerTokens: Math.max(...names.map(({ length }) => length)), read: () => readNames(names, this.#ends) };
  }

  async #tokensOf(text: string): Promise<number[]> {
    let tokens = this.#remembered.get(text);
    if (!tokens) {
      if (this.#remembered.size >= MAX_REMEMBERED) this.#remembered.clear();
      this.#remembered.set(text, (tokens = await (this.#tokenize as Tokenize)(text)));
    }
    return tokens;
  }
}
