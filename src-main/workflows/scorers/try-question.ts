import { readableLabel } from "../../analysis/labels.ts";
import { cyclicOrders, shownIn } from "../../analysis/orders/order.ts";
import { DEFAULTS } from "../../common/defaults.ts";
import { InputError } from "../../common/errors.ts";
import { softmax } from "../../numerics/softmax.ts";
import { LETTERS } from "../../scoring/letters.ts";
import { withWorkspace } from "../../store/workspace.ts";
import { chooseScorer } from "./choose-scorer.ts";
import type { ScorerOptions } from "./chosen.ts";
import type { JobContext } from "../job.ts";
import { nameIfAbsent } from "./obtain-model.ts";
import { questionOf } from "./score-run.ts";

export interface Trial {
  /** Of the first order. */
  prompt: string;
  /** Each order's first option, and its probabilities in the question's own order. */
  orders: { first: string; probabilities: number[] }[];
  pooled: number[];
}

const MAX_ORDERS = 6;

/** Asks about one text under a few cyclic orders, spread evenly. Nothing is stored. */
export async function tryQuestion(
  request: ScorerOptions & { instruction: string; options: { name: string; description: string }[]; text: string },
  context: JobContext,
): Promise<Trial> {
  const { instruction, options, text } = request;
  const name = await nameIfAbsent(request);
  if (name)
    throw new InputError(`${name} is not on this machine yet. Download it on the Models page, or choose another.`);
  const step = Math.ceil(options.length / MAX_ORDERS);
  const showings = cyclicOrders(options.length)
    .filter((_, shift) => shift % step === 0)
    .map(shownIn);
  const row = {
    instruction,
    text,
    options: options.map(({ name }) => readableLabel(name)),
    descriptions: options.map(({ description }) => description),
  };
  const questions = showings.map((shown) => questionOf(row, shown, { textFirstFrom: DEFAULTS.textFirstFrom }));
  return withWorkspace(context.workspace, async (workspace) => {
    const chosen = await chooseScorer(
      workspace,
      request,
      options.length > LETTERS.length ? "names" : "letters",
      context,
    );
    return chosen.use(undefined, questions[0], async (scorer) => {
      const chain = await Array.fromAsync(questions, async (question, order) => ({
        order,
        prompt: await scorer.write(question),
      }));
      const logprobs: number[][] = [];
      for await (const answers of scorer.read([chain], context.signal))
        for (const [{ order }, asShown] of answers)
          logprobs[order] = options.map((_, option) => asShown[showings[order].indexOf(option)]);
      return {
        prompt: chain[0].prompt.text,
        orders: logprobs.map((own, order) => ({
          first: options[showings[order][0]].name,
          probabilities: softmax(own),
        })),
        pooled: softmax(
          options.map((_, option) => logprobs.reduce((total, own) => total + own[option], 0) / logprobs.length),
        ),
      };
    });
  });
}
