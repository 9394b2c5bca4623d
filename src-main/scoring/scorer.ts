export const READOUTS = ["letters", "names"] as const;

export type Readout = (typeof READOUTS)[number];

export interface Example {
  text: string;
  /** Its right option's index. */
  option: number;
}

export interface Question {
  instruction: string;
  text: string;
  /** As shown, in order. */
  options: string[];
  descriptions?: string[];
  examples?: Example[];
  /** Under letters, a text that is longer than this and than the instruction comes before it. */
  textFirstFrom?: number;
}

/** A question as it will be put to a scorer. */
export interface WrittenQuestion {
  text: string;
  /** How much of the question's text is in the request, where it had to be cut. */
  keptLength: number | null;
  /** Known by the time it is answered. */
  tokenCount?: number;
}

/** What a scorer has done since it was loaded. */
export interface Usage {
  prompts: number;
  promptTokens: number;
  /** The tokens that the cache did not already hold. */
  evaluatedTokens: number;
  seconds: number;
}

export const NO_USAGE: Readonly<Usage> = { prompts: 0, promptTokens: 0, evaluatedTokens: 0, seconds: 0 };

export interface Asked<Written> {
  prompt: Written;
  /** Once this aborts, the answer may be left out. */
  signal?: AbortSignal;
}

export interface Answerer<Written> {
  backend: string;
  usage: Usage;
  /** It bounds its own work, and so can be given more while it is busy. */
  isRemote: boolean;
  /** Yields answers as they finish. A chain holds requests that start alike, such as one row's orders. */
  read: <Item extends Asked<Written>>(chains: Item[][], signal: AbortSignal) => AsyncIterable<[Item, number[]][]>;
}

/** Gives log-probabilities for a question's options. */
export interface Scorer<Written extends WrittenQuestion> extends Answerer<Written> {
  readout: Readout | "decision";
  write(question: Question): Written | Promise<Written>;
}

export interface PromptStyle {
  readout: Readout;
  prefill: string;
}

/** A language model, here or on an engine, that is read for its next token under any style of prompt. */
export interface Reader<Written extends WrittenQuestion> extends Answerer<Written> {
  contextLimit: number;
  thinkingSkips: string[];
  kvBudgetBytes?: number;
  prompts: {
    /** The exact prompt. */
    render(question: Question, style: PromptStyle): string;
    count(question: Question, style: PromptStyle): number | Promise<number>;
    /** Where the prompt would not fit, the text loses its end; the question and options never do. */
    write(question: Question, style: PromptStyle): Written | Promise<Written>;
  };
}
