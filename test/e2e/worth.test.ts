import { join } from "node:path";
import { expect } from "vitest";
import { sampleFolder } from "../../src-main/common/paths.ts";
import { modelFile } from "../support/model.ts";
import { jsonl, newWorkspace, readJsonl, scratch } from "../support/scratch.ts";
import { entry, journey } from "../support/workbench.ts";

const MARKUP = "<img src=x onerror=alert(1)>";

journey("a study is started, read, followed to its rows and exported", async (open) => {
  const marked = (split) =>
    jsonl(
      readJsonl(join(sampleFolder, "massive_en", `${split}.jsonl`)).map((row) => ({
        ...row,
        text: `${row.text} ${split === "test" ? MARKUP : ""}`,
      })),
    );
  const { page, problems, saved } = await open(newWorkspace());
  await page.getByRole("button", { name: "New study", exact: true }).click();
  await page
    .getByLabel("Training rows")
    .fill(scratch({ "train.jsonl": marked("train"), "test.jsonl": marked("test") }));
  await page.getByLabel("Test rows per class").fill("1");
  await page.getByLabel("Model 1").fill(modelFile());
  await page.getByRole("button", { name: "Start the study" }).click();

  await page.getByText(/smol-Q4_0.gguf is right on \d+% of the test rows/).waitFor({ timeout: 180_000 });
  await page.getByRole("img", { name: "Accuracy against labels per class" }).getByText("smol-Q4_0.gguf").waitFor();
  const pair = page
    .getByRole("region", { name: /^Most confused/ })
    .getByRole("row")
    .nth(1);
  const [label, answer] = await pair.getByRole("cell").allInnerTexts();
  await pair.getByRole("button", { name: "Show" }).click();
  const drawer = page.getByRole("dialog");
  await drawer.getByRole("row", { name: `${MARKUP} ${label} ${answer}` }).waitFor();
  await drawer.getByText("1 in all").waitFor();
  await page.keyboard.press("Escape");

  const report = await saved(() => page.getByRole("button", { name: "Export HTML" }).click());
  expect(report.toString()).toContain("Paired tests of smol-Q4_0.gguf");
  await entry(page, "Runs", /, classifier/).click();
  await page.getByText("Calibration on the test split").waitFor();
  expect(problems).toEqual([]);
});
