import { spawn, spawnSync } from "node:child_process";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { freePort } from "../../scripts/llama-server.ts";
import { listen } from "./mock-hub.ts";

/** Skipped on a machine with no jevcompat, but never in CI. */
export const jevcompatTest = test.skipIf(spawnSync("jevcompat", ["--version"]).error && !process.env.CI);

export async function jevcompatMock(...flags) {
  const port = await freePort();
  const child = spawn("jevcompat", ["mock", "--host", "127.0.0.1", "--port", port, ...flags], { stdio: "ignore" });
  onTestFinished(() => void child.kill());
  const url = `http://127.0.0.1:${port}`;
  await vi.waitFor(async () => expect((await fetch(`${url}/v1/models`)).status).toBeLessThan(500), 20_000);
  return url;
}

/** A decision model that gives `top` to the option named in the text. `intercept` may answer itself, by returning true. */
export async function mockDecisionModel(intercept = () => false) {
  const server = { top: 0.9, texts: [], mostAtOnce: 0 };
  let open = 0;
  server.url = await listen(async (request, response) => {
    if (request.method === "GET") return response.end(JSON.stringify({ models: [] }));
    server.mostAtOnce = Math.max(server.mostAtOnce, ++open);
    response.on("close", () => open--);
    const { state, questions } = await json(request);
    server.texts.push(state);
    const options = Object.keys(questions.answer.criteria);
    if (await intercept(state, response, request, options)) return;
    const picked = options.find((option) => state.includes(option)) ?? options[0];
    const probabilities = Object.fromEntries(
      options.map((option) => [option, option === picked ? server.top : (1 - server.top) / (options.length - 1)]),
    );
    setTimeout(() => response.end(JSON.stringify({ model: "mock", answers: { answer: { probabilities } } })), 5);
  });
  return server;
}
