import { readFileSync } from "node:fs";
import { join } from "node:path";
import { suffixOf } from "../src-main/analysis/orders/order.ts";
import { figure } from "../src-shared/wording.ts";
import { findOrders } from "../src-main/formats/orders/find-score-files.ts";
import { against, credence, inSeconds, medianRun, peer, scratch, type Finding } from "./measure.ts";
import { requireCells, type Cell } from "./published-cells.ts";

/** The peer computes the mixture and the paper's baselines alone. */
async function againstNumpy({ name, request }: Cell): Promise<Finding> {
  const { scenario, estimationDataPath, applicationDataPath } = request;
  const orders = (await findOrders(applicationDataPath)).map(suffixOf).join(";");
  const [ourFile, theirFile] = [0, 1].map(() => join(scratch(), "r.json"));
  const theirs = peer("mixture.py", scenario, estimationDataPath, applicationDataPath, orders, theirFile);
  const data = ["--estimation-data-path", estimationDataPath, "--application-data-path", applicationDataPath];
  const ours = medianRun(() => credence("gmm", scenario, ...data, "--use-censor", "--result-path", ourFile));
  const abstain = credence("abstain", "--gmm-result-path", ourFile, ...data);
  const accuracies = [ourFile, theirFile].map((file) =>
    figure((JSON.parse(readFileSync(file, "utf8")) as { GMM_acc: number }).GMM_acc),
  );
  return [
    `\`gmm\` on ${name}, against numpy`,
    `${against(ours.seconds, theirs.seconds)}, ${ours.megabytes} MB; accuracy ${accuracies.join(" against ")}; then \`abstain\`, ${inSeconds(abstain.seconds)}`,
  ];
}

export function mixture(): Promise<Finding[]> {
  return Array.fromAsync(
    requireCells().filter(({ isTransfer }) => !isTransfer),
    againstNumpy,
  );
}
