import { join } from "node:path";
import { DEFAULTS } from "../src-main/common/defaults.ts";
import { serveWorkbench } from "../src-main/hosts/server/loopback.ts";
import { quantiles } from "../src-main/numerics/sorted.ts";
import { shortTexts } from "./inputs.ts";
import { callAt, credence, scratch, type Finding } from "./measure.ts";

const LABELLED = 1500;

/** From an answer to the next text over the loopback host, while the predictor is being fitted again. */
async function answerTimes(workspace: string): Promise<string> {
  const stop = new AbortController();
  const { url } = await serveWorkbench(workspace, 0, stop.signal);
  await callAt(url, "labellings.advance", { id: 1, train: "both" });
  let { row } = await callAt(url, "review.next", { id: 1, mode: "both" });
  const times = [];
  let step: Promise<number> | undefined;
  let isFitting = true;
  while (row && isFitting) {
    const started = performance.now();
    ({ row } = await callAt(url, "review.answer", {
      id: 1,
      mode: "both",
      position: row.position,
      purpose: row.purpose,
      label: row.suggestions.at(0)?.[0] ?? "?",
    }));
    times.push(performance.now() - started);
    step ??= callAt(url, "labellings.advance", { id: 1, train: "both" }).then(
      () => ((isFitting = false), performance.now() - started),
    );
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  const seconds = ((await step) ?? NaN) / 1000;
  stop.abort();
  const [median, worst] = quantiles(times, [0.5, 1]);
  return `${median.toFixed(0)} ms, and ${worst.toFixed(0)} ms at worst, of ${times.length}; that fit took ${seconds.toFixed(1)} s`;
}

export async function labelling(): Promise<Finding[]> {
  credence("models", "pull", DEFAULTS.encoder);
  const findings: Finding[] = [];
  for (const rows of [10_000, 100_000]) {
    const folder = scratch();
    const [file, workspace] = [await shortTexts(rows, LABELLED), join(folder, "w.sqlite")];
    const [first, second] = [0, 1].map(() =>
      credence("label", file, "--out", join(folder, "out.csv"), "--workspace", workspace),
    );
    findings.push(
      [
        `\`label\` on ${rows} short rows, from nothing cached`,
        `${first.seconds.toFixed(0)} s, ${first.megabytes} MB; again, ${second.seconds.toFixed(1)} s`,
      ],
      ["from an answer to the next text", await answerTimes(workspace)],
    );
  }
  return findings;
}
