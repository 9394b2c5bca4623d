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
}

/** A question as it will be put to a scorer. */
export interface Request {
  text: string;
  /** How much of the question's text is in the request, where it had to be cut. */
  keptLength: number | null;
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

/** Gives log-probabilities for a question's options. */
export interface Scorer<Written extends Request> {
  backend: string;
  readout: Readout | "decision";
  usage: Usage;
  write(question: Question): Written;
  /** Yields answers as they finish. A chain holds requests that start alike, such as one row's orders. */
  read<Item extends { prompt: Written }>(chains: Item[][], signal: AbortSignal): AsyncIterable<[Item, number[]][]>;
}
