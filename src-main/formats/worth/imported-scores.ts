import { basename } from "node:path";
import { z } from "zod";
import { UNSEEN_LOGPROB } from "../../analysis/calibration/decision.ts";
import { copyKey } from "../../analysis/copies.ts";
import { labelKey } from "../../analysis/labels.ts";
import { InputError } from "../../common/errors.ts";
import { quote, quoteAll } from "../../../src-shared/wording.ts";
import { logSoftmax } from "../../numerics/softmax.ts";
import { sum } from "../../numerics/vectors.ts";
import { cellText, headerHints, textColumns, textOf, type ReadingOptions } from "../labelled-texts.ts";
import { ordersAmong } from "../orders/find-score-files.ts";
import { columnsOf, findColumn } from "../tables/columns.ts";
import { readTable } from "../tables/read.ts";
import { isFields, lineError, numberIn, type TableRow } from "../tables/table.ts";

type Scores = [label: string, probability: number][];

const ownFormat = z.object({ scores: z.array(z.number()), option_names: z.array(z.string()) });

/** The order of a file that `score` wrote, from the end of its name. */
function orderOf(path: string, optionCount: number): number[] | undefined {
  const name = basename(path);
  return [...name]
    .flatMap((_, end) => ordersAmong([name], name.slice(0, end)))
    .find(({ length }) => length === optionCount);
}

/** Finds which of the four forms the table has. */
function scoreReader(
  path: string,
  sample: TableRow[],
  classes: string[],
): { used: string[]; read: (row: TableRow) => Scores } {
  const columns = columnsOf(sample);
  const share = ({ line }: TableRow, name: string, cell: unknown) => {
    const value = numberIn(cell);
    if (value >= 0 && value <= 1 + 1e-6) return value;
    throw lineError(path, line, `${quote(name)} must be a probability from 0 to 1, not ${quote(cell)}.`);
  };
  const byName = findColumn(columns, "probabilities", "probs");
  if (byName) {
    const read = (row: TableRow): Scores => {
      const given = row.fields[byName];
      if (!isFields(given))
        throw lineError(
          path,
          row.line,
          `${quote(byName)} must map each label to its probability, not ${quote(given)}.`,
        );
      return Object.entries(given).map(([label, cell]) => [label, share(row, label, cell)]);
    };
    return { used: [byName], read };
  }
  if (columns.includes("scores") && columns.includes("option_names")) {
    let order: number[] | undefined;
    const read = ({ line, fields }: TableRow): Scores => {
      const { data } = ownFormat.safeParse(fields);
      if (!data || data.scores.length !== data.option_names.length)
        throw lineError(path, line, "scores must hold one log-probability for each of option_names.");
      const logprobs = logSoftmax(data.scores);
      const places = (order ??= orderOf(path, logprobs.length) ?? [...logprobs.keys()]);
      return data.option_names.map((label, option) => [label, Math.exp(logprobs[places[option]])]);
    };
    return { used: ["scores", "option_names"], read };
  }
  const ofLabels = classes.map((label) => columns.find((column) => labelKey(column) === labelKey(label)));
  if (ofLabels.every((column) => column !== undefined))
    return {
      used: ofLabels,
      read: (row) => ofLabels.map((column) => [column, share(row, column, row.fields[column])]),
    };

  const [answer, confidence] = [
    findColumn(columns, "predicted", "prediction", "choice"),
    findColumn(columns, "confidence", "probability"),
  ];
  if (!answer || !confidence)
    throw new InputError(
      `${path} has no scores. It needs "probabilities", or a column for every label, or "predicted" and "confidence", or to be a file of "credence score". Its columns are ${quoteAll(columns)}.`,
    );
  const read = (row: TableRow): Scores => {
    const [picked, top] = [cellText(path, row, answer) ?? "", share(row, confidence, row.fields[confidence])];
    const others = classes.filter((label) => labelKey(label) !== labelKey(picked));
    // The answer stays the likeliest, however unsure.
    const rest = Math.min((1 - top) / others.length, Math.max(top, 1e-5) * 0.999);
    return [[picked, Math.max(top, 1e-5)], ...others.map((label): Scores[number] => [label, rest])];
  };
  return { used: [answer, confidence], read };
}

/** Another model's log-probabilities for these texts, in the order of `classes`. Rows are matched by their text. */
export async function readImportedScores(
  path: string,
  texts: string[],
  classes: string[],
  reading: ReadingOptions,
): Promise<number[][]> {
  const indexes = new Map(classes.map((label, index) => [labelKey(label), index]));
  const wanted = new Set(texts.map(copyKey));
  const found = new Map<string, number[]>();
  let form: (ReturnType<typeof scoreReader> & { text: string[] }) | undefined;
  for await (const rows of readTable(path, {
    ...reading,
    headerHints: [...headerHints(reading), "predicted", "confidence", ...classes],
  })) {
    if (!form) {
      const reader = scoreReader(path, rows, classes);
      // --write-sample calls its column "text", whatever the study's own are called.
      const isSample =
        reading.text !== undefined &&
        columnsOf(rows).includes("text") &&
        !columnsOf(rows).includes(reading.text.split(",")[0]);
      form = { ...reader, text: isSample ? ["text"] : textColumns(path, rows, reading, reader.used) };
    }
    for (const row of rows) {
      const key = copyKey(textOf(path, row, form.text));
      if (!wanted.has(key) || found.has(key)) continue;
      const probabilities = classes.map(() => 0);
      for (const [label, probability] of form.read(row)) {
        const index = indexes.get(labelKey(label));
        if (index === undefined)
          throw lineError(path, row.line, `${quote(label)} is not one of the study's classes: ${quoteAll(classes)}.`);
        probabilities[index] += probability;
      }
      if (sum(probabilities) === 0)
        throw lineError(path, row.line, "every probability is 0. Give the model's answer one above that.");
      found.set(
        key,
        probabilities.map((probability) => Math.max(UNSEEN_LOGPROB, Math.log(probability))),
      );
    }
  }
  const missing = texts.filter((text) => !found.has(copyKey(text)));
  if (missing.length > 0)
    throw new InputError(
      `${path} has no scores for ${missing.length} of the ${texts.length} test rows, such as ${quote(missing[0])}. Score those too; --write-sample lists the test rows.`,
    );
  return texts.map((text) => found.get(copyKey(text)) as number[]);
}
