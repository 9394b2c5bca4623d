import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { figure, percent } from "../src-shared/wording.ts";
import { argMax, mean } from "../src-main/numerics/vectors.ts";
import { runRows } from "../src-main/store/run-rows.ts";
import { withWorkspace } from "../src-main/store/workspace.ts";
import { questionOf } from "../src-main/workflows/scorers/score-run.ts";
import { labelled } from "./inputs.ts";
import { againstLlamaBench, promptWriterOf, readAfresh, teacherFile } from "./llama.ts";
import {
  against,
  command,
  inSeconds,
  newWorkspace,
  peer,
  scratch,
  TEACHER,
  TEACHER_ROWS,
  type Finding,
} from "./measure.ts";

export async function build(): Promise<Finding[]> {
  const [model, workspace] = [teacherFile(), newWorkspace()];
  const flags = [
    "--model",
    model,
    "--prefill",
    "Answer:",
    "--rows",
    `0,0,${2 * TEACHER_ROWS}`,
    "--seed",
    "2",
    "--out",
    scratch(),
    ...workspace,
  ];
  const [{ output, seconds, megabytes }, again] = [0, 1].map(() =>
    command("build", "build", labelled("massive_en"), ...flags),
  );
  const rows = await withWorkspace(workspace[1], (opened) => [...runRows(opened, output.runId)]);
  const [write, prompts] = [await promptWriterOf(workspace[1], output.runId), join(scratch(), "prompts.json")];
  const written = rows.map((row) => write(questionOf(row, row.shown ?? [])));
  writeFileSync(prompts, JSON.stringify(written));
  const theirs = peer("letters.py", TEACHER, prompts);
  const printed = theirs.printed as { seconds: number; logits: number[][] };
  const accuracies = [
    rows.map(({ scores, gold }) => argMax(scores[0]?.logprobs ?? []) === gold),
    rows.map(({ shown = [], gold }, row) => shown[argMax(printed.logits[row].slice(0, shown.length))] === gold),
  ].map((right) => figure(mean(right.map(Number)), 2));
  const { usage } = output;
  return [
    [
      `\`build\` while it scores ${rows.length} rows, against transformers in batches`,
      `${against(usage.seconds, printed.seconds)}; accuracy ${accuracies.join(" against ")}; ${percent(1 - usage.evaluatedTokens / usage.promptTokens)} of tokens reused`,
    ],
    [
      "the whole command, with loading",
      `${against(seconds, theirs.seconds)}, ${megabytes} MB; again, ${inSeconds(again.seconds)}`,
    ],
    [
      "its scoring, against each whole prompt afresh",
      against(usage.seconds, (await readAfresh(model, written)).seconds),
    ],
    ["its token rate, against `llama-bench`", await againstLlamaBench(model, usage.evaluatedTokens / usage.seconds)],
  ];
}
