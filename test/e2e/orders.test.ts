import { expect } from "vitest";
import { orderFiles, reference } from "../support/order-files.ts";
import { newWorkspace } from "../support/scratch.ts";
import { command, entry, journey } from "../support/workbench.ts";

const MARKUP = "<img src=x onerror=alert(1)>";

async function openImported(open) {
  const workspace = newWorkspace();
  const { folder } = orderFiles("mcq", (rows) => rows.map((row) => ({ ...row, question: `${MARKUP} ${row.id}` })));
  const opened = await open(workspace);
  await command(opened.page, "import scores");
  await opened.page.getByLabel("Folder of scores").fill(folder);
  await opened.page.keyboard.press("Enter");
  await opened.page.getByRole("tab", { name: "Methods" }).waitFor();
  await entry(opened.page, "Runs", / test/).click();
  await opened.page.getByText("Fitted on 157 rows, reported on 80").waitFor();
  return opened;
}

/** Reads how many rows the open drawer has, and closes it. */
async function rowsShown(page) {
  const drawer = page.getByRole("dialog");
  await drawer.getByText(MARKUP).first().waitFor();
  const total = Number.parseInt(await drawer.getByText(/ in all/).innerText());
  expect(await drawer.locator("img").count()).toBe(0);
  await page.keyboard.press("Escape");
  await drawer.waitFor({ state: "detached" });
  return total;
}

journey("the views of imported scores show numpy's figures, and lead to their rows", async (open) => {
  const { page, problems } = await openImported(open);
  const { plain } = reference.mcq;
  const mark = (chart, selector) => page.getByRole("img", { name: chart }).locator(selector);

  await mark("Accuracy by order", "path[transform]").first().click();
  expect(await rowsShown(page)).toBe(Math.round(80 * (1 - plain.raw_accs[0])));

  await page.getByRole("tab", { name: "Methods" }).click();
  await page
    .getByRole("row", { name: new RegExp(`^GMM.* ${plain.GMM_acc.toFixed(3)}`) })
    .getByRole("button", { name: "Wrong rows" })
    .click();
  expect(await rowsShown(page)).toBe(Math.round(80 * (1 - plain.GMM_acc)));

  await page.getByRole("tab", { name: "Mixture fits" }).click();
  await page.getByText(/λ is 0\.\d+/).waitFor();
  await mark("z-scores under two orders", "path[transform]").last().click();
  expect(await rowsShown(page)).toBe(1);
  expect(problems).toEqual([]);
});

journey("dragging the abstention threshold changes the rows that are declined", async (open) => {
  const { page, problems } = await openImported(open);
  await page.getByRole("tab", { name: "Abstention" }).click();
  await page.getByText("Censor extremes").click();
  await page.getByText(`AUROC of ${reference.mcq.abstention[0].Pooled.auroc.toFixed(3)}`).waitFor();
  const { x, y, width } = await page.getByRole("img", { name: "Risk against coverage" }).boundingBox();
  await page.mouse.move(x + 0.9 * width, y + 100);
  await page.mouse.down();
  await page.mouse.move(x + 46 + 0.25 * (width - 66), y + 100, { steps: 4 });
  await page.mouse.up();
  const kept = Number.parseInt(
    await page
      .getByRole("status")
      .getByText(/^2\d%$/)
      .innerText(),
  );
  await page.getByRole("button", { name: "Show the declined rows" }).click();
  expect(await rowsShown(page)).toBe(80 - Math.round(0.8 * kept));
  expect(problems).toEqual([]);
});
