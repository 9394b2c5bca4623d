import { chromium, type Page } from "playwright-core";
import { serveWorkbench } from "../src-main/hosts/server/loopback.ts";

/** Serves a workspace, and opens it in the Chromium that CHROMIUM_PATH names. */
export async function withPage<T>(workspace: string, work: (page: Page) => Promise<T>): Promise<T> {
  const stop = new AbortController();
  const { url, closed } = await serveWorkbench(workspace, 0, stop.signal);
  const args = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"];
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM_PATH, args });
  try {
    const page = await browser.newPage({ viewport: { width: 1320, height: 900 } });
    await page.goto(url);
    return await work(page);
  } finally {
    await browser.close();
    stop.abort();
    await closed;
  }
}
