import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** CHROMIUM_PATH, or a Chromium on PATH, or an installed Chrome, or Playwright's own. */
export function findChromium() {
  const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  const installed = [
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
  ];
  return [process.env.CHROMIUM_PATH, ...onPath, ...installed, chromium.executablePath()].find(
    (path) => path && existsSync(path),
  );
}

/** Collects whatever goes wrong in a page, including any request that leaves its origin. */
export function watchPage(page, origin) {
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && problems.push(message.text()));
  page.on(
    "request",
    (request) =>
      !request
        .url()
        .replace(/^blob:/, "")
        .startsWith(`${origin}/`) && problems.push(request.url()),
  );
  page.setDefaultTimeout(Number(process.env.PATIENCE ?? 60_000));
  return problems;
}

export async function openPage(url, options = {}) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
  const page = await browser.newPage({ viewport: { width: 1320, height: 900 }, ...options });
  const problems = watchPage(page, new URL(url).origin);
  await page.goto(url);
  return { page, problems, close: () => browser.close() };
}
