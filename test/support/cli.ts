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

export async function serve(workspace, env) {
  const { child, ended } = start(["open", "--browser", "--json", "--workspace", workspace], env);
  const [line] = await once(createInterface(child.stdout), "line");
  return { url: JSON.parse(line).url, stop: () => child.kill("SIGINT") && ended };
}
