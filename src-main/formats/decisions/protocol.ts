import { z } from "zod";
import type { DecisionType } from "../../analysis/calibration/decision.ts";
import { MAX_OPTIONS } from "../../common/defaults.ts";
import { InputError } from "../../common/errors.ts";
import { argMax, mean, range, sum } from "../../numerics/vectors.ts";
import { entriesOf } from "../checked-json.ts";
import { isNestedTooDeep, MAX_NESTING } from "../tables/limits.ts";

/** A question of `/v1/systemone`, in plain words. A yes/no question's options are false and true. */
export interface PosedQuestion {
  id: string;
  type: DecisionType;
  /** Empty where none was given, as is a description. */
  instruction: string;
  options: string[];
  descriptions: string[];
  /** A score's levels, as they were sent. */
  levels?: unknown[];
}

export interface DecisionRequest {
  model: string | undefined;
  /** A structured state as JSON. */
  text: string;
  /** Its values alone, as a table's cells would hold them. */
  words: string;
  questions: PosedQuestion[];
}

export interface Decided {
  probabilities: number[];
  /** What answered: the model, `run:ID` or `policy:NAME`. */
  source: string;
  calibrated: boolean;
  truncated: boolean;
  tokens: number;
  /** Of a policy; null where it was never certified. */
  threshold?: number | null;
  accepted?: boolean;
}

export class InvalidRequest extends InputError {
  readonly detail: { loc: (string | number)[]; msg: string; type: string }[];

  constructor(path: (string | number)[], msg: string, type = "value_error") {
    super(msg);
    this.detail = [{ loc: ["body", ...path], msg, type }];
  }
}

const MAX_QUESTIONS = 64;

const content = z.custom<string | object>(
  (given) => typeof given === "string" || (typeof given === "object" && given !== null),
  "must be a text, an object or an array",
);
const instructions = content.nullish();
const counted = <Item>(list: z.ZodType<Item[]>, least: number, most: number, what: string) =>
  list.refine(({ length }) => length >= least && length <= most, `give ${least} to ${most} ${what}`);

const envelope = z.object({
  model: z.string().nullish(),
  state: content.nullable(),
  questions: counted(entriesOf(z.unknown()), 1, MAX_QUESTIONS, "questions"),
});

const question = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("noul"),
    instructions,
    criteria: z.object({ true: instructions, false: instructions }).nullish(),
  }),
  z.object({
    type: z.literal("choice"),
    instructions,
    criteria: counted(entriesOf(content.nullable()), 2, MAX_OPTIONS, "options"),
  }),
  z.object({ type: z.literal("score"), instructions, criteria: counted(z.array(content.nullable()), 2, 10, "levels") }),
]);

function checked<T>(schema: z.ZodType<T>, value: unknown, ...path: string[]): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [issue] = error.issues;
  throw new InvalidRequest([...path, ...issue.path.slice(0, 1).map(String)], issue.message, issue.code);
}

const textOf = (given: unknown) => (typeof given === "string" ? given : given ? JSON.stringify(given) : "");

function valuesOf(given: unknown): unknown[] {
  return typeof given === "object" ? Object.values(given ?? []).flatMap(valuesOf) : [given];
}

/** Parsing moves keys such as "2" to the front of an object, and the order of options matters: so each key gets a letter. */
function optionOrders(body: string): (id: string) => string[] {
  type Marked = { kquestions: Record<string, { kcriteria: object }> };
  let marked: Marked | undefined;
  return (id) => {
    marked ??= JSON.parse(
      body.replace(/"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?/g, (text, colon) => (colon ? `"k${text.slice(1)}` : text)),
    ) as Marked;
    return Object.keys(marked.kquestions[`k${id}`].kcriteria).map((key) => key.slice(1));
  };
}

export function readDecisionRequest(body: string): DecisionRequest {
  if (isNestedTooDeep(body)) throw new InvalidRequest([], `The body may be nested ${MAX_NESTING} deep.`);
  let parsed: unknown;
  try {
    parsed = JSON.parse(body);
  } catch {
    throw new InvalidRequest([], "The body is not JSON.", "json_invalid");
  }
  const { model, state, questions } = checked(envelope, parsed);
  const orderOf = optionOrders(body);
  const posed = questions.map(([id, given]): PosedQuestion => {
    const { type, instructions, criteria } = checked(question, given, "questions", id);
    const common = { id, type, instruction: textOf(instructions).trim() };
    if (type === "noul")
      return { ...common, options: ["false", "true"], descriptions: [criteria?.false, criteria?.true].map(textOf) };
    if (type === "score") {
      const levels = criteria.map((level, index) => level ?? `level ${index} of ${criteria.length - 1}`);
      return { ...common, options: levels.map(textOf), descriptions: levels.map(() => ""), levels };
    }
    const described = new Map(criteria);
    const options = criteria.some(([name]) => /^\d+$/.test(name)) ? orderOf(id) : [...described.keys()];
    return { ...common, options, descriptions: options.map((name) => textOf(described.get(name))) };
  });
  return { model: model ?? undefined, text: textOf(state), words: valuesOf(state).join("\n"), questions: posed };
}

function answerOf({ type, options, levels }: PosedQuestion, probabilities: number[]): object {
  if (type === "noul") return { noul: probabilities[1] };
  const [count, pick] = [options.length, argMax(probabilities)];
  if (type === "choice")
    return {
      choice: options[pick],
      probabilities: Object.fromEntries(options.map((option, index) => [option, probabilities[index]])),
      confidence: Math.max(0, (probabilities[pick] - 1 / count) / (1 - 1 / count)),
    };
  // A score's confidence compares its spread around the likeliest level with that of even odds around the middle.
  const spread = sum(probabilities.map((probability, level) => probability * Math.abs(level - pick)));
  return {
    score: sum(probabilities.map((probability, level) => probability * level)),
    legend: { ...levels },
    probabilities: { ...probabilities },
    confidence: Math.max(0, 1 - spread / mean(range(count).map((level) => Math.abs(level - (count - 1) / 2)))),
  };
}

/** The protocol lets a server add fields that start with `x_`. */
export function decisionResponse(model: string, { questions }: DecisionRequest, decided: Decided[]): object {
  const answers = questions.map((question, index): [string, object] => {
    const { probabilities, source, calibrated, truncated, threshold, accepted } = decided[index];
    const more = {
      x_source: source,
      x_calibrated: calibrated,
      x_truncated: truncated,
      x_threshold: threshold,
      x_accepted: accepted,
    };
    return [question.id, { type: question.type, ...answerOf(question, probabilities), ...more }];
  });
  return {
    model,
    answers: Object.fromEntries(answers),
    usage: { input_tokens: sum(decided.map(({ tokens }) => tokens)), output_tokens: 0 },
  };
}
