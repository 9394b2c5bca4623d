import { join } from "node:path";
import { expect } from "vitest";
import { newWorkspace, scratch } from "../support/scratch.ts";
import { credenceJson } from "../support/cli.ts";
import { accuracyOf, having, readCsv, tickets, truthOf, writeCsv } from "../support/tickets.ts";
import { accessibilityFaults, journey } from "../support/workbench.ts";

const MARKUP = " <img src=x onerror=alert(1)>";

journey("a file is labelled, reviewed by keyboard until it is certified, and exported", async (open) => {
  const [folder, workspace] = [scratch(), newWorkspace()];
  const file = writeCsv(
    join(folder, "tickets.csv"),
    tickets.slice(0, 500).map((row) => ({ ...row, text: row.text + MARKUP })),
  );
  const plain = (row) => ({ ...row, text: row.text.replace(MARKUP, "") });
  const { page, problems } = await open(workspace);
  await page.getByRole("button", { name: "Label a file", exact: true }).click();
  await page.getByLabel("Table of texts").fill(file);
  await page.getByLabel("Accuracy to promise").fill("85");
  await page.getByRole("button", { name: "Start labelling" }).click();
  await page.getByText(/Forecast: the chance of a promise is \d+%/).waitFor();
  await page.getByRole("button", { name: "Start reviewing" }).click();

  const shown = page.locator("blockquote");
  const answer = async () => {
    const text = await shown.innerText();
    const isBlind = await page.getByText("Blind check").isVisible();
    expect((await page.getByRole("listbox").innerText()).includes("%")).toBe(!isBlind);
    await page.keyboard.insertText(truthOf(plain({ text })));
    await page.keyboard.press("Enter");
    await page.getByText(text, { exact: true }).and(shown).waitFor({ state: "detached" });
    return { text, isBlind };
  };

  const { text } = await answer();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.keyboard.press("Control+z");
  await page.getByText(text, { exact: true }).waitFor();
  const turns = [];
  const promise = page.getByText(/At least 85% of these \d+ accepted rows/);
  const isOver = async () => (await shown.or(promise).first().waitFor(), promise.isVisible());
  while (!(await isOver())) turns.push(await answer());
  expect(new Set(turns.map(({ isBlind }) => isBlind))).toEqual(new Set([true, false]));
  expect((await credenceJson(["labellings", "show", 1, "--workspace", workspace])).looks).toBe(1);

  await page.getByRole("button", { name: "Export the table", exact: true }).click();
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await page.getByText(/^Wrote /).waitFor();
  const table = readCsv(join(folder, "tickets-labelled.csv")).map(plain);
  const given = having("given", table);
  expect(given.map(({ label }) => label)).toEqual(given.map(truthOf));
  expect(given).toHaveLength(140 + turns.length);
  expect(accuracyOf(having("accept", table))).toBeGreaterThanOrEqual(0.85);
  expect(await page.locator("main img").count()).toBe(0);
  expect(problems).toEqual([]);
});
