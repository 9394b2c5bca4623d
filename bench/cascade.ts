import { join } from "node:path";
import { figure, grouped } from "../src-shared/wording.ts";
import { readTable } from "../src-main/formats/tables/read.ts";
import { mean } from "../src-main/numerics/vectors.ts";
import { DEFAULTS } from "../src-main/common/defaults.ts";
import { publicRows, tableOf } from "./inputs.ts";
import { teacherFile } from "./llama.ts";
import { against, command, inSeconds, scratch, TEACHER_ROWS, type Finding } from "./measure.ts";

const [ROWS, LABELLED] = [10_000, 600];

/** MASSIVE's 60 intents. The teacher's time is in proportion to --rows, and `label`'s own default from 36 on. */
export async function cascade(): Promise<Finding[]> {
  const rows = (await publicRows("massive_en", "cascade")).slice(0, ROWS).map(({ text, label }) => ({ text, label }));
  const [model, out] = [teacherFile(), join(scratch(), "out.jsonl")];
  const budget = Math.min(DEFAULTS.teacherSeconds, 5 * TEACHER_ROWS);
  const file = await tableOf(rows.map((row, at) => (at < LABELLED ? row : { ...row, label: null })));
  const ours = command("label", "label", file, "--model", model, "--teacher-seconds", String(budget), "--out", out);
  const right = (await Array.fromAsync(readTable(out)))
    .flat()
    .flatMap(({ fields: { decision, predicted } }, row) =>
      decision === "review" ? Number(predicted === rows[row].label) : [],
    );

  const examples = [...Map.groupBy(rows.slice(0, LABELLED), ({ label }) => label).values()].map(([first]) => first);
  const known = new Set(examples.map(({ label }) => label));
  const sample = rows
    .slice(LABELLED)
    .filter(({ label }) => known.has(label))
    .slice(0, TEACHER_ROWS);
  const flags = [
    "--model",
    model,
    "--examples",
    await tableOf(examples),
    "--options",
    [...known].join(),
    "--out",
    `${scratch()}/`,
  ];
  const { usage, accuracy } = command("score", "score", await tableOf(sample), ...flags).output;
  // Its prefix is evaluated once, and at a better rate than the rows: so this errs in the peer's favour.
  const prefixTokens = (usage.promptTokens - usage.evaluatedTokens) / (sample.length - 1);
  const aRow = (usage.seconds * (1 - prefixTokens / usage.evaluatedTokens)) / sample.length;
  const { teacher } = ours.output;
  return [
    [
      `\`label\` on ${grouped(ROWS)} rows with ${inSeconds(budget)} of a teacher, against that teacher on every row (extrapolated from ${sample.length})`,
      `${against(ours.seconds, aRow * (ROWS - LABELLED))}, ${ours.megabytes} MB; accuracy ${figure(mean(right), 2)} against ${figure(accuracy, 2)}; the teacher's weight is ${teacher?.teacher}, on ${teacher?.consulted} texts`,
    ],
  ];
}
