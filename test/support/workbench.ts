import { onTestFinished, test } from "vitest";
import { findChromium, openPage } from "./browser.ts";
import { serve } from "./cli.ts";

/** Skipped on a machine with no browser, but never in CI. */
export const browserTest = test.skipIf(!findChromium() && !process.env.CI);

export async function openWorkbench(workspace, env) {
  const server = await serve(workspace, env);
  onTestFinished(server.stop);
  const opened = await openPage(server.url);
  onTestFinished(opened.close);
  return opened;
}
