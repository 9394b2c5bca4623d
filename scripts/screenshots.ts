// Redraws the docs' pictures from the workspace that the commands in docs/results.md fill.
import { join } from "node:path";
import { chromium } from "playwright-core";
import { packageRoot } from "../src-main/common/paths.ts";
import { serveWorkbench } from "../src-main/hosts/server/loopback.ts";

const stop = new AbortController();
const { url } = await serveWorkbench(process.argv[2], 0, stop.signal);
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM_PATH,
  args: ["--disable-background-networking", "--disable-component-update"],
});
const page = await browser.newPage({ viewport: { width: 1320, height: 1580 } });

async function save(name: string, chart: RegExp): Promise<void> {
  await page.getByRole("img", { name: chart }).first().locator("svg").waitFor();
  await page.waitForTimeout(1000);
  await page.screenshot({ path: join(packageRoot, "docs", `${name}.png`) });
}

await page.goto(url);
await page.getByRole("button", { name: /^clinc150, goemotions/ }).click();
await save("calibration", /^Reliability/);

await page.emulateMedia({ colorScheme: "dark" });
await page.setViewportSize({ width: 1320, height: 1240 });
await page
  .getByRole("button", { name: /^massive test / })

  .click();
await page.getByRole("tab", { name: "Abstention" }).click();
await save("abstention", /^Risk/);

await browser.close();
stop.abort();
