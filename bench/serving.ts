import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { figure, grouped } from "../src-shared/wording.ts";
import { mean, range } from "../src-main/numerics/vectors.ts";
import { chooseAt, withClients } from "./clients.ts";
import { publicRows, tableOf } from "./inputs.ts";
import { command, listening, newWorkspace, scratch, start, timed, type Finding } from "./measure.ts";

const CLIENTS = 64;
const ENGINE_ROWS = 30_000;

/** The clients run on the same cores. */
async function policyLoad(): Promise<Finding[]> {
  const all = (await publicRows("massive_en", "serving")).map(({ text, label }) => ({ text, label: label as string }));
  const workspace = newWorkspace();
  const file = await tableOf(all.slice(0, 600));
  const { classes } = command(
    "label",
    "label",
    file,
    "--out",
    join(scratch(), "o.csv"),
    "--save-policy",
    "intents",
    ...workspace,
  ).output;
  return Array.fromAsync([100, 1000, 10_000], async (count): Promise<Finding> => {
    const { url, stop } = await listening("serve", "--policy", "intents", ...workspace);
    const rows = all.slice(600, 600 + count);
    const { seconds, result } = await timed(() =>
      withClients(CLIENTS, rows, ({ text }) => chooseAt(url, text, classes)),
    );
    const accuracy = mean(rows.map(({ label }, row) => Number(classes[result[row]] === label)));
    return [
      `a policy of ${classes.length} classes, ${grouped(count)} requests from ${CLIENTS} clients`,
      `${grouped(count / seconds)} a second, ${await stop()} MB; accuracy ${figure(accuracy, 2)}`,
    ];
  });
}

/** A chat server that answers at once, so that only the client's own work is left. */
async function clientOverhead(): Promise<Finding> {
  const top_logprobs = range(32).map((rank) => ({ token: String.fromCharCode(65 + rank), logprob: -1 - rank / 2 }));
  const replies = new Map([
    ["/v1/models", JSON.stringify({ data: [{ id: "instant" }] })],
    [
      "/v1/chat/completions",
      JSON.stringify({
        model: "instant",
        choices: [{ logprobs: { content: [{ ...top_logprobs[0], top_logprobs }] } }],
      }),
    ],
  ]);
  const server = createServer((request, response) => {
    const reply = replies.get(request.url ?? "");
    void text(request).then(() => response.writeHead(reply ? 200 : 404).end(reply));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const table = await tableOf(
    range(ENGINE_ROWS).map((row) => ({ text: `what is the state of order ${row}`, label: `label ${row % 4}` })),
  );
  const model = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const flags = [
    "--model",
    model,
    "--concurrency",
    String(CLIENTS),
    "--orders",
    "1",
    "--out",
    `${scratch()}/`,
    ...newWorkspace(),
  ];
  const { seconds, result } = await timed(() => start("score", table, ...flags).ended).finally(() => server.close());
  return [
    `\`score\` on ${grouped(ENGINE_ROWS)} rows, on an engine that takes no time`,
    `${figure((1000 * seconds) / ENGINE_ROWS, 2)} ms a row, ${result} MB`,
  ];
}

export async function serving(): Promise<Finding[]> {
  return [...(await policyLoad()), await clientOverhead()];
}
