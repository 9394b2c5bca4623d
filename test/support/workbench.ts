import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { _electron } from "playwright-core";
import { expect, onTestFinished, test, vi } from "vitest";
import { packageRoot } from "../../src-main/common/paths.ts";
import { hasDisplay } from "../../src-main/hosts/electron/launch.ts";
import { findChromium, openPage, watchPage } from "./browser.ts";
import { serve } from "./cli.ts";
import { scratch } from "./scratch.ts";

const require = createRequire(import.meta.url);
/** Importing the package would try to download the binary. */
const hasElectron = hasDisplay() && existsSync(join(packageRoot, "node_modules", "electron", "path.txt"));

async function inChromium(workspace, env) {
  const server = await serve(workspace, env);
  onTestFinished(server.stop);
  const { page, problems, close } = await openPage(server.url);
  onTestFinished(close);
  const saved = async (act) =>
    readFileSync(await (await Promise.all([page.waitForEvent("download"), act()]))[0].path());
  return { page, problems, saved };
}

async function inElectron(workspace, env) {
  const app = await _electron.launch({
    executablePath: require("electron"),
    args: [packageRoot],
    env: { ...process.env, ...env, CREDENCE_WORKSPACE: workspace },
  });
  onTestFinished(() => app.close());
  const page = await app.firstWindow();
  const saved = async (act) => {
    const folder = scratch();
    await app.evaluate(
      ({ session }, path) => session.defaultSession.once("will-download", (_, item) => item.setSavePath(path)),
      join(folder, "saved"),
    );
    await act();
    await vi.waitFor(() => expect(readdirSync(folder)).toEqual(["saved"]), 10_000);
    return readFileSync(join(folder, "saved"));
  };
  return { page, problems: watchPage(page, "credence://workbench"), saved };
}

/** Skipped on a machine with no browser, but never in CI. */
export const browserTest = (name, steps) =>
  test.skipIf(!findChromium() && !process.env.CI)(name, () => steps(inChromium));

/** Runs in Chromium and, where its binary is present, in Electron. `steps` gets a function that opens a workspace. */
export function journey(name, steps) {
  browserTest(name, steps);
  if (hasElectron) test(`${name}, in Electron`, () => steps(inElectron));
}

export const entry = (page, list, name) => page.getByRole("navigation", { name: list }).getByRole("link", { name });

/** Picks a command from the palette, by keyboard. */
export async function command(page, words) {
  await page.getByRole("button", { name: "Search commands" }).press("Enter");
  await page.getByRole("combobox", { name: "Command" }).fill(words);
  await page.keyboard.press("Enter");
}

/** axe's serious and critical findings on the page as it stands. */
export async function accessibilityFaults(page) {
  await page.locator(".n-skeleton, .n-data-table--loading").first().waitFor({ state: "detached" });
  await page.waitForFunction(() =>
    document
      .getAnimations()
      .every(({ effect, playState }) => playState !== "running" || effect.getTiming().iterations === Infinity),
  );
  if (!(await page.evaluate(() => "axe" in window)))
    await page.evaluate(readFileSync(require.resolve("axe-core/axe.min.js"), "utf8"));
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) =>
      nodes
        .slice(0, 2)
        .map(
          ({ html, failureSummary }) =>
            `${id}: ${html.replace(/ style="[^"]*"/g, "").slice(0, 160)} ${failureSummary.slice(0, 200)}`,
        ),
    );
}
