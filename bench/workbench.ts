import { join } from "node:path";
import type { Page } from "playwright-core";
import { withPage } from "../scripts/open-page.ts";
import { quantiles } from "../src-main/numerics/sorted.ts";
import { shortTexts } from "./inputs.ts";
import { credence, scratch, type Finding } from "./measure.ts";

const ROWS = 1_000_000;
const SEARCHES = ["card", "e", "what is my", "no such words", "flight", "the"];

/** From the act to the frame after which the table shows something else, measured in the page. */
async function timed(page: Page, act: () => Promise<unknown>): Promise<number> {
  await page.evaluate(() => {
    const shown = () => document.querySelector('[aria-label="Rows"] .n-data-table tbody')?.textContent;
    const before = shown();
    const done = new Promise<number>((resolve) => {
      const start = (event: Event) => {
        const watch = () =>
          shown() !== before ? resolve(performance.now() - event.timeStamp) : requestAnimationFrame(watch);
        watch();
      };
      for (const kind of ["click", "input"]) addEventListener(kind, start, { once: true, capture: true });
    });
    Object.assign(window, { done });
  });
  await act();
  return page.evaluate(() => (window as unknown as { done: Promise<number> }).done);
}

async function filterTimes(page: Page): Promise<string> {
  const times = [];
  for (const words of [...SEARCHES, ""])
    times.push(await timed(page, () => page.getByLabel("Search the texts").fill(words)));
  for (const facet of ["Labels", "Characters"]) {
    const bar = page.getByRole("region", { name: facet }).locator("[aria-pressed]").nth(2);
    times.push(await timed(page, () => bar.click()), await timed(page, () => bar.click()));
  }
  const [median, worst] = quantiles(times, [0.5, 1]);
  return `${median.toFixed(0)} ms, and ${worst.toFixed(0)} ms at worst`;
}

export async function workbench(): Promise<Finding[]> {
  const folder = (process.env.CREDENCE_HOME = scratch());
  const [file, other, workspace] = [
    await shortTexts(ROWS, ROWS),
    await shortTexts(ROWS, 0, "more.csv"),
    join(folder, "w.sqlite"),
  ];
  credence("datasets", "import", file, "--workspace", workspace);
  const findings: Finding[] = [];
  await withPage(workspace, async (page) => {
    const started = performance.now();
    const opened = await timed(page, () => page.getByRole("link", { name: /^rows/ }).click());
    await page.getByRole("region", { name: "Labels" }).waitFor();
    findings.push([
      "a million rows: their first page, and then their index",
      `${opened.toFixed(0)} ms, ${((performance.now() - started) / 1000).toFixed(1)} s`,
    ]);
    findings.push(["a search or a bar, median", await filterTimes(page)]);
    const sorts = await Array.fromAsync(["Length", "Label", "Text", "Text"], (by) =>
      timed(page, () => page.getByLabel(`Sort by ${by}`).click()),
    );
    findings.push([
      "sorting by length, label, text, and text again",
      sorts.map((time) => `${time.toFixed(0)} ms`).join(", "),
    ]);
    await timed(page, () => page.getByLabel("Sort by Row").click());

    await page.getByRole("button", { name: "Import a file" }).click();
    await page.getByLabel("File to import").fill(other);
    await page.getByRole("button", { name: "Import", exact: true }).click();
    await page.getByText(/Reading more: \d/).waitFor();
    findings.push(["a search or a bar while another million are imported", await filterTimes(page)]);
  });
  delete process.env.CREDENCE_HOME;
  return findings;
}
