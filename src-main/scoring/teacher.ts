import type {
  ControlledEvaluateInputItem,
  LlamaContext,
  LlamaContextSequence,
  LlamaModel,
  Token,
} from "node-llama-cpp";
import { contextShape, type KvBudget } from "./kv-budget.ts";
import type { Prompt, PromptWriter } from "./prompt.ts";
import { groupLogprobs, type Probe, type Reading } from "./reading.ts";
import { samplerSweeper } from "./sampler-garbage.ts";
import { NO_USAGE } from "./scorer.ts";

interface TeacherParts {
  model: LlamaModel;
  budget: KvBudget;
  contextLimit: number;
  backend: string;
  prompts: PromptWriter;
  thinkingSkips: string[];
}

/** A prompt in a sequence, and what its reading wants to know next. */
interface Turn<Item> {
  item: Item;
  reading: Reading;
  step: IteratorResult<Probe, number[]>;
}

/** A local GGUF model that is read for the log-probabilities of its answer's tokens. It generates nothing. */
export class Teacher {
  readonly prompts: PromptWriter;
  readonly backend: string;
  readonly budget: KvBudget;
  readonly contextLimit: number;
  readonly thinkingSkips: string[];
  readonly usage = { ...NO_USAGE };
  readonly #model: LlamaModel;
  readonly #sweep: () => void;
  #context: LlamaContext | undefined;
  #mayFlash = true;
  #sequences: LlamaContextSequence[] = [];

  constructor(parts: TeacherParts) {
    this.prompts = parts.prompts;
    this.backend = parts.backend;
    this.budget = parts.budget;
    this.contextLimit = parts.contextLimit;
    this.thinkingSkips = parts.thinkingSkips;
    this.#model = parts.model;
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
    haveShortTails = false,
  ): AsyncGenerator<[Item, number[]][]> {
    const waiting = chains
      .filter((chain) => chain.length > 0)
      .map((chain) => chain.values())
      .reverse();
    if (waiting.length === 0) return;
    await this.#makeRoom(
      chains.flat().reduce((most, { prompt }) => Math.max(most, prompt.tokens.length + prompt.answerTokens), 0),
      // On a CPU, flash attention reads the whole cache for each token of a small batch, which after a long prefix is slow.
      !haveShortTails || this.#model.gpuLayers > 0,
    );
    const running: (ArrayIterator<Item> | undefined)[] = [];
    const turns: (Turn<Item> | undefined)[] = [];
    const nextTurn = (lane: number) => {
      const item = running[lane]?.next().value ?? (running[lane] = waiting.pop())?.next().value;
      if (!item) return undefined;
      const reading = item.prompt.read();
      this.usage.prompts++;
      this.usage.promptTokens += item.prompt.tokens.length;
      return { item, reading, step: reading.next() };
    };
    for (;;) {
      const batch = this.#sequences.flatMap((sequence, lane) => {
        const turn = turns[lane]?.step.done === false ? turns[lane] : (turns[lane] = nextTurn(lane));
        return turn ? [{ sequence, turn }] : [];
      });
      if (batch.length === 0) return;
      signal.throwIfAborted();
      await this.#probe(batch, signal);
      const answers = batch.flatMap(({ turn: { item, step } }): [Item, number[]][] =>
        step.done ? [[item, step.value]] : [],
      );
      if (answers.length > 0) yield answers;
    }
  }

  dispose(): Promise<void> {
    return this.#model.dispose();
  }

  async #makeRoom(promptTokens: number, mayFlash: boolean): Promise<void> {
    const shape = contextShape(this.budget, promptTokens);
    const current = this.#context;
    if (
      current &&
      mayFlash === this.#mayFlash &&
      current.contextSize >= shape.contextSize &&
      current.totalSequences >= shape.sequences
    )
      return;
    await current?.dispose();
    const batchSize = this.#model.gpuLayers > 0 ? 2048 : mayFlash ? 512 : 256;
    this.#mayFlash = mayFlash;
    const context = await this.#model.createContext({
      ...shape,
      batchSize,
      flashAttention: mayFlash && "auto",
      threads: this.#model.llama.maxThreads,
    });
    this.#context = context;
    this.#sequences = Array.from({ length: shape.sequences }, () => context.getSequence());
  }

  /** Answers each turn's next probe. */
  async #probe(
    batch: { sequence: LlamaContextSequence; turn: Turn<{ prompt: Prompt }> }[],
    signal: AbortSignal,
  ): Promise<void> {
    const started = performance.now();
    const probes = batch.flatMap(({ sequence, turn }) => {
      if (turn.step.done) return [];
      const { answered, groups } = turn.step.value;
      return [{ sequence, turn, groups, tokens: turn.item.prompt.tokens.concat(answered) as Token[] }];
    });
    // Trimming waits for any decode, so all sequences are trimmed before the first is queued; then they share one.
    await Promise.all(probes.map(({ sequence, tokens }) => sequence.adaptStateToTokens(tokens.slice(0, -1), false)));
    const answers = await Promise.all(
      probes.map(({ sequence, tokens, groups }) => this.#evaluate(sequence, tokens, groups, signal)),
    );
    probes.forEach(({ turn }, index) => (turn.step = turn.reading.next(answers[index])));
    this.usage.seconds += (performance.now() - started) / 1000;
  }

  async #evaluate(
    sequence: LlamaContextSequence,
    tokens: Token[],
    groups: number[][],
    signal: AbortSignal,
  ): Promise<number[]> {
    this.usage.evaluatedTokens += tokens.length - sequence.nextTokenIndex;
    // A prefix of examples can take minutes, so it goes in batches between which it can be stopped.
    for (const { batchSize } = sequence.context; tokens.length - sequence.nextTokenIndex > batchSize;) {
      signal.throwIfAborted();
      await sequence.controlledEvaluate(tokens.slice(sequence.nextTokenIndex, sequence.nextTokenIndex + batchSize));
    }
    const input: ControlledEvaluateInputItem[] = tokens.slice(sequence.nextTokenIndex, -1);
    // With no temperature the selected token is the likeliest, which gives the normaliser its reference.
    const filter = { tokens: groups.flat() as Token[], includeSelected: true };
    input.push([tokens.at(-1) as Token, { generateNext: { logits: { filter }, totalLogitWeight: true } }]);
    const next = (await sequence.controlledEvaluate(input)).at(-1)?.next;
    this.#sweep();
    return groupLogprobs(next?.logits ?? new Map(), next?.totalLogitWeight ?? NaN, groups);
  }
}
