import { labelKey } from "../../analysis/labels.ts";
import { quote, quoteAll } from "../../../src-shared/wording.ts";
import { lineError } from "../tables/table.ts";

const ANSWER_FORMS = ["text", "letter", "index", "number"] as const;

/** `index` counts from 0 and `number` from 1. */
export type AnswerForm = (typeof ANSWER_FORMS)[number];

export interface GivenAnswer {
  line: number;
  answer: string;
  /** The form to take where two fit the table equally. Without one, that is refused. */
  likeliest: "text" | "index" | undefined;
  options: string[];
}

/** The option that the answer names under each form, or −1. */
function readingsOf({ answer, options }: GivenAnswer): Record<AnswerForm, number> {
  const within = (index: number) => (index >= 0 && index < options.length ? index : -1);
  const whole = /^\d+(\.0+)?$/.test(answer) ? Number(answer) : -1;
  const letter = /^\(?([a-z])[).]?$/i.exec(answer)?.[1].toUpperCase();
  return {
    text: options.includes(answer)
      ? options.indexOf(answer)
      : options.findIndex((option) => labelKey(option) === labelKey(answer)),
    letter: letter ? within(letter.charCodeAt(0) - 65) : -1,
    index: within(whole),
    number: within(whole - 1),
  };
}

/** Learns from a whole table how it writes its answers, since a single "2" could be an index, a number or an option. */
export class AnswerReader {
  readonly #path: string;
  readonly #given: AnswerForm | undefined;
  readonly #support = { text: 0, letter: 0, index: 0, number: 0 };
  #hasZero = false;

  constructor(path: string, form: AnswerForm | undefined) {
    this.#path = path;
    this.#given = form;
  }

  /** False where the answer names no option under any form. */
  learn(given: GivenAnswer): boolean {
    const readings = readingsOf(given);
    for (const form of ANSWER_FORMS) this.#support[form] += Number(readings[form] >= 0);
    this.#hasZero ||= readings.index === 0 && readings.text < 0;
    return Object.values(readings).some((option) => option >= 0);
  }

  read(given: GivenAnswer): number {
    const readings = readingsOf(given);
    const support = this.#support;
    const counting = !this.#hasZero && support.number > support.index ? "number" : "index";
    const forms: AnswerForm[] = this.#given
      ? [this.#given]
      : given.likeliest === "index"
        ? [counting, "text"]
        : ["text", "letter", counting];
    const [best, rival] = forms
      .filter((form) => readings[form] >= 0)
      .sort((first, second) => support[second] - support[first]) as (AnswerForm | undefined)[];
    const wrong = (problem: string) =>
      lineError(this.#path, given.line, `the answer ${quote(given.answer)} ${problem}`);
    if (!best)
      throw wrong(
        `is none of the options ${quoteAll(given.options)}. Write an option's text, its letter or its index from 0, or leave it empty.`,
      );
    if (rival && support[rival] === support[best] && readings[rival] !== readings[best] && !given.likeliest) {
      throw wrong(
        `could be an option's ${best} or its ${rival}. Say which with --answer-as ${best} or --answer-as ${rival}.`,
      );
    }
    return readings[best];
  }
}
