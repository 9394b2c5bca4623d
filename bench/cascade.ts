import { join } from "node:path";
import { figure, grouped } from "../src-shared/wording.ts";
import { readTable } from "../src-main/formats/tables/read.ts";
import { mean } from "../src-main/numerics/vectors.ts";
import { DEFAULTS } from "../src-main/common/defaults.ts";
import { publicRows, tableOf } from "./inputs.ts";
import { teacherFile } from "./llama.ts";
import { against, command, inSeconds, scratch, TEACHER_ROWS, type Finding } from "./measure.ts";

const [ROWS, LABELLED] = [10_000, 600];

const SHORT_BUDGET = 60;

type Row = Record<"text" | "label", string | null>;

/** `score` on every unlabelled row, extrapolated from what a sample takes beyond its first row. */
async function teacherAlone(rows: Row[], model: string): Promise<{ seconds: number; accuracy: number | null }> {
  const examples = [...Map.groupBy(rows.slice(0, LABELLED), ({ label }) => label).values()].map(([first]) => first);
  const known = new Set(examples.map(({ label }) => label));
  const sample = rows.slice(LABELLED).filter(({ label }) => known.has(label));
  const flags = ["--model", model, "--examples", await tableOf(examples), "--options", [...known].join()];
  const [one, many] = await Array.fromAsync([1, TEACHER_ROWS], async (count) =>
    command(
      "score",
      "score",
      await tableOf(sample.slice(0, count)),
      ...flags,
      "--orders",
      "1",
      "--out",
      `${scratch()}/`,
    ),
  );
  const aRow = (many.output.usage.seconds - one.output.usage.seconds) / (TEACHER_ROWS - 1);
  return { seconds: one.seconds + aRow * (ROWS - LABELLED - 1), accuracy: many.output.accuracy };
}

/** MASSIVE's 60 intents. From --rows 36 on, `label`'s own default time for the teacher is measured too. */
export async function cascade(): Promise<Finding[]> {
  const rows = (await publicRows("massive_en", "cascade")).slice(0, ROWS).map(({ text, label }) => ({ text, label }));
  const model = teacherFile();
  const file = await tableOf(rows.map((row, at) => (at < LABELLED ? row : { ...row, label: null })));
  const theirs = await teacherAlone(rows, model);
  const budgets = TEACHER_ROWS < 36 ? [SHORT_BUDGET] : [SHORT_BUDGET, DEFAULTS.teacherSeconds];
  return Array.fromAsync(budgets, async (budget): Promise<Finding> => {
    const out = join(scratch(), "out.jsonl");
    const ours = command("label", "label", file, "--model", model, "--teacher-seconds", String(budget), "--out", out);
    const right = (await Array.fromAsync(readTable(out)))
      .flat()
      .flatMap(({ fields: { decision, predicted } }, row) =>
        decision === "review" ? Number(predicted === rows[row].label) : [],
      );
    const { teacher } = ours.output;
    return [
      `\`label\` on ${grouped(ROWS)} rows with ${inSeconds(budget)} of a teacher, against that teacher on every row (extrapolated from ${TEACHER_ROWS})`,
      `${against(ours.seconds, theirs.seconds)}, ${ours.megabytes} MB; accuracy ${figure(mean(right), 2)} against ${figure(theirs.accuracy, 2)}; the teacher's weight is ${teacher?.teacher}, on ${teacher?.consulted} texts`,
    ];
  });
}
