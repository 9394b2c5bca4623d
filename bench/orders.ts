import { cyclicOrders, shownIn } from "../src-main/analysis/orders/order.ts";
import { figure, percent } from "../src-shared/wording.ts";
import { createRandom, shuffled } from "../src-main/numerics/random.ts";
import { argMax, mean, range, sum } from "../src-main/numerics/vectors.ts";
import { runRows } from "../src-main/store/run-rows.ts";
import { withWorkspace } from "../src-main/store/workspace.ts";
import { questionOf } from "../src-main/workflows/scorers/score-run.ts";
import { readableLabel } from "../src-main/analysis/labels.ts";
import { publicRows, tableOf } from "./inputs.ts";
import { promptWriterOf, readAfresh, teacherFile } from "./llama.ts";
import { against, command, newWorkspace, scratch, TEACHER_ROWS, type Finding } from "./measure.ts";

const OPTIONS = 4;

/** Banking77's test questions, each with its intent among three others. */
export async function orders(): Promise<Finding[]> {
  const [all, random] = [await publicRows("banking77", "orders"), createRandom("orders")];
  const labels = [...new Set(all.map(({ label }) => readableLabel(label as string)))];
  const questions = all
    .filter(({ split }) => split === "test")
    .slice(0, Math.ceil(TEACHER_ROWS / 2))
    .map(({ text, label }) => {
      const answer = readableLabel(label as string);
      return {
        question: text,
        choices: shuffled([...new Set([answer, ...shuffled(labels, random)])].slice(0, OPTIONS), random),
        answer,
      };
    });
  const [model, workspace] = [teacherFile(), newWorkspace()];
  const flags = [
    "--model",
    model,
    "--prefill",
    "Answer:",
    "--instruction",
    "What does the customer ask about?",
    "--orders",
    "cyclic",
    "--adaptive",
    "--out",
    `${scratch()}/`,
  ];
  const { output } = command("score", "score", await tableOf(questions), ...flags, ...workspace);

  const rows = await withWorkspace(workspace[1], (opened) => [...runRows(opened, output.runId)]);
  const [write, all4] = [await promptWriterOf(workspace[1], output.runId), cyclicOrders(OPTIONS)];
  const { seconds, result } = await readAfresh(
    model,
    rows.flatMap((row) => all4.map((order) => write(questionOf(row, shownIn(order))))),
  );
  const right = rows.map(
    ({ gold }, row) =>
      argMax(range(OPTIONS).map((option) => sum(all4.map((order, k) => result[row * OPTIONS + k][order[option]])))) ===
      gold,
  );
  return [
    [
      `\`score --adaptive\` on ${rows.length} questions, against each cyclic order as its own prompt`,
      `${against(output.usage.seconds, seconds)}; accuracy ${figure(output.accuracy, 2)} against ${figure(mean(right.map(Number)), 2)}; ${percent(output.usage.prompts / result.length)} of the orders`,
    ],
  ];
}
