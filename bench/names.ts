import { join } from "node:path";
import type { Output } from "../src-main/api/index.ts";
import { figure } from "../src-main/common/wording.ts";
import { findSource, readLabelledTexts } from "../src-main/formats/labelled-texts.ts";
import { tableWriter } from "../src-main/formats/tables/write.ts";
import { createRandom, shuffled } from "../src-main/numerics/random.ts";
import { credence, labelled, newWorkspace, scratch, TEACHER, times, type Finding } from "./measure.ts";

const [OPTIONS, ROWS_EACH] = [20, 8];

export async function names(): Promise<Finding[]> {
  const random = createRandom("names");
  const all = shuffled(
    (await Array.fromAsync(readLabelledTexts(await findSource(labelled("clinc150")), {}))).flat(),
    random,
  );
  const labels = [...new Set(all.map(({ label }) => label))].filter((label) => label !== "oos").slice(0, OPTIONS);
  const table = async (split: string, count: number) => {
    const rows = labels.flatMap((label) =>
      all.filter((row) => row.split === split && row.label === label).slice(0, count),
    );
    const path = join(scratch(), `${split}.jsonl`);
    await tableWriter(path)({ columns: [], rows: () => rows.values().map(({ fields }) => fields) });
    return path;
  };
  const [test, examples] = [await table("test", ROWS_EACH), await table("train", 1)];
  credence("models", "pull", TEACHER);
  const score = (...flags: string[]) => {
    const { seconds, stdout } = credence(
      "score",
      test,
      "--model",
      TEACHER,
      "--orders",
      "1",
      "--out",
      `${scratch()}/`,
      "--json",
      ...newWorkspace(),
      ...flags,
    );
    const { usage, accuracy, rows } = JSON.parse(stdout) as Output<"score">;
    return {
      seconds,
      summary: `accuracy ${figure(accuracy)}, ${(usage.evaluatedTokens / rows).toFixed(1)} tokens a row, ${seconds.toFixed(0)} s`,
    };
  };
  // The prefill is given, so that finding it is not counted against letters.
  const [letters, byNames] = [score("--prefill", "Answer:"), score("--examples", examples)];
  return [
    [`\`score\` on ${OPTIONS * ROWS_EACH} rows of ${OPTIONS} options, by text-first letters`, letters.summary],
    ["by names, with one example each", byNames.summary],
    ["names against letters, whole command", `${times(letters.seconds / byNames.seconds)} as fast`],
  ];
}
