import type {
  ControlledEvaluateInputItem,
  LlamaContext,
  LlamaContextSequence,
  LlamaModel,
  Token,
} from "node-llama-cpp";
import { contextShape, type KvBudget } from "./kv-budget.ts";
import { letterLogprobs } from "./letters.ts";
import type { Prompt, PromptWriter } from "./prompt.ts";
import { samplerSweeper } from "./sampler-garbage.ts";

interface TeacherParts {
  model: LlamaModel;
  budget: KvBudget;
  contextLimit: number;
  backend: string;
  letters: number[][];
  prompts: PromptWriter;
  thinkingSkips: string[];
}

/** What the teacher has done since it was loaded. */
export interface Usage {
  prompts: number;
  promptTokens: number;
  /** The prompt tokens that the cache did not already hold. */
  evaluatedTokens: number;
  seconds: number;
}

/** A local GGUF model that is read for the log-probabilities of answer letters. It generates nothing. */
export class Teacher {
  readonly prompts: PromptWriter;
  readonly backend: string;
  readonly budget: KvBudget;
  readonly contextLimit: number;
  readonly thinkingSkips: string[];
  readonly usage: Usage = { prompts: 0, promptTokens: 0, evaluatedTokens: 0, seconds: 0 };
  readonly #model: LlamaModel;
  readonly #letters: number[][];
  readonly #sweep: () => void;
  #context: LlamaContext | undefined;
  #sequences: LlamaContextSequence[] = [];

  constructor(parts: TeacherParts) {
    this.prompts = parts.prompts;
    this.backend = parts.backend;
    this.budget = parts.budget;
    this.contextLimit = parts.contextLimit;
    this.thinkingSkips = parts.thinkingSkips;
    this.#model = parts.model;
    this.#letters = parts.letters;
    // A GPU makes the garbage far faster, and should not wait on many collections.
    this.#sweep = samplerSweeper(
      parts.model.fileInfo.metadata.tokenizer.ggml.tokens.length,
      parts.model.gpuLayers > 0 ? 512e6 : 48e6,
    );
  }

  /**
   * Yields each batch's answers as it finishes. Chains run side by side, one in each sequence, and a sequence keeps
   * whatever its next prompt shares with its last: so put prompts with a common start in one chain, or next to each other.
   */
  async *read<Item extends { prompt: Prompt }>(
    chains: Item[][],
    signal: AbortSignal,
  ): AsyncGenerator<[Item, number[]][]> {
    const waiting = chains
      .filter((chain) => chain.length > 0)
      .map((chain) => chain.values())
      .reverse();
    if (waiting.length === 0) return;
    await this.#makeRoom(chains.flat().reduce((longest, { prompt }) => Math.max(longest, prompt.tokens.length), 0));
    const running: (ArrayIterator<Item> | undefined)[] = [];
    for (;;) {
      const batch = this.#sequences.flatMap((sequence, lane) => {
        const item = running[lane]?.next().value ?? (running[lane] = waiting.pop())?.next().value;
        return item ? [{ sequence, item }] : [];
      });
      if (batch.length === 0) return;
      signal.throwIfAborted();
      const started = performance.now();
      // Trimming waits for any decode, so all sequences are trimmed before the first is queued; then they share one.
      await Promise.all(
        batch.map(({ sequence, item }) =>
          sequence.adaptStateToTokens(item.prompt.tokens.slice(0, -1) as Token[], false),
        ),
      );
      const answers = await Promise.all(
        batch.map(async ({ sequence, item }): Promise<[Item, number[]]> => [
          item,
          await this.#evaluate(sequence, item.prompt),
        ]),
      );
      this.usage.seconds += (performance.now() - started) / 1000;
      yield answers;
    }
  }

  dispose(): Promise<void> {
    return this.#model.dispose();
  }

  async #makeRoom(promptTokens: number): Promise<void> {
    const shape = contextShape(this.budget, promptTokens);
    const current = this.#context;
    if (current && current.contextSize >= shape.contextSize && current.totalSequences >= shape.sequences) return;
    await current?.dispose();
    const batchSize = this.#model.gpuLayers > 0 ? 2048 : 512;
    const context = await this.#model.createContext({ ...shape, batchSize, threads: this.#model.llama.maxThreads });
    this.#context = context;
    this.#sequences = Array.from({ length: shape.sequences }, () => context.getSequence());
  }

  async #evaluate(sequence: LlamaContextSequence, { tokens, optionCount }: Prompt): Promise<number[]> {
    const letters = this.#letters.slice(0, optionCount);
    const input: ControlledEvaluateInputItem[] = tokens.slice(sequence.nextTokenIndex, -1) as Token[];
    // With no temperature the selected token is the likeliest, which gives the normaliser its reference.
    const filter = { tokens: letters.flat() as Token[], includeSelected: true };
    input.push([tokens.at(-1) as Token, { generateNext: { logits: { filter }, totalLogitWeight: true } }]);
    const next = (await sequence.controlledEvaluate(input)).at(-1)?.next;
    this.#sweep();
    this.usage.prompts++;
    this.usage.promptTokens += tokens.length;
    this.usage.evaluatedTokens += input.length;
    return letterLogprobs(next?.logits ?? new Map(), next?.totalLogitWeight ?? NaN, letters);
  }
}
