import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { answersOf } from "../src-main/analysis/classifier/answers.ts";
import { fitLogistic, logitsOf } from "../src-main/analysis/classifier/logistic.ts";
import { LabelSet } from "../src-main/analysis/labels.ts";
import { DEFAULTS } from "../src-main/common/defaults.ts";
import { SILENT } from "../src-main/common/progress.ts";
import { figure } from "../src-shared/wording.ts";
import { dot, mean } from "../src-main/numerics/vectors.ts";
import { withWorkspace } from "../src-main/store/workspace.ts";
import { chooseEncoder } from "../src-main/workflows/scorers/choose-encoder.ts";
import { embedTexts, loadEncoder } from "../src-main/workflows/scorers/embed.ts";
import { publicRows } from "./inputs.ts";
import { against, peer, scratch, timed, type Finding } from "./measure.ts";

const TIMED_TEXTS = 4500;

/** Embedding and the regression alone, on CLINC150, after both sides have loaded. */
export async function classifier(): Promise<Finding[]> {
  const all = (await publicRows("clinc150", "classifier")).filter(({ label }) => label !== "oos");
  const labels = new LabelSet(all.map(({ label }) => [label as string, 1]));
  const [train, test] = ["train", "test"].map((wanted) => all.filter(({ split }) => split === wanted));
  const [gold, testGold] = [train, test].map((rows) =>
    rows.map(({ label }) => labels.indexOf(label as string) as number),
  );
  const [folder, monitor] = [scratch(), { ...SILENT, signal: new AbortController().signal }];
  const texts = test.slice(0, TIMED_TEXTS).map(({ text }) => text);

  const [embedded, training] = await withWorkspace(join(folder, "w.sqlite"), async (workspace) => {
    const encoder = await chooseEncoder(workspace, DEFAULTS.encoder, monitor);
    await loadEncoder(encoder, SILENT);
    return Array.fromAsync([texts, train.map(({ text }) => text)], (some) =>
      timed(() => embedTexts(workspace, encoder, some, SILENT)),
    );
  });
  const fit = await timed(() => fitLogistic(training.result, gold, labels.names.length, 10, 1e-4));
  const { picks } = answersOf(await logitsOf(fit.result, embedded.result));

  writeFileSync(join(folder, "train.bin"), training.result.values);
  writeFileSync(join(folder, "rows.json"), JSON.stringify({ texts, gold, testGold }));
  const theirs = peer("classifier.py", folder).printed as Record<"embedding" | "fit" | "accuracy", number> & {
    first: number[];
  };
  return [
    [
      `embedding ${texts.length} texts in fp32, and storing them, against sentence-transformers`,
      `${against(embedded.seconds, theirs.embedding)}; cosine ${figure(dot(embedded.result.row(0), theirs.first), 5)}`,
    ],
    [
      `logistic regression on ${gold.length} rows, against scikit-learn at its tolerance`,
      `${against(fit.seconds, theirs.fit)}; accuracy ${figure(mean(texts.map((_, row) => Number(picks[row] === testGold[row]))))} against ${figure(theirs.accuracy)}`,
    ],
  ];
}
