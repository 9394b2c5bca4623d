#!/usr/bin/env node
// This file must run on Node 20: it loads the rest only on a Node that can take it.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import module from "node:module";
import { constants } from "node:os";
import { join } from "node:path";

const NEEDED_NODE = 24;

function bundledNode(): string | undefined {
  const folders = module.createRequire(import.meta.url).resolve.paths("node") ?? [];
  const name = process.platform === "win32" ? "node.exe" : "node";
  return folders
    .map((folder) => join(folder, "node", "bin", name))
    .find((path) => existsSync(path) && path !== process.execPath);
}

function handOver(node: string): void {
  // The channel closes when this process dies, even by kill -9, which tells the child to stop too.
  const child = spawn(node, process.argv.slice(1), {
    stdio: [0, 1, 2, "ipc"],
    env: { ...process.env, CREDENCE_HANDED_OVER: "1" },
  });
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => child.connected && child.send(signal));
  child.on("exit", (code, signal) => process.exit(code ?? 128 + (signal ? constants.signals[signal] : 0)));
}

if (Number.parseInt(process.versions.node) >= NEEDED_NODE) {
  module.enableCompileCache();
  await import("./main.ts");
} else {
  const node = process.env.CREDENCE_HANDED_OVER ? undefined : bundledNode();
  if (node) handOver(node);
  else {
    console.error(
      `Credence needs Node ${NEEDED_NODE} or newer, and this is ${process.versions.node}. Install it from https://nodejs.org.`,
    );
    process.exitCode = 1;
  }
}
