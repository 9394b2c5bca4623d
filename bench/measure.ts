import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";
import type { HandlerName, Input, Output } from "../src-main/api/index.ts";
import { packageRoot } from "../src-main/common/paths.ts";

export type Finding = [what: string, figure: string];

const flags = parseArgs({ options: { only: { type: "string" }, rows: { type: "string", default: "12" } } }).values;

export const ONLY = flags.only?.split(",");
/** For work that the teacher bounds. More rows say more of accuracy. */
export const TEACHER_ROWS = Math.min(200, Number(flags.rows));
export const BIN = join(packageRoot, "out", "main", "credence.js");
export const TEACHER = process.env.BENCH_MODEL ?? "HuggingFaceTB/SmolLM2-1.7B-Instruct";
export const SMALL_TEACHER = "HuggingFaceTB/SmolLM2-135M-Instruct";
export const KEY = "bench";

export const newWorkspace = (): string[] => ["--workspace", join(scratch(), "w.sqlite")];

const root = mkdtempSync(join(tmpdir(), "credence-bench-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

export function scratch(): string {
  return mkdtempSync(join(root, "b"));
}

export function run(command: string, args: string[]): { seconds: number; stdout: string; stderr: string } {
  const started = performance.now();
  const { status, stdout, stderr, error } = spawnSync(command, args, { encoding: "utf8", maxBuffer: 1 << 30 });
  if (status !== 0) throw new Error(`${command} failed: ${error?.message ?? stderr.slice(-2000)}`);
  return { seconds: (performance.now() - started) / 1000, stdout, stderr };
}

/** A script of `peers/`, whole, and the JSON that it prints. */
export function peer(script: string, ...args: string[]): { seconds: number; printed: unknown } {
  const { seconds, stdout } = run(process.env.PYTHON ?? "python3", [
    join(import.meta.dirname, "peers", script),
    ...args,
  ]);
  return { seconds, printed: JSON.parse(stdout || "null") };
}

const REPORT_PEAK = new URL("report-peak.js", import.meta.url).href;
const peakIn = (stderr: string) => Math.round(Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024);

export interface Measured {
  seconds: number;
  megabytes: number;
}

/** A whole command, start-up included. */
export function credence(...args: string[]): Measured & { stdout: string } {
  const { seconds, stdout, stderr } = run(process.execPath, ["--import", REPORT_PEAK, BIN, ...args]);
  return { seconds, stdout, megabytes: peakIn(stderr) };
}

/** The same with `--json`, in a new workspace unless one is named. */
export function command<Name extends HandlerName>(_: Name, ...args: string[]): Measured & { output: Output<Name> } {
  const { stdout, ...measured } = credence(...newWorkspace(), ...args, "--json");
  return { ...measured, output: JSON.parse(stdout) as Output<Name> };
}

/** The same for a command that needs this process to answer it. `ended` gives its peak memory. */
export function start(...args: string[]): {
  line: Promise<string>;
  ended: Promise<number>;
  stop: () => Promise<number>;
} {
  const child = spawn(process.execPath, ["--import", REPORT_PEAK, BIN, ...args, "--json"], {
    env: { ...process.env, CREDENCE_API_KEY: KEY },
  });
  const ended = Promise.all([text(child.stderr), once(child, "exit")]).then(([stderr, [code]]) => {
    if (code !== 0) throw new Error(stderr.slice(-2000));
    return peakIn(stderr);
  });
  const line = Promise.race([once(createInterface(child.stdout), "line").then(String), ended.then(String)]);
  return { line, ended, stop: () => (child.kill("SIGINT"), ended) };
}

export async function listening(...args: string[]): Promise<{ url: string; stop: () => Promise<number> }> {
  const { line, stop } = start(...args);
  return { url: (JSON.parse(await line) as { url: string }).url, stop };
}

/** Calls the workbench's server, as its page does. */
export async function callAt<Name extends HandlerName>(
  url: string,
  name: Name,
  input: Input<Name>,
): Promise<Output<Name>> {
  const headers = { Authorization: `Bearer ${new URL(url).searchParams.get("token")}` };
  const response = await fetch(new URL(`/api/${name}`, url), { method: "POST", headers, body: JSON.stringify(input) });
  const { output, failure } = (await response.json()) as { output: Output<Name>; failure?: Error };
  if (failure) throw new Error(failure.message);
  return output;
}

export async function timed<T>(work: () => Promise<T>): Promise<{ seconds: number; result: T }> {
  const started = performance.now();
  const result = await work();
  return { seconds: (performance.now() - started) / 1000, result };
}

export function medianRun<Run extends { seconds: number }>(measure: () => Run, repeats = 3): Run {
  return Array.from({ length: repeats }, measure).sort((first, second) => first.seconds - second.seconds)[repeats >> 1];
}

export const times = (ratio: number): string => `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`;
export const inSeconds = (seconds: number): string => `${Number(seconds.toPrecision(seconds < 100 ? 3 : 4))} s`;

export function against(ours: number, theirs: number): string {
  return `**${times(theirs / ours)}** (${inSeconds(ours)} against ${inSeconds(theirs)})`;
}
