import { spawn } from "node:child_process";
import { once } from "node:events";
import { packageRoot } from "../../common/paths.ts";

export function hasDisplay(): boolean {
  return process.platform !== "linux" || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Runs the desktop window until it is closed. Where it cannot be run, the answer says why. */
export async function runDesktop(workspace: string, signal: AbortSignal): Promise<string | undefined> {
  if (!hasDisplay()) return "there is no display";
  // In plain Node, the package fetches Electron on first use and exports its path.
  const binary = await import("electron").then(
    (module) => module.default as unknown as string,
    () => undefined,
  );
  if (!binary) return "Electron's binary is missing and could not be downloaded";
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined, CREDENCE_WORKSPACE: workspace };
  const electron = spawn(binary, [packageRoot], { env, signal, stdio: ["ignore", process.stderr, process.stderr] });
  const [code] = (await once(electron, "exit").catch(() => [1])) as [number | null];
  return code === 0 || signal.aborted ? undefined : "Electron did not start, or stopped with an error";
}
