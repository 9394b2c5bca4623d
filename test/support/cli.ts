import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { packageRoot } from "../../src-main/common/paths.ts";

export const BIN = join(packageRoot, "out", "main", "credence.js");

/** Starts the built command. `ended` gives its exit code and output. */
export function start(args, env = {}) {
  const child = spawn(process.execPath, [BIN, ...args.map(String)], { env: { ...process.env, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  return { child, ended: once(child, "close").then(([code]) => ({ code, ...output })) };
}

export const credence = (args, env) => start(args, env).ended;

export async function credenceJson(args, env) {
  const { code, stdout, stderr } = await credence([...args, "--json"], env);
  if (code !== 0) throw new Error(`Exit ${code}: ${stderr}`);
  return JSON.parse(stdout);
}

/** Starts a command that prints its address, and runs until it is stopped. */
export async function listening(args, env) {
  const { child, ended } = start([...args, "--json"], env);
  const failed = ended.then(({ stderr }) => [JSON.stringify({ failure: stderr })]);
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
  const { failure, ...printed } = JSON.parse(line);
  if (failure !== undefined) throw new Error(failure);
  return { ...printed, child, stop: () => (child.kill("SIGINT"), ended) };
}

export const serve = (workspace, env) => listening(["open", "--browser", "--workspace", workspace], env);
