import { LabelSet } from "../../analysis/labels.ts";
import { isUnsureMark } from "../../analysis/question/question.ts";
import { InputError } from "../../common/errors.ts";
import { quoteAll } from "../../../src-shared/wording.ts";
import { cellText, headerHints, splitColumn, textColumns, textOf, type ReadingOptions } from "../labelled-texts.ts";
import { chooseColumn, columnsOf, findColumn, LABEL_COLUMN, type ColumnRole } from "../tables/columns.ts";
import { readTable } from "../tables/read.ts";
import { lineError, type TableRow } from "../tables/table.ts";
import { AnswerReader, type AnswerForm, type GivenAnswer } from "./answers.ts";
import { optionColumns, ownOptions } from "./own-options.ts";

export interface QuestionOptions extends ReadingOptions {
  /** The same options for every row. */
  options?: string[];
  answerAs?: AnswerForm;
  /** Where they have been chosen already. */
  textColumns?: string[];
  /** Labels that are options even if no row has them. */
  classes?: string[];
}

export interface TableQuestion {
  text: string;
  options: string[];
  gold: number | null;
  line: number;
}

export interface QuestionTable {
  /** Undefined where each row brings its own. */
  fixedOptions: string[] | undefined;
  optionCount: number;
  columns: { text: string[]; answer: string | undefined; split: string | undefined };
  /** Of the rows that give an answer, the share where it names one of the given options. */
  readableShare: number;
  questions: () => AsyncGenerator<TableQuestion>;
}

const ANSWER_COLUMN: ColumnRole = {
  ...LABEL_COLUMN,
  role: "answer",
  names: [
    ["answer_idx", "answer_index"],
    ["answer", "answerkey", "answer_key", "correct_answer"],
    ["label", "gold", "correct", "cop", "target"],
  ],
  fits: () => false,
};

const sureAnswer = (answer: string | null) => (answer !== null && isUnsureMark(answer) ? null : answer);

/** A file's rows, or a dataset's. `batches` may be called more than once. */
export interface QuestionRows {
  path: string;
  batches: () => AsyncIterable<TableRow[]> | Iterable<TableRow[]>;
}

export function questionFile(path: string, settings: ReadingOptions): QuestionRows {
  const hints = [...headerHints(settings), "options", "choices"];
  return { path, batches: () => readTable(path, { ...settings, headerHints: hints }) };
}

async function* rawQuestions({ path, batches }: QuestionRows, settings: QuestionOptions) {
  let columns: (QuestionTable["columns"] & { own: string[] }) | undefined;
  for await (const rows of batches()) {
    if (!columns) {
      const own = settings.options ? [] : optionColumns(columnsOf(rows));
      const passage =
        own.length > 0 && !settings.text ? findColumn(columnsOf(rows), "context", "passage", "article") : undefined;
      const text = settings.textColumns ?? [passage ?? [], textColumns(path, rows, settings, [...own, passage])].flat();
      // Where the options are given, the rows may well be unlabelled, so no column is guessed from its content.
      const role =
        own.length > 0 ? ANSWER_COLUMN : settings.options ? { ...LABEL_COLUMN, fits: () => false } : LABEL_COLUMN;
      const answer = settings.noLabels ? undefined : chooseColumn(path, rows, role, settings.label, [...own, ...text]);
      columns = { own, text, answer, split: splitColumn(rows) };
    }
    const { own, text, answer } = columns;
    for (const row of rows) {
      // A label that is one of the given options means that option; a JSON number in a multiple-choice row is an index.
      const isNumber = answer !== undefined && typeof row.fields[answer] === "number";
      const likeliest: GivenAnswer["likeliest"] = own.length === 0 ? "text" : isNumber ? "index" : undefined;
      yield {
        ...row,
        text: textOf(path, row, text),
        own: own.length > 0 ? ownOptions(path, row, own) : undefined,
        answer: sureAnswer(cellText(path, row, answer)),
        likeliest,
        columns,
      };
    }
  }
}

/** Reads a classification or multiple-choice table once, to learn its options and how it writes answers. */
export async function openQuestionTable(table: QuestionRows, settings: QuestionOptions): Promise<QuestionTable> {
  const { path } = table;
  const answers = new AnswerReader(path, settings.answerAs);
  const labelCounts = new Map<string, number>(settings.classes?.map((name) => [name, 1]));
  const givenAnswer = (
    row: Omit<GivenAnswer, "answer" | "options"> & { answer: string | null },
    options: string[] | undefined,
  ) =>
    row.answer === null || !options || (row.answer === "-1" && !options.includes("-1"))
      ? undefined
      : { ...row, answer: row.answer, options };
  let ownCount: number | undefined;
  let columns: QuestionTable["columns"] | undefined;
  let [answered, readable] = [0, 0];
  for await (const row of rawQuestions(table, settings)) {
    columns ??= row.columns;
    ownCount ??= row.own?.length;
    if (row.own && row.own.length !== ownCount) {
      throw lineError(
        path,
        row.line,
        `the row has ${row.own.length} options and the first has ${ownCount}. Orders need the same number in every row: put such rows in a file of their own.`,
      );
    }
    const given = givenAnswer(row, row.own ?? settings.options);
    answered += Number(given !== undefined);
    if (given) readable += Number(answers.learn(given));
    else if (row.answer !== null) labelCounts.set(row.answer, (labelCounts.get(row.answer) ?? 0) + 1);
  }
  if (columns === undefined) throw new InputError(`${path} has no rows.`);

  const labels = ownCount === undefined && !settings.options ? new LabelSet(labelCounts) : undefined;
  const fixedOptions = settings.options ?? labels?.names;
  const optionCount = fixedOptions?.length ?? ownCount ?? 0;
  if (optionCount < 2)
    throw new InputError(
      `${path} gives fewer than two options (${quoteAll(fixedOptions ?? []) || "none"}). Name them with --options, or the column of labels with --label.`,
    );

  async function* questions() {
    for await (const row of rawQuestions(table, settings)) {
      const options = row.own ?? fixedOptions ?? [];
      const given = givenAnswer(row, options);
      yield {
        text: row.text,
        options,
        line: row.line,
        gold: given ? (labels?.indexOf(given.answer) ?? answers.read(given)) : null,
      };
    }
  }
  return { fixedOptions, optionCount, columns, readableShare: answered > 0 ? readable / answered : 1, questions };
}
