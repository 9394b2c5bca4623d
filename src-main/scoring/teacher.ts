import type {
  ControlledEvaluateInputItem,
  LlamaContext,
  LlamaContextSequence,
  LlamaModel,
  Token,
} from "node-llama-cpp";
import { argMax } from "../numerics/vectors.ts";
import { areNamedAlike, regrouped, sharedLength, tokensToKeep } from "./chains.ts";
import { contextShape, type KvBudget } from "./kv-budget.ts";
import { sharePrefixes, type Placed } from "./prefixes.ts";
import type { Prompt, PromptWriter } from "./prompt.ts";
import { groupLogprobs, type Probe, type Reading } from "./reading.ts";
import { samplerSweeper } from "./sampler-garbage.ts";
import { NO_USAGE, type Asked, type Reader } from "./scorer.ts";

interface TeacherParts {
  model: LlamaModel;
  budget: KvBudget;
  contextLimit: number;
  backend: string;
  prompts: PromptWriter;
  thinkingSkips: string[];
  /** Its context suits the last many reads and not just this one, since replacing it empties the cache. */
  keepsContext: boolean;
  sideBySide: boolean | undefined;
}

/** A prompt in a sequence, and what its reading wants to know next. */
interface Turn<Item> {
  item: Item;
  reading: Reading;
  step: IteratorResult<Probe, number[]>;
}

const NEEDS_REMEMBERED = 100;

/** The one that holds most of the prompt, and loses least for it. */
function bestSequence(sequences: LlamaContextSequence[], tokens: number[]): LlamaContextSequence {
  return sequences[argMax(sequences.map(({ contextTokens: held }) => 2 * sharedLength(held, tokens) - held.length))];
}

/** A local GGUF model that is read for the log-probabilities of its answer's tokens. It generates nothing. */
export class Teacher implements Reader<Prompt> {
  readonly isRemote = false;
  readonly prompts: PromptWriter;
  readonly backend: string;
  readonly budget: KvBudget;
  readonly contextLimit: number;
  readonly thinkingSkips: string[];
  readonly usage = { ...NO_USAGE };
  readonly kvBudgetBytes: number;
  readonly #keepsContext: boolean;
  readonly #sideBySide: boolean | undefined;
  readonly #model: LlamaModel;
  readonly #sweep: () => void;
  #context: LlamaContext | undefined;
  #mayFlash = true;
  #needs: { promptTokens: number; wantsFlash: boolean }[] = [];
  #sequences: LlamaContextSequence[] = [];

  constructor(parts: TeacherParts) {
    this.prompts = parts.prompts;
    this.backend = parts.backend;
    this.budget = parts.budget;
    this.contextLimit = parts.contextLimit;
    this.thinkingSkips = parts.thinkingSkips;
    this.kvBudgetBytes = parts.budget.bytes;
    this.#keepsContext = parts.keepsContext;
    this.#sideBySide = parts.sideBySide;
    this.#model = parts.model;
    // A GPU makes the garbage far faster, and should not wait on many collections.
    this.#sweep = samplerSweeper(
      parts.model.fileInfo.metadata.tokenizer.ggml.tokens.length,
      parts.model.gpuLayers > 0 ? 512e6 : 48e6,
    );
  }

  /**
   * Yields each batch's answers as it finishes. A chain runs in one sequence, which keeps whatever its
   * next prompt shares with its last: so put prompts with a common start in one chain, or next to each other.
   */
  async *read<Item extends Asked<Prompt>>(chains: Item[][], signal: AbortSignal): AsyncGenerator<[Item, number[]][]> {
    const prompts = chains.flat().map(({ prompt }) => prompt);
    if (prompts.length === 0) return;
    const onGpu = this.#model.gpuLayers > 0;
    await this.#makeRoom(
      prompts.reduce((most, { tokens, answerTokens }) => Math.max(most, tokens.length + answerTokens), 0),
      // On a CPU, flash attention reads the whole cache for each token of a small batch, which after a long prefix is slow.
      onGpu || prompts.every(({ readout }) => readout === "letters"),
    );
    // On a CPU only short rows after one prefix gain by it, and a server's other prefixes must stay cached.
    const sideBySide = this.#sideBySide ?? (onGpu || (!this.#keepsContext && areNamedAlike(prompts)));
    const lanes = sideBySide ? this.#sequences.length : 1;
    const waiting = regrouped(chains, lanes).reverse();
    const running = new Map<LlamaContextSequence, { rest: Item[]; turn?: Turn<Item> }>();
    for (;;) {
      const batch: { sequence: LlamaContextSequence; turn: Turn<Item> }[] = [];
      for (let chain; running.size < lanes && (chain = waiting.pop());) {
        const free = this.#sequences.filter((sequence) => !running.has(sequence));
        running.set(bestSequence(free, chain[0].prompt.tokens), { rest: chain.toReversed() });
      }
      // In their own order, or llama.cpp takes them in several passes.
      for (const sequence of this.#sequences) {
        const lane = running.get(sequence);
        if (!lane) continue;
        if (lane.turn?.item.signal?.aborted) lane.turn = undefined;
        const turn = (lane.turn ??= this.#nextTurn(lane.rest));
        if (turn) batch.push({ sequence, turn });
        else running.delete(sequence);
      }
      if (batch.length === 0 && waiting.length === 0) return;
      signal.throwIfAborted();
      // A fork needs a token or two, which on a CPU is cheaper alone than evened out with whole texts.
      const forks = batch.filter(({ turn: { step } }) => !onGpu && !step.done && step.value.answered.length > 0);
      await this.#probe(forks.length > 0 ? forks : batch, signal);
      const answers = batch.flatMap(({ turn: { item, step } }): [Item, number[]][] =>
        step.done ? [[item, step.value]] : [],
      );
      for (const [sequence, lane] of running) {
        if (lane.turn?.step.done) lane.turn = undefined;
        if (!lane.turn && lane.rest.length === 0) running.delete(sequence);
      }
      if (answers.length > 0) yield answers;
    }
  }

  dispose(): Promise<void> {
    return this.#model.dispose();
  }

  #nextTurn<Item extends Asked<Prompt>>(rest: Item[]): Turn<Item> | undefined {
    let item = rest.pop();
    while (item?.signal?.aborted) item = rest.pop();
    if (!item) return undefined;
    const reading = item.prompt.read();
    this.usage.prompts++;
    this.usage.promptTokens += item.prompt.tokens.length;
    return { item, reading, step: reading.next() };
  }

  async #makeRoom(promptTokens: number, wantsFlash: boolean): Promise<void> {
    const current = this.#context;
    this.#needs = [
      ...(this.#keepsContext ? this.#needs.slice(1 - NEEDS_REMEMBERED) : []),
      { promptTokens, wantsFlash },
    ];
    const shape = contextShape(this.budget, Math.max(...this.#needs.map((need) => need.promptTokens)));
    const mayFlash = this.#needs.every((need) => need.wantsFlash);
    if (
      current &&
      mayFlash === this.#mayFlash &&
      current.contextSize >= shape.contextSize &&
      current.totalSequences >= shape.sequences
    )
      return;
    this.#context = undefined;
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
    await sharePrefixes(probes, this.#sequences, (placed) => this.#advance(placed, 0, signal));
    const kept = tokensToKeep(probes.map(({ sequence, tokens }) => ({ held: sequence.contextTokens, tokens })));
    // Trimming waits for any decode, so all sequences are trimmed before the first is queued; then they share one.
    await Promise.all(
      probes.map(({ sequence, tokens }, index) => sequence.adaptStateToTokens(tokens.slice(0, kept[index]), false)),
    );
    const answers = await Promise.all(
      probes.map(({ sequence, tokens, groups }) => this.#evaluate(sequence, tokens, groups, signal)),
    );
    probes.forEach(({ turn }, index) => (turn.step = turn.reading.next(answers[index])));
    this.usage.seconds += (performance.now() - started) / 1000;
  }

  /** Evaluates until at most `left` tokens remain. A prefix of examples can take minutes, so it can be stopped between batches. */
  async #advance({ sequence, tokens }: Placed, left: number, signal: AbortSignal): Promise<void> {
    while (tokens.length - sequence.nextTokenIndex > left) {
      signal.throwIfAborted();
      const some = tokens.slice(sequence.nextTokenIndex, sequence.nextTokenIndex + sequence.context.batchSize);
      this.usage.evaluatedTokens += some.length;
      await sequence.controlledEvaluate(some);
    }
  }

  async #evaluate(
    sequence: LlamaContextSequence,
    tokens: Token[],
    groups: number[][],
    signal: AbortSignal,
  ): Promise<number[]> {
    await this.#advance({ sequence, tokens }, sequence.context.batchSize, signal);
    this.usage.evaluatedTokens += tokens.length - sequence.nextTokenIndex;
    const input: ControlledEvaluateInputItem[] = tokens.slice(sequence.nextTokenIndex, -1);
    // With no temperature the selected token is the likeliest, which gives the normaliser its reference.
    const filter = { tokens: groups.flat() as Token[], includeSelected: true };
    input.push([tokens.at(-1) as Token, { generateNext: { logits: { filter }, totalLogitWeight: true } }]);
    const next = (await sequence.controlledEvaluate(input)).at(-1)?.next;
    this.#sweep();
    return groupLogprobs(next?.logits ?? new Map(), next?.totalLogitWeight ?? NaN, groups);
  }
}
