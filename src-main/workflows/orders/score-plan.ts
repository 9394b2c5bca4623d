import { basename, parse } from "node:path";
import { readableLabel } from "../../analysis/labels.ts";
import { liveOptions, type Question } from "../../analysis/question/question.ts";
import { DEFAULTS, MAX_OPTIONS } from "../../common/defaults.ts";
import { digest } from "../../common/digest.ts";
import { InputError } from "../../common/errors.ts";
import type { Reporter } from "../../common/progress.ts";
import { splitNamed } from "../../common/splits.ts";
import { readDatasetAddress } from "../../../src-shared/dataset-address.ts";
import { quote } from "../../../src-shared/wording.ts";
import type { AnswerForm } from "../../formats/orders/answers.ts";
import { describeColumns, type ReadingOptions } from "../../formats/labelled-texts.ts";
import { readExamples } from "../../formats/orders/examples.ts";
import { readOptionList } from "../../formats/orders/option-list.ts";
import { ordersFromFlags, ordersToScore, type OrderFlags } from "../../formats/orders/order-list.ts";
import {
  openQuestionTable,
  questionFile,
  type QuestionOptions,
  type QuestionTable,
} from "../../formats/orders/question-table.ts";
import { scoreFile } from "../../formats/orders/score-files.ts";
import { earlierOutputs } from "../../formats/orders/output-files.ts";
import { LETTERS } from "../../scoring/letters.ts";
import type { Example, Readout } from "../../scoring/scorer.ts";
import { questionNamed } from "../../store/questions.ts";
import { planRun } from "../../store/run-rows.ts";
import { type NewRun, type OrderDesign, type Provenance, type Run } from "../../store/runs.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";
import { select } from "../dataset/select.ts";
import { keyOf, type Selection } from "../dataset/selection.ts";
import { questionsIn } from "./dataset-questions.ts";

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
  question?: string;
}

/** What a scoring is to ask, of which rows. */
export interface ScoringPlan {
  name: string;
  selection: Selection;
  /** How the dataset's rows are read as questions. */
  reading: QuestionOptions;
  question?: Provenance["question"];
  instruction: string;
  descriptions?: string[];
  design: OrderDesign;
  readout: Readout;
  examples?: Example[];
  key: string;
}

/** "test" alone would not say what it is the test of. */
function nameOf(file: string): string {
  const { dir, name } = parse(file);
  return splitNamed(name) ? `${basename(dir)} ${name}` : name;
}

/** A file is checked before it is imported, so that a fault is named by its line. */
async function openTable(
  workspace: Workspace,
  source: QuestionSource,
  asked: Question | undefined,
  reporter: Reporter,
): Promise<{ table: QuestionTable; selectRows: () => Promise<Selection> }> {
  const options =
    source.options === undefined
      ? asked && liveOptions(asked).map(({ name }) => name)
      : await readOptionList(source.options);
  const [reading, request] = [
    { ...source, options },
    { ...source, source: source.file },
  ];
  if (readDatasetAddress(source.file)) {
    const selection = await select(workspace, { ...request, questionId: asked?.id }, reporter);
    const table = await questionsIn(workspace, selection, reading);
    if (asked && !selection.labels?.upTo)
      reporter.note(
        `${selection.dataset.name} has no labels for ${quote(asked.name)}, so its rows have no right answers.`,
      );
    return { table, selectRows: () => Promise.resolve(selection) };
  }
  const file = questionFile(source.file, source);
  const own = await openQuestionTable(file, reading);
  const { text, answer } = own.columns;
  const isAboutOtherThings = asked !== undefined && source.label === undefined && own.readableShare < 0.5;
  reporter.note(
    isAboutOtherThings
      ? `The labels in ${quote(answer)} are not answers to ${quote(asked.name)}, so the rows are scored with no right answers.`
      : describeColumns(text, answer),
  );
  const table = isAboutOtherThings ? await openQuestionTable(file, { ...reading, noLabels: true }) : own;
  const columns = { text, label: table.columns.answer, split: own.columns.split };
  return { table, selectRows: () => select(workspace, { ...request, columns }, reporter) };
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

async function ordersOf(source: QuestionSource, { fixedOptions, optionCount }: QuestionTable): Promise<OrderDesign> {
  const orders =
    (await ordersFromFlags(source)) ??
    ordersToScore(source.orders ?? usualOrders(fixedOptions !== undefined, optionCount), optionCount);
  if (orders[0].length !== optionCount)
    throw new InputError(`The orders are of ${orders[0].length} options, but ${source.file} has ${optionCount}.`);
  for (const order of orders) scoreFile("", order);
  return {
    scenario: fixedOptions ? "classification" : "mcq",
    orders,
    options: fixedOptions,
    adaptive: source.adaptive,
  };
}

async function checkRows(
  { questions }: QuestionTable,
  file: string,
  examples: Example[] = [],
  reporter: Reporter,
): Promise<void> {
  const exampleTexts = new Set(examples.map(({ text }) => text));
  let [done, empty, shown] = [0, 0, 0];
  for await (const { text } of questions()) {
    empty += Number(text === "");
    shown += Number(exampleTexts.has(text));
    reporter.progress({ stage: `Reading ${basename(file)}`, done: ++done, total: null, unit: "rows" });
  }
  if (empty > 0) reporter.note(`${empty} of the ${done} rows have no text. They are scored as they are.`);
  if (shown > 0) reporter.note(`${shown} of the rows are also among the examples, which gives their answers away.`);
}

/** Reads the whole table, so that bad input is refused before a model is fetched. */
export function checkQuestions(
  source: QuestionSource & { workspace: string },
  reporter: Reporter,
): Promise<ScoringPlan> {
  const { file, out, answerAs } = source;
  return withWorkspace(source.workspace, async (workspace) => {
    const asked = source.question === undefined ? undefined : questionNamed(workspace, source.question);
    const { table, selectRows } = await openTable(workspace, source, asked, reporter);
    const { fixedOptions: options, optionCount, columns } = table;
    const [readout, design] = [readoutOf(source, optionCount), await ordersOf(source, table)];
    if (out !== undefined) await earlierOutputs(out, [file, source.examples ?? []].flat());
    const examples = source.examples === undefined ? undefined : await readExamples(source.examples, options, source);
    await checkRows(table, file, examples, reporter);

    const selection = await selectRows();
    const instruction =
      source.instruction ?? asked?.instruction ?? (options ? DEFAULTS.instruction : DEFAULTS.questionInstruction);
    const descriptions =
      asked && options?.map((option) => liveOptions(asked).find(({ name }) => name === option)?.description ?? "");
    return {
      name: readDatasetAddress(file) ? selection.dataset.name : nameOf(file),
      selection,
      reading: { options, answerAs },
      question: asked && { id: asked.id, name: asked.name, version: asked.version },
      instruction,
      descriptions,
      design,
      readout,
      examples,
      key: digest(keyOf(selection), design, columns.answer, answerAs, instruction, descriptions, examples),
    };
  });
}

export function planScoring(
  request: { workspace: string; key: string; run: NewRun; plan: ScoringPlan },
  reporter: Reporter,
): Promise<Run> {
  const { key, run, plan } = request;
  const { selection, instruction, descriptions } = plan;
  return withWorkspace(request.workspace, async (workspace) => {
    const { fixedOptions, questions } = await questionsIn(workspace, selection, plan.reading);
    const common = {
      datasetId: selection.dataset.id,
      source: run.name,
      split: null,
      type: "choice",
      instruction,
      wordings: fixedOptions?.map(readableLabel),
      descriptions,
    } as const;
    async function* rows() {
      for await (const { line, options, gold } of questions()) yield { ...common, datasetRow: line - 1, options, gold };
    }
    return planRun(workspace, key, run, rows(), (done) =>
      reporter.progress({ stage: "Storing questions", done, total: null, unit: "rows" }),
    );
  });
}
