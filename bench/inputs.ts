import { join } from "node:path";
import { findSource, readLabelledTexts, type LabelledText } from "../src-main/formats/labelled-texts.ts";
import type { Fields } from "../src-main/formats/tables/table.ts";
import { tableWriter } from "../src-main/formats/tables/write.ts";
import { writeLines } from "../src-main/formats/whole-files.ts";
import { createRandom, shuffled, type Random } from "../src-main/numerics/random.ts";
import { logSoftmax } from "../src-main/numerics/softmax.ts";
import { range } from "../src-main/numerics/vectors.ts";
import { cyclicOrders, shownIn } from "../src-main/analysis/orders/order.ts";
import { scoreFile } from "../src-main/formats/orders/score-files.ts";
import { scratch } from "./measure.ts";

/** A file or folder of the public labelled sets, which are too large to ship. */
export function labelled(...parts: string[]): string {
  if (!process.env.CREDENCE_LABELLED) throw new Error("Set CREDENCE_LABELLED to the folder of the labelled sets.");
  return join(process.env.CREDENCE_LABELLED, ...parts);
}

export async function publicRows(name: string, seed: string): Promise<LabelledText[]> {
  return shuffled(
    (await Array.fromAsync(readLabelledTexts(await findSource(labelled(name)), {}))).flat(),
    createRandom(seed),
  );
}

export async function tableOf(rows: Iterable<Fields>, name = "rows.jsonl"): Promise<string> {
  const path = join(scratch(), name);
  await tableWriter(path)({ columns: ["text", "label"], rows: () => Iterator.from(rows) });
  return path;
}

const ENDINGS = ["", " now", "?", " pls", "!"];

/** Different short texts: CLINC150's, each under several endings. The first `labels` keep their label. */
export async function shortTexts(count: number, labels: number, name = "rows.csv"): Promise<string> {
  const all = await publicRows("clinc150", "labelling");
  const rowAt = (row: number) => {
    const [{ text, label }, round] = [all[row % all.length], Math.floor(row / all.length)];
    return { text: text + (ENDINGS[round] ?? ` ${round}`), label: row < labels ? label : null };
  };
  return tableOf(range(count).values().map(rowAt), name);
}

export interface Twenty {
  options: string[];
  examples: { text: string; label: string }[];
  rows: { text: string; label: string }[];
}

/** Twenty CLINC150 intents, with a training row for each and test rows of all in turn. */
export async function twentyOptions(): Promise<Twenty> {
  const all = await publicRows("clinc150", "names");
  const options = [...new Set(all.map(({ label }) => label as string))]
    .filter((label) => label !== "oos")
    .slice(0, 20)
    .sort();
  const of = (split: string, place: number) =>
    options.map((label) => ({
      text: all.filter((row) => row.split === split && row.label === label)[place].text,
      label,
    }));
  return { options, examples: of("train", 0), rows: range(10).flatMap((place) => of("test", place)) };
}

const noisyLogits = (count: number, gold: number, random: Random) =>
  range(count).map((option) => 6 * (random.float() + random.float()) + (option === gold ? 5 : 0));

/** A dataset of typed decisions, half for validation and half for test. */
export async function decisions(rows: number): Promise<string> {
  const [folder, random] = [scratch(), createRandom("decisions")];
  const line = (row: number) => {
    const count = row % 10 < 3 ? 2 : random.integer(3, 8);
    const gold_index = random.integer(0, count - 1);
    return JSON.stringify({
      source: `source ${row % 3}`,
      type: count === 2 ? "noul" : "choice",
      options: count === 2 ? ["false", "true"] : range(count).map((option) => `label ${(row + 7 * option) % 60}`),
      gold_index,
      teacher_option_logprobs: logSoftmax(noisyLogits(count, gold_index, random)),
    });
  };
  for (const split of ["validation", "test"])
    await writeLines(
      join(folder, `${split}.jsonl`),
      range(rows / 2)
        .values()
        .map(line),
    );
  return folder;
}

/** Scores of four options under their cyclic orders, which favour the first place. Gives their prefix. */
export async function orderScores(rows: number, seed: string): Promise<string> {
  const [prefix, random] = [join(scratch(), `${seed}_results_`), createRandom(seed)];
  const own = range(rows).map((row) => noisyLogits(4, row % 4, random));
  for (const order of cyclicOrders(4)) {
    const line = (logits: number[], row: number) =>
      JSON.stringify({
        label: order[row % 4],
        scores: shownIn(order).map((option, place) => logits[option] + 3 * random.float() - place),
      });
    await writeLines(scoreFile(prefix, order), own.values().map(line));
  }
  return prefix;
}
