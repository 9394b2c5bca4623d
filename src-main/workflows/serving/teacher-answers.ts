import { setImmediate as breathe } from "node:timers/promises";
import { calibratedProbabilities, UNCALIBRATED } from "../../analysis/calibration/calibrator.ts";
import { labelKey, readableLabel } from "../../analysis/labels.ts";
import { DEFAULTS } from "../../common/defaults.ts";
import { InputError } from "../../common/errors.ts";
import {
  InvalidRequest,
  type Decided,
  type DecisionRequest,
  type PosedQuestion,
} from "../../formats/decisions/protocol.ts";
import { createRandom, shuffled } from "../../numerics/random.ts";
import { mean, range, sum } from "../../numerics/vectors.ts";
import { LETTERS } from "../../scoring/letters.ts";
import type { PromptStyle, Question, Reader, Readout, WrittenQuestion } from "../../scoring/scorer.ts";
import { exampleLength, withShortExamples } from "../../scoring/styled-scorer.ts";
import { questionOf } from "../scorers/score-run.ts";
import type { Ticket } from "./batcher.ts";
import type { AskedBefore } from "./saved-questions.ts";

/** How one question is put: once for each order, where `shown[d]` is the posed option at position d. */
interface Plan {
  style: PromptStyle;
  orders: { question: Question; shown: number[] }[];
  saved?: AskedBefore;
}

const INSTRUCTIONS = {
  choice: DEFAULTS.instruction,
  noul: "Which answer is true of the text?",
  score: "Which level fits the text best?",
};

const sameWords = (first: string, second: string) => labelKey(first) === labelKey(second);

function matches(saved: AskedBefore, { type, instruction, options, descriptions }: PosedQuestion): boolean {
  if (saved.type !== type || !sameWords(saved.instruction, instruction || INSTRUCTIONS[type])) return false;
  const keys = options.map(labelKey);
  return (
    new Set(keys).size === keys.length &&
    (saved.mostOptions ? keys.length <= saved.mostOptions : keys.length === saved.options.length) &&
    keys.every(
      (key, index) =>
        saved.descriptions.has(key) &&
        (!descriptions[index] || sameWords(descriptions[index], saved.descriptions.get(key) as string)),
    )
  );
}

/** Puts the protocol's questions to a language model, as a stored run did where one asked the same. */
export class TeacherAnswers<Written extends WrittenQuestion> {
  readonly #reader: Reader<Written>;
  readonly #name: string;
  readonly #styleOf: (readout: Readout) => PromptStyle;
  readonly #saved: AskedBefore[];
  readonly #exampleLengths = new Map<AskedBefore, number>();

  constructor(reader: Reader<Written>, name: string, styleOf: (readout: Readout) => PromptStyle, saved: AskedBefore[]) {
    this.#reader = reader;
    this.#name = name;
    this.#styleOf = styleOf;
    this.#saved = saved;
  }

  /** A request's prompts make one chain, so that they share its text. Each is answered as soon as it is whole. */
  async answer(tickets: Ticket<DecisionRequest, Decided[]>[], signal: AbortSignal): Promise<void> {
    const chains = await Array.fromAsync(tickets, (ticket) =>
      this.#chainOf(ticket).catch((error: unknown) => (ticket.reject(error), [])),
    );
    for await (const answers of this.#reader.read(chains, signal))
      for (const [{ take }, logprobs] of answers) take(logprobs);
  }

  async #chainOf({ input: request, signal, resolve }: Ticket<DecisionRequest, Decided[]>) {
    const written: { plan: Plan; prompts: Written[]; answers: number[][] }[] = [];
    for (const question of request.questions) {
      await breathe(undefined, { signal });
      try {
        const plan = await this.#plan(question, request);
        const prompts = await Array.fromAsync(plan.orders, ({ question }) =>
          this.#reader.prompts.write(question, plan.style),
        );
        written.push({ plan, prompts, answers: [] });
      } catch (error) {
        throw error instanceof InputError ? new InvalidRequest(["questions", question.id], error.message) : error;
      }
    }
    let left = sum(written.map(({ prompts }) => prompts.length));
    const chain = written.flatMap(({ prompts, answers }) =>
      prompts.map((prompt, order) => ({
        prompt,
        signal,
        take: (logprobs: number[]) => {
          answers[order] = logprobs;
          if (--left === 0) resolve(written.map(({ plan, prompts, answers }) => this.#decided(plan, prompts, answers)));
        },
      })),
    );
    return chain.sort((first, second) => (first.prompt.text < second.prompt.text ? -1 : 1));
  }

  async #plan(posed: PosedQuestion, { text, words }: DecisionRequest): Promise<Plan> {
    const saved = this.#saved.find((each) => matches(each, posed));
    if (saved) return this.#planAsBefore(saved, posed, words);
    const { type, options, descriptions } = posed;
    const row = {
      text,
      instruction: posed.instruction || INSTRUCTIONS[type],
      options: { choice: options.map(readableLabel), noul: ["no", "yes"], score: options }[type],
      descriptions,
    };
    // A choice is asked as `score` asks it. Yes and no take both places, since a small model favours one.
    const settings = { textFirstFrom: type === "choice" ? DEFAULTS.textFirstFrom : 0 };
    const own = range(options.length);
    return {
      style: this.#styleOf(options.length > LETTERS.length ? "names" : "letters"),
      orders: (type === "noul" ? [own, own.toReversed()] : [own]).map((shown) => ({
        shown,
        question: questionOf(row, shown, settings),
      })),
    };
  }

  async #planAsBefore(saved: AskedBefore, { type, options }: PosedQuestion, text: string): Promise<Plan> {
    const { instruction, examples, calibration } = saved;
    const keys = options.map(labelKey);
    const own =
      saved.mostOptions && type === "choice"
        ? { options: options.map(readableLabel) }
        : { options: saved.options, wordings: saved.wordings };
    const row = {
      ...own,
      text,
      instruction,
      descriptions: own.options.map((option) => saved.descriptions.get(labelKey(option)) as string),
    };
    // Yes and no were calibrated in random places.
    const order = type === "noul" ? shuffled([0, 1], createRandom("served", text)) : range(keys.length);
    const style = calibration
      ? { readout: calibration.prompt.readout ?? "letters", prefill: calibration.prompt.prefill }
      : this.#styleOf("names");
    let question = questionOf(row, order, { examples });
    if (examples) {
      const { prompts, contextLimit } = this.#reader;
      const room = {
        prompts,
        contextLimit: Math.min(contextLimit, calibration?.prompt.contextLimit ?? DEFAULTS.maxContext),
      };
      const length = this.#exampleLengths.get(saved) ?? (await exampleLength(room, question, style));
      this.#exampleLengths.set(saved, length);
      question = withShortExamples(question, length);
    }
    return {
      style,
      saved,
      orders: [{ question, shown: order.map((option) => keys.indexOf(labelKey(own.options[option]))) }],
    };
  }

  #decided({ orders, saved }: Plan, prompts: Written[], answers: number[][]): Decided {
    const pooled = range(answers[0].length).map((option) =>
      mean(orders.map(({ shown }, order) => answers[order][shown.indexOf(option)])),
    );
    return {
      probabilities: calibratedProbabilities(pooled, saved?.calibration?.calibrator ?? UNCALIBRATED),
      source: saved ? `run:${saved.runId}` : this.#name,
      calibrated: saved?.calibration !== undefined,
      truncated: prompts.some(({ keptLength }) => keptLength !== null),
      tokens: sum(prompts.map(({ tokenCount = 0 }) => tokenCount)),
    };
  }
}
