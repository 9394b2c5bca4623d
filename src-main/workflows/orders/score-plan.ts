import { basename } from "node:path";
import { readableLabel } from "../../analysis/labels.ts";
import { DEFAULTS, MAX_OPTIONS } from "../../common/defaults.ts";
import { digest, digestFiles } from "../../common/digest.ts";
import { InputError } from "../../common/errors.ts";
import type { Reporter } from "../../common/progress.ts";
import type { AnswerForm } from "../../formats/orders/answers.ts";
import type { ReadingOptions } from "../../formats/labelled-texts.ts";
import { readExamples } from "../../formats/orders/examples.ts";
import { readOptionList } from "../../formats/orders/option-list.ts";
import { ordersFromFlags, ordersToScore, type OrderFlags } from "../../formats/orders/order-list.ts";
import { openQuestionTable } from "../../formats/orders/question-table.ts";
import { scoreFile } from "../../formats/orders/score-files.ts";
import { earlierOutputs } from "../../formats/orders/output-files.ts";
import { LETTERS } from "../../scoring/letters.ts";
import type { Example, Readout } from "../../scoring/scorer.ts";
import type { SavedQuestion } from "../../store/questions.ts";
import { planRun } from "../../store/run-rows.ts";
import { type NewRun, type OrderDesign, type Run } from "../../store/runs.ts";
import { withWorkspace } from "../../store/workspace.ts";

export interface QuestionSource extends ReadingOptions, Omit<OrderFlags, "numOptions"> {
  file: string;
  /** Absent where the run is only stored. */
  out?: string;
  options?: string;
  answerAs?: AnswerForm;
  orders?: string;
  instruction?: string;
  adaptive: boolean;
  readout?: Readout;
  examples?: string;
  /** A saved question, which the flags overrule. */
  asked?: SavedQuestion;
}

async function openTable(source: QuestionSource) {
  return openQuestionTable(source.file, {
    ...source,
    options:
      source.options === undefined
        ? source.asked?.options.map(({ name }) => name)
        : await readOptionList(source.options),
  });
}

function readoutOf({ file, readout, examples }: QuestionSource, optionCount: number): Readout {
  if (optionCount > MAX_OPTIONS)
    throw new InputError(`${file} has ${optionCount} options, and the limit is ${MAX_OPTIONS}. Check --label.`);
  if (examples !== undefined && readout === "letters")
    throw new InputError("Only the names readout takes examples. Leave out --examples or --readout.");
  const outgrowsLetters = optionCount > LETTERS.length;
  if (readout === "letters" && outgrowsLetters)
    throw new InputError(
      `${file} has ${optionCount} options, and there are ${LETTERS.length} letters to answer with. Use --readout names.`,
    );
  return readout ?? (outgrowsLetters || examples !== undefined ? "names" : "letters");
}

function usualOrders(isFixed: boolean, optionCount: number): string {
  if (optionCount > LETTERS.length) return "1";
  return isFixed && optionCount <= 4 ? "all" : "cyclic";
}

/** Reads the whole table, so that bad input is refused before a model is fetched. */
export async function checkQuestions(
  source: QuestionSource,
  reporter: Reporter,
): Promise<{ design: OrderDesign; readout: Readout; examples?: Example[]; key: string }> {
  const { file, out, adaptive } = source;
  const { fixedOptions: options, optionCount, reading, questions } = await openTable(source);
  const readout = readoutOf(source, optionCount);
  const orders =
    (await ordersFromFlags(source)) ??
    ordersToScore(source.orders ?? usualOrders(options !== undefined, optionCount), optionCount);
  if (orders[0].length !== optionCount)
    throw new InputError(`The orders are of ${orders[0].length} options, but ${file} has ${optionCount}.`);
  for (const order of orders) scoreFile("", order);
  if (out !== undefined) await earlierOutputs(out, [file, source.examples ?? []].flat());
  const examples = source.examples === undefined ? undefined : await readExamples(source.examples, options, source);
  const exampleTexts = new Set(examples?.map(({ text }) => text));
  reporter.note(reading);

  let done = 0,
    empty = 0,
    shown = 0;
  for await (const { text } of questions()) {
    empty += Number(text === "");
    shown += Number(exampleTexts.has(text));
    reporter.progress({ stage: `Reading ${basename(file)}`, done: ++done, total: null, unit: "rows" });
  }
  if (empty > 0) reporter.note(`${empty} of the ${done} rows have no text. They are scored as they are.`);
  if (shown > 0) reporter.note(`${shown} of the rows are also among the examples, which gives their answers away.`);
  const design = { scenario: options ? ("classification" as const) : ("mcq" as const), orders, options, adaptive };
  const { text, label, encoding, sheet, answerAs, instruction } = source;
  return {
    design,
    readout,
    examples,
    key: digest(
      await digestFiles([file]),
      design,
      text,
      label,
      encoding,
      sheet,
      answerAs,
      instruction,
      ...(examples ?? []),
      ...(source.asked ? [source.asked.instruction, source.asked.options] : []),
    ),
  };
}

export function planScoring(
  request: { workspace: string; key: string; run: NewRun; source: QuestionSource },
  reporter: Reporter,
): Promise<Run> {
  const { key, run, source } = request;
  return withWorkspace(request.workspace, async (workspace) => {
    const { fixedOptions, questions } = await openTable(source);
    const instruction =
      source.instruction ??
      source.asked?.instruction ??
      (fixedOptions ? DEFAULTS.instruction : DEFAULTS.questionInstruction);
    const common = {
      source: run.name,
      split: null,
      type: "choice",
      instruction,
      wordings: fixedOptions?.map(readableLabel),
      descriptions:
        source.asked &&
        fixedOptions?.map((option) => source.asked?.options.find(({ name }) => name === option)?.description ?? ""),
    } as const;
    async function* rows() {
      for await (const question of questions()) yield { ...common, ...question };
    }
    return planRun(workspace, key, run, rows(), (done) =>
      reporter.progress({ stage: "Storing questions", done, total: null, unit: "rows" }),
    );
  });
}
