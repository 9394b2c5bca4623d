import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { delimiter, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";

/** LLAMA_SERVER, or the one on PATH. */
export function findLlamaServer(): string | undefined {
  const name = process.platform === "win32" ? "llama-server.exe" : "llama-server";
  return (
    process.env.LLAMA_SERVER ??
    process.env.PATH?.split(delimiter)
      .map((folder) => join(folder, name))
      .find(existsSync)
  );
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** On loopback, once it has loaded the model. */
export async function startLlamaServer(model: string, ...flags: string[]): Promise<{ url: string; kill: () => void }> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const child = spawn(
    findLlamaServer() as string,
    ["--model", model, "--host", "127.0.0.1", "--port", String(port), ...flags],
    { stdio: "ignore" },
  );
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode !== null) throw new Error("llama-server did not start.");
    await delay(100);
  }
  return { url, kill: () => void child.kill("SIGKILL") };
}
