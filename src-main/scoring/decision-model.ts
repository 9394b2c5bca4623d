import ky, { HTTPError, TimeoutError } from "ky";
import { z } from "zod";
import { UNSEEN_LOGPROB } from "../analysis/calibration/decision.ts";
import { InputError } from "../common/errors.ts";
import { quote, startOf } from "../common/wording.ts";
import { describeIssue } from "../formats/checked-json.ts";
import { isFields } from "../formats/tables/table.ts";
import { sum } from "../numerics/vectors.ts";
import { NO_USAGE, type Question, type Request, type Scorer } from "./scorer.ts";

export interface Connection {
  /** The server's address, with the model's name after a "#" where it has several. */
  url: string;
  key: string | undefined;
  keyVariable: string;
  concurrency: number;
  /** Seconds for one attempt. */
  timeout: number;
}

interface ChoiceRequest extends Request {
  options: string[];
}

const MAX_OPTIONS = 255;
const RETRIES = 5;

const reply = z.object({
  model: z.string(),
  // As entries: an option may be called "__proto__", which zod drops from records.
  answers: z.object({
    answer: z.object({
      probabilities: z.preprocess(
        (given) => (isFields(given) ? Object.entries(given) : given),
        z.array(z.tuple([z.string(), z.number().min(0).max(1.01)])),
      ),
    }),
  }),
  usage: z.object({ input_tokens: z.number() }).optional().catch(undefined),
});

/** A model behind `/v1/systemone`, asked one choice question in each request. */
export class DecisionModel implements Scorer<ChoiceRequest> {
  readonly readout = "decision";
  readonly usage = { ...NO_USAGE };
  /** The name that the server gave in its last answer. */
  backend = "";
  readonly #connection: Connection;
  readonly #endpoint: string;
  readonly #model: string;

  constructor(connection: Connection) {
    const { origin, pathname, hash } = new URL(connection.url);
    this.#connection = connection;
    this.#endpoint = `${origin}${pathname.replace(/(\/v1(\/systemone)?)?\/*$/, "")}/v1/systemone`;
    this.#model = decodeURIComponent(hash.slice(1)) || "jev-latest";
  }

  write({ instruction, text, options, descriptions }: Question): ChoiceRequest {
    if (options.length > MAX_OPTIONS || new Set(options).size < options.length)
      throw new InputError(
        `A decision model takes up to ${MAX_OPTIONS} options, all different, and ${quote(text)} has ${options.length}, of which ${new Set(options).size} differ.`,
      );
    // Written by hand, since an object would move names such as "2" to the front.
    const criteria = options.map(
      (option, index) => `${JSON.stringify(option)}:${JSON.stringify(descriptions?.[index] || null)}`,
    );
    const question = `{"type":"choice","instructions":${JSON.stringify(instruction)},"criteria":{${criteria.join()}}}`;
    const body = `{"model":${JSON.stringify(this.#model)},"state":${JSON.stringify(text)},"questions":{"answer":${question}}}`;
    return { text: body, options, keptLength: null };
  }

  async *read<Item extends { prompt: ChoiceRequest }>(
    chains: Item[][],
    signal: AbortSignal,
  ): AsyncGenerator<[Item, number[]][]> {
    const ended = new AbortController();
    const either = AbortSignal.any([signal, ended.signal]);
    const waiting = chains.flat().values();
    const running = new Map<Item, Promise<[Item, number[]]>>();
    try {
      for (;;) {
        const started = performance.now();
        for (let item; running.size < this.#connection.concurrency && (item = waiting.next().value);) {
          const asked = item;
          const answer = this.ask(asked.prompt, either).then((logprobs): [Item, number[]] => [asked, logprobs]);
          answer.catch(() => undefined);
          running.set(asked, answer);
        }
        if (running.size === 0) return;
        const answered = await Promise.race(running.values());
        running.delete(answered[0]);
        this.usage.seconds += (performance.now() - started) / 1000;
        yield [answered];
      }
    } finally {
      ended.abort();
    }
  }

  async ask({ text, options }: ChoiceRequest, signal: AbortSignal): Promise<number[]> {
    const checked = reply.safeParse(await this.#post(text, signal));
    if (!checked.success) throw this.#brokenAnswer(describeIssue(checked.error));
    const { model, answers, usage } = checked.data;
    const given = new Map(answers.answer.probabilities);
    const missing = options.find((option) => !given.has(option));
    if (missing !== undefined) throw this.#brokenAnswer(`it has no probability for ${quote(missing)}`);
    const probabilities = options.map((option) => given.get(option) as number);
    // Rounding to 0.01 may hide up to half of that in each option.
    if (Math.abs(sum(probabilities) - 1) > 0.02 + 0.005 * options.length)
      throw this.#brokenAnswer(`its probabilities add up to ${sum(probabilities).toFixed(2)}`);
    this.backend = this.#withoutKey(model);
    this.usage.prompts++;
    this.usage.promptTokens += usage?.input_tokens ?? 0;
    this.usage.evaluatedTokens += usage?.input_tokens ?? 0;
    return probabilities.map((probability) => Math.max(UNSEEN_LOGPROB, Math.log(probability)));
  }

  async #post(body: string, signal: AbortSignal): Promise<unknown> {
    const { key, timeout } = this.#connection;
    try {
      return await ky
        .post(this.#endpoint, {
          body,
          signal,
          headers: { "Content-Type": "application/json", Authorization: key && `Bearer ${key}` },
          // Texts go only where the user sent them.
          redirect: "manual",
          timeout: timeout * 1000,
          retry: {
            limit: RETRIES,
            methods: ["post"],
            statusCodes: [408, 429, 500, 502, 503, 504, 529],
            maxRetryAfter: 60_000,
            jitter: true,
            retryOnTimeout: true,
          },
        })
        .json();
    } catch (error) {
      signal.throwIfAborted();
      throw this.#explain(error);
    }
  }

  #explain(error: unknown): Error {
    const { keyVariable, timeout } = this.#connection;
    const resume = "Answers so far are saved: run the command again to go on.";
    if (error instanceof SyntaxError) return this.#brokenAnswer("it is not JSON");
    if (error instanceof TimeoutError)
      return new Error(`${this.#endpoint} gave no answer in ${timeout} s. Raise --timeout. ${resume}`);
    if (!(error instanceof HTTPError)) return new Error(`Cannot reach ${this.#endpoint}. ${resume}`);
    const { status } = error.response;
    const said = `${this.#endpoint} answered ${status} (${this.#withoutKey(JSON.stringify(error.data ?? ""))}).`;
    if (status === 401 || status === 403) return new InputError(`${said} Put its key in ${keyVariable}.`);
    if (status >= 500 || status === 429 || status === 408) return new Error(`${said} ${resume}`);
    return new InputError(`${said} Check the address, and name the model after it, as in http://host:8000#kev-9b.`);
  }

  #brokenAnswer(problem: string): Error {
    return new Error(`The answer of ${this.#endpoint} does not follow the decision protocol: ${problem}.`);
  }

  /** A server may quote the key back, and what it says is stored. */
  #withoutKey(said: string): string {
    const { key } = this.#connection;
    return startOf(key ? said.replaceAll(key, "[key]") : said, 300);
  }
}
