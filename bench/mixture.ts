import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { suffixOf } from "../src-main/analysis/orders/order.ts";
import { findOrders } from "../src-main/formats/orders/find-score-files.ts";
import { scoreFile } from "../src-main/formats/orders/score-files.ts";
import { serveWorkbench } from "../src-main/hosts/server/loopback.ts";
import { credence, medianSeconds, PYTHON, run, scratch, times, type Finding } from "./measure.ts";
import { requireCells, type Cell } from "./published-cells.ts";

type Request = Cell["request"];

function dataFlags({ estimationDataPath, applicationDataPath }: Request): string[] {
  return ["--estimation-data-path", estimationDataPath, "--application-data-path", applicationDataPath];
}

function gmm(request: Request, result = join(scratch(), "r.json")) {
  return credence("gmm", request.scenario, ...dataFlags(request), "--use-censor", "--result-path", result);
}

async function againstNumpy({ name, request }: Cell): Promise<Finding> {
  const { scenario, estimationDataPath, applicationDataPath } = request;
  const orders = (await findOrders(applicationDataPath)).map(suffixOf).join(";");
  const peer = run(PYTHON, [
    join(import.meta.dirname, "peers", "mixture.py"),
    scenario,
    estimationDataPath,
    applicationDataPath,
    orders,
    join(scratch(), "r.json"),
  ]);
  const ours = medianSeconds(() => gmm(request), 5);
  return [
    `\`gmm\` on ${name}, against numpy`,
    `${times(peer.seconds / ours)} as fast (${ours.toFixed(2)} s against ${peer.seconds.toFixed(1)} s)`,
  ];
}

async function tenfold(prefix: string): Promise<string> {
  const copy = join(scratch(), "x_");
  for (const order of await findOrders(prefix))
    writeFileSync(scoreFile(copy, order), readFileSync(scoreFile(prefix, order), "utf8").repeat(10));
  return copy;
}

/** The calls that the window makes to open a run's first view, and then a second. */
async function throughServer({ name, request }: Cell): Promise<Finding> {
  const workspace = join(scratch(), "w.sqlite");
  credence("runs", "import", join(request.applicationDataPath, ".."), "--workspace", workspace);
  const stop = new AbortController();
  const { url, closed } = await serveWorkbench(workspace, 0, stop.signal);
  const setup = { id: 1, estimationId: 2, scenario: request.scenario, useCensor: true };
  const timeCall = async (call: string, input: object) => {
    const started = performance.now();
    const headers = { Authorization: `Bearer ${new URL(url).searchParams.get("token")}` };
    const reply = await (
      await fetch(new URL(`/api/${call}`, url), { method: "POST", headers, body: JSON.stringify(input) })
    ).text();
    if (reply.startsWith('{"failure"')) throw new Error(reply);
    return ((performance.now() - started) / 1000).toFixed(2);
  };
  const figure = `${await timeCall("orders.overview", { setup })} s, then ${await timeCall("orders.abstention", { setup, order: 0 })} s`;
  stop.abort();
  await closed;
  return [`the window's first view of ${name}, then its abstention view`, figure];
}

export async function mixture(): Promise<Finding[]> {
  const [large, middle, small, mcq] = requireCells("AG News GLM4", "MNLI GLM4", "RTE GLM4", "CSQA GLM4");
  const findings: Finding[] = [];
  for (const cell of [large, middle, small, mcq]) findings.push(await againstNumpy(cell));

  const { estimationDataPath, applicationDataPath } = large.request;
  const grown = gmm({
    ...large.request,
    estimationDataPath: await tenfold(estimationDataPath),
    applicationDataPath: await tenfold(applicationDataPath),
  });
  findings.push([
    "ten times the rows of AG News",
    `${times(grown.seconds / gmm(large.request).seconds)} the time, in ${grown.megabytes} MB`,
  ]);

  const result = join(scratch(), "r.json");
  gmm(mcq.request, result);
  findings.push([
    `\`abstain\` on ${mcq.name}`,
    `${medianSeconds(() => credence("abstain", "--gmm-result-path", result, ...dataFlags(mcq.request))).toFixed(2)} s`,
  ]);
  return [...findings, await throughServer(large), await throughServer(small)];
}
