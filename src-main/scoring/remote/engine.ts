import { InputError } from "../../common/errors.ts";
import { quote } from "../../../src-shared/wording.ts";
import { logSumExp } from "../../numerics/softmax.ts";
import { sum } from "../../numerics/vectors.ts";
import type { Asked, Reader, Usage } from "../scorer.ts";
import { asker, tokenList, type EngineDialect } from "./dialects.ts";
import { EnginePrompts, type EnginePrompt, type Tokenize } from "./engine-prompts.ts";
import { Lanes } from "./lanes.ts";
import { Refusal, type Lane, type ServerPool } from "./pool.ts";
import { FLOOR, fromTopList, readTopList, type TopList } from "./top-list.ts";

/** The longest list that is of use, then vLLM's and OpenAI's usual limits. */
const CAPS = [500, 100, 20, 5];
const LISTED_FOR_EACH_OPTION = 3;
const SHORTEST_LIST = 20;
/** A bias that makes the engine sample a token, whose raw log-probability it then reports. */
const FORCING = 100;

/** Language models behind one or more addresses, read as the local teacher is. */
export class Engine implements Reader<EnginePrompt> {
  readonly isRemote = true;
  readonly backend: string;
  readonly usage: Usage;
  readonly contextLimit: number;
  readonly thinkingSkips: string[];
  readonly prompts: EnginePrompts;
  /** The most log-probabilities that it lists. */
  cap: number;
  readonly #pool: ServerPool;
  readonly #dialect: EngineDialect;
  readonly #lanes: Lanes;
  readonly #tokenize: Tokenize | undefined;
  readonly #modelsByAddress = new Map<string | undefined, string>();
  /** Always sampled: llama-server reports nothing after a token that is half a character. */
  #plainToken: number | undefined;

  private constructor(pool: ServerPool, dialect: EngineDialect, context: number, cap: number, signal: AbortSignal) {
    const { tokenizing } = dialect;
    this.#pool = pool;
    this.#dialect = dialect;
    this.#lanes = new Lanes(pool);
    this.#tokenize =
      tokenizing && (async (text) => (await asker(pool, signal)(tokenList, "/tokenize", tokenizing(text))).tokens);
    this.backend = dialect.name;
    this.usage = this.#lanes.usage;
    this.cap = cap;
    this.thinkingSkips = dialect.thinkingSkips;
    // An engine also wants room for the token that it samples.
    this.contextLimit = Math.min(context, dialect.contextSize - 1);
    this.prompts = new EnginePrompts(dialect.frames, this.#tokenize, this.contextLimit - 1);
  }

  /** `cap` is given for addresses that have been examined one by one. */
  static async open(
    pool: ServerPool,
    dialect: EngineDialect,
    context: number,
    signal: AbortSignal,
    cap?: number,
  ): Promise<Engine> {
    const engine = new Engine(pool, dialect, context, cap ?? CAPS[0], signal);
    const letters = await engine.prompts.prepare();
    if (dialect.tokenizing) engine.#plainToken = letters[0][0];
    if (cap === undefined) await engine.#examine({ signal });
    return engine;
  }

  read<Item extends Asked<EnginePrompt>>(chains: Item[][], signal: AbortSignal): AsyncGenerator<[Item, number[]][]> {
    // Under names, every prompt has the same start.
    const apart = chains.flatMap((chain) =>
      chain.at(0)?.prompt.readout === "names" ? chain.map((item) => [item]) : [chain],
    );
    return this.#lanes.read(apart, signal, (prompt, lane) => this.#ask(prompt, lane));
  }

  async #ask(asked: EnginePrompt, lane: Lane): Promise<number[]> {
    const { text, read } = asked;
    const reading = read();
    let tokens: number[] | undefined;
    let step = reading.next();
    for (let isFirst = true; !step.done; isFirst = false) {
      const { answered, groups } = step.value;
      const prompt =
        answered.length === 0 ? text : (tokens ??= await (this.#tokenize as Tokenize)(text)).concat(answered);
      const top = Math.min(this.cap, SHORTEST_LIST + LISTED_FOR_EACH_OPTION * groups.length);
      const { listed, promptTokens } = await this.#complete(prompt, top, lane, this.#plainToken);
      if (isFirst) this.usage.promptTokens += asked.tokenCount = promptTokens;
      const exactly = this.#tokenize && ((group: number[]) => this.#exactly(prompt, group, lane));
      step = reading.next(await fromTopList(listed, top, groups, exactly));
    }
    this.usage.prompts++;
    return step.value;
  }

  async #exactly(prompt: string | number[], group: number[], lane: Lane): Promise<number | undefined> {
    const logprobs: number[] = [];
    for (const token of group) {
      const answer = await this.#complete(prompt, 1, lane, token).catch((error: unknown) => {
        if (!(error instanceof Refusal) || error.status !== 0) throw error;
      });
      const found = answer?.listed.find(([listed]) => listed === token);
      if (!found) return undefined;
      logprobs.push(found[1]);
    }
    return logSumExp(logprobs);
  }

  async #complete(
    prompt: string | number[],
    top: number,
    lane: Lane,
    forced?: number,
    sampling = {},
  ): Promise<TopList> {
    const [path, body] = this.#dialect.completing(prompt, top);
    const logit_bias = forced === undefined ? undefined : { [forced]: FORCING };
    const reply = await this.#pool.send(path, JSON.stringify({ ...body, ...sampling, logit_bias }), lane);
    const list = readTopList(reply, this.#tokenize !== undefined);
    const address = lane.server?.address;
    if (list.model !== (this.#modelsByAddress.get(address) ?? list.model))
      throw new InputError(
        `${address} has changed to the model ${quote(this.#pool.withoutKey(list.model))}. Put the first one back, and run the command again.`,
      );
    this.#modelsByAddress.set(address, list.model);
    this.usage.evaluatedTokens += list.promptTokens - list.cachedTokens;
    return list;
  }

  /** Finds its cap, and makes sure that its probabilities are the model's own, on a prompt with many good answers. */
  async #examine(lane: Lane): Promise<void> {
    const { before, after } = this.#dialect.frames.names;
    const prompt = `${before}Write any one word, at random.${after}`;
    let plain: TopList["listed"] | undefined;
    for (const cap of CAPS) {
      this.cap = cap;
      try {
        plain = (await this.#complete(prompt, cap, lane)).listed;
        break;
      } catch (error) {
        if (!(error instanceof Refusal) || ![400, 422].includes(error.status) || cap === CAPS.at(-1)) throw error;
      }
    }
    const listed = plain ?? [];
    const sharp = await this.#complete(prompt, this.cap, lane, this.#plainToken, { temperature: 0.2, top_p: 0.1 });
    const total = sum(listed.map(([, logprob]) => Math.exp(logprob)));
    const isRaw =
      listed.length > 1 &&
      total < (listed.length < this.cap ? 0.9999 : 1.01) &&
      listed.slice(0, SHORTEST_LIST).every(([, logprob]) => logprob > FLOOR) &&
      [0, 1].every((rank) => Math.abs(listed[rank][1] - (sharp.listed.at(rank)?.[1] ?? FLOOR)) < 0.4);
    this.cap = Math.min(this.cap, listed.length);
    if (!isRaw)
      throw new InputError(
        `${lane.server?.address} reports probabilities after its sampling settings, or logits, and not the model's own. Start vLLM with --logprobs-mode raw_logprobs, or use llama-server.`,
      );
  }
}
