import { join } from "node:path";
import { expect } from "vitest";
import { sampleFolder } from "../../src-main/common/paths.ts";
import { credenceJson } from "../support/cli.ts";
import { referenceDataset } from "../support/datasets.ts";
import { mockHub } from "../support/mock-hub.ts";
import { modelFile } from "../support/model.ts";
import { newWorkspace, scratch } from "../support/scratch.ts";
import { entry, journey } from "../support/workbench.ts";

async function startBuild(page, source, out) {
  await page.getByRole("button", { name: "New build", exact: true }).click();
  await page.getByLabel("Source 1", { exact: true }).fill(source);
  await page.getByLabel("Teacher").fill(modelFile());
  await page.getByLabel("Teacher").press("Tab");
  await page.getByText("On this machine: nothing to download").waitFor();
  for (const [split, rows] of Object.entries({ Train: 0, Validation: 50, Test: 40 }))
    await page.getByLabel(`${split} rows`, { exact: true }).fill(String(rows));
  await page.getByLabel("Output folder").fill(out);
  await page.getByRole("button", { name: "Start the build" }).click();
}

journey(
  "a build is started, watched, cancelled and resumed in the window, and shows what the command line finds",
  async (open) => {
    const out = join(scratch(), "dataset");
    const { page, problems } = await open(newWorkspace(), { HF_ENDPOINT: (await mockHub({})).url });
    await page.getByText("Which answers can you trust").waitFor();

    await startBuild(page, join(scratch(), "missing.csv"), out);
    await page.getByText("missing.csv does not exist").waitFor();
    await page.getByRole("button", { name: "Dismiss" }).click();

    await startBuild(page, join(sampleFolder, "massive_en"), out);
    await page.getByText(/Scoring: \d+ of 90 rows, .* rows\/s, .* left/).waitFor();
    await page.getByRole("region", { name: /^Job/ }).getByRole("button", { name: "Cancel" }).click();
    await page.getByRole("button", { name: "Resume" }).click();
    await page.getByText(/^Run 1 .*· 90 rows$/).waitFor();
    await page.getByRole("region", { name: /^Job/ }).waitFor({ state: "detached" });

    const { groups } = await credenceJson(["calibrate", out]);
    for (const { eceRaw, temperature } of groups)
      await page
        .getByRole("row")
        .filter({ hasText: eceRaw.toFixed(3) })
        .filter({ hasText: temperature.toFixed(2) })
        .waitFor();
    expect(
      await page
        .getByRole("img", { name: /^Reliability of massive_en/ })
        .locator("svg")
        .count(),
    ).toBe(2);
    expect(problems).toEqual([]);
  },
);

journey("a run that the command line adds appears in the open window, with its names as text", async (open) => {
  const workspace = newWorkspace();
  const { page, problems } = await open(workspace);
  const source = '<img src=x onerror="document.title=1">';
  await credenceJson(["runs", "import", referenceDataset({ source }), "--workspace", workspace]);
  await entry(page, "Runs", /imported/).click();
  await page.getByRole("cell", { name: source }).first().waitFor();
  await page.getByText("Log loss and Brier").click();
  await page.getByText("Brier score", { exact: true }).waitFor();
  await page
    .getByRole("img", { name: /^Reliability/ })
    .first()
    .locator("path[transform]")
    .last()
    .hover();
  await page.getByText(/^calibrated, \d+ rows/).waitFor();
  expect(await page.locator("main img").count()).toBe(0);
  expect(problems).toEqual([]);
});
