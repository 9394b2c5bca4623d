import { z } from "zod";
import { UNSEEN_LOGPROB } from "../../analysis/calibration/decision.ts";
import { MAX_OPTIONS } from "../../common/defaults.ts";
import { InputError } from "../../common/errors.ts";
import { quote } from "../../../src-shared/wording.ts";
import { describeIssue, entriesOf } from "../../formats/checked-json.ts";
import { sum } from "../../numerics/vectors.ts";
import { type Asked, type Question, type WrittenQuestion, type Scorer, type Usage } from "../scorer.ts";
import { Lanes } from "./lanes.ts";
import type { Lane, ServerPool } from "./pool.ts";

interface ChoiceRequest extends WrittenQuestion {
  options: string[];
}

const reply = z.object({
  model: z.string(),
  answers: z.object({ answer: z.object({ probabilities: entriesOf(z.number().min(0).max(1.01)) }) }),
  usage: z.object({ input_tokens: z.number() }).optional().catch(undefined),
});

/** A model behind `/v1/systemone`, asked one choice question in each request. */
export class DecisionModel implements Scorer<ChoiceRequest> {
  readonly readout = "decision";
  readonly isRemote = true;
  readonly usage: Usage;
  /** The name that the server gave in its last answer. */
  backend = "";
  readonly #pool: ServerPool;
  readonly #lanes: Lanes;

  constructor(pool: ServerPool) {
    this.#pool = pool;
    this.#lanes = new Lanes(pool);
    this.usage = this.#lanes.usage;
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
    const body = `{"model":${JSON.stringify(this.#pool.connection.name ?? "jev-latest")},"state":${JSON.stringify(text)},"questions":{"answer":${question}}}`;
    return { text: body, options, keptLength: null };
  }

  read<Item extends Asked<ChoiceRequest>>(chains: Item[][], signal: AbortSignal): AsyncGenerator<[Item, number[]][]> {
    return this.#lanes.read(
      chains.flat().map((item) => [item]),
      signal,
      (prompt, lane) => this.#ask(prompt, lane),
    );
  }

  async #ask({ text, options }: ChoiceRequest, lane: Lane): Promise<number[]> {
    const broken = (problem: string) =>
      new Error(`The answer of ${lane.server?.address} does not follow the decision protocol: ${problem}.`);
    const checked = reply.safeParse(await this.#pool.send("/v1/systemone", text, lane));
    if (!checked.success) throw broken(describeIssue(checked.error));
    const { model, answers, usage } = checked.data;
    const given = new Map(answers.answer.probabilities);
    const missing = options.find((option) => !given.has(option));
    if (missing !== undefined) throw broken(`it has no probability for ${quote(missing)}`);
    const probabilities = options.map((option) => given.get(option) as number);
    // Rounding to 0.01 may hide up to half of that in each option.
    if (Math.abs(sum(probabilities) - 1) > 0.02 + 0.005 * options.length)
      throw broken(`its probabilities add up to ${sum(probabilities).toFixed(2)}`);
    this.backend = this.#pool.withoutKey(model);
    this.usage.prompts++;
    this.usage.promptTokens += usage?.input_tokens ?? 0;
    this.usage.evaluatedTokens += usage?.input_tokens ?? 0;
    return probabilities.map((probability) => Math.max(UNSEEN_LOGPROB, Math.log(probability)));
  }
}
