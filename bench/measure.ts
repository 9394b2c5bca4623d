import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageRoot } from "../src-main/common/paths.ts";

export type Finding = [what: string, figure: string];

export const BIN = join(packageRoot, "out", "main", "credence.js");
export const TEACHER = process.env.BENCH_MODEL ?? "HuggingFaceTB/SmolLM2-1.7B-Instruct";
export const PYTHON = process.env.PYTHON ?? "python3";

/** A file or folder of the public labelled sets, which are too large to ship. */
export function labelled(...parts: string[]): string {
  if (!process.env.CREDENCE_LABELLED) throw new Error("Set CREDENCE_LABELLED to the folder of the labelled sets.");
  return join(process.env.CREDENCE_LABELLED, ...parts);
}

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

const REPORT_PEAK = `data:text/javascript,import{isMainThread as m}from"node:worker_threads";m&&process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))`;

/** A whole command, start-up included. */
export function credence(...args: string[]): { seconds: number; megabytes: number; stdout: string } {
  const { seconds, stdout, stderr } = run(process.execPath, ["--import", REPORT_PEAK, BIN, ...args]);
  return { seconds, stdout, megabytes: Math.round(Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024) };
}

export function medianSeconds(measure: () => { seconds: number }, repeats = 3): number {
  return Array.from({ length: repeats }, () => measure().seconds).sort((first, second) => first - second)[repeats >> 1];
}

export const times = (ratio: number): string => `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`;
