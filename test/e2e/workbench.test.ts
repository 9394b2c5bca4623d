import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { sampleFolder } from "../../src-main/common/paths.ts";
import { BIN } from "../support/cli.ts";
import { listen } from "../support/mock-hub.ts";
import { modelFile } from "../support/model.ts";
import { newWorkspace, readJsonl, scratch } from "../support/scratch.ts";
import { readCsv } from "../support/tickets.ts";
import { accessibilityFaults, browserTest, command, entry, journey } from "../support/workbench.ts";

const MARKUP = "<img src=x onerror=alert(1)>";

const button = (scope, name) => scope.getByRole("button", { name, exact: typeof name === "string" });
const submit = (page, name) =>
  button(page.getByRole("dialog"), name)
    .click()
    .then(() => page.getByRole("dialog").waitFor({ state: "detached" }));

/** The demo, opened from a first start in a data folder of its own, beside a hub that counts its requests. */
async function openDemo(open) {
  const asked = [];
  const env = {
    CREDENCE_HOME: scratch(),
    HF_ENDPOINT: await listen((request, response) => asked.push(request.url) && response.writeHead(404).end()),
  };
  const opened = await open(newWorkspace(), env);
  await button(opened.page, "Open the demo workspace").click();
  await entry(opened.page, "Studies", /bank/).waitFor();
  return { ...opened, asked, env };
}

journey(
  "every view of the demo is filled with no download, and has no serious accessibility fault, light or dark",
  async (open) => {
    const { page, problems, asked } = await openDemo(open);
    const faults = [];
    const look = async (text) => {
      await page.getByText(text).first().waitFor();
      faults.push(...(await accessibilityFaults(page)).map((fault) => `${text}: ${fault}`));
    };
    for (const theme of ["light", "dark"]) {
      await command(page, `theme ${theme}`);
      await command(page, "home");
      await look("Which answers can you trust?");
      for (const [list, name, text] of [
        ["Datasets", /^massive/, /450 rows in \d+ classes/],
        ["Questions", /Bills/, "A text to try"],
        ["Labellings", /tickets/, /At least 95% of these/],
        ["Studies", /bank/, /It is worth/],
        ["Runs", /^massive/, /Calibration takes its mean ECE/],
        ["Runs", /^bills/, /changes the answer in/],
      ]) {
        await entry(page, list, name).click();
        await look(text);
      }
      for (const [name, text] of Object.entries({
        "Mixture fits": /λ is/,
        Methods: /With no labels/,
        Abstention: /AUROC of/,
      })) {
        await page.getByRole("tab", { name }).click();
        await look(text);
      }
      await button(page, "Show the declined rows").click();
      await look(/\d in all/);
      await page.keyboard.press("Escape");
      await command(page, "compare runs");
      for (const name of [/bank, Smol/, /bank, classifier/]) await page.getByRole("checkbox", { name }).click();
      await look(/On 112 shared rows, run \d is less accurate/);
      for (const [name, text] of Object.entries({ Models: "suits this machine", Jobs: "No job has run here" })) {
        await entry(page, "Tools", name).click();
        await look(text);
      }
    }
    for (const words of [
      "import a file",
      "label a file",
      "new study",
      "new build",
      "score under",
      "import scores",
      "open a workspace",
    ]) {
      await command(page, words);
      await page
        .getByRole("dialog")
        .locator("summary")
        .evaluateAll((parts) => parts.forEach((part) => part.click()));
      await look("Cancel");
      await submit(page, "Cancel");
    }
    await page.keyboard.press("ControlOrMeta+k");
    await look("Theme: dark");
    expect({ faults, problems, asked }).toEqual({ faults: [], problems: [], asked: [] });
  },
);

journey(
  "a view's state survives back, forward and a restart, and its table, chart and command can be taken away",
  async (open) => {
    const { page, problems, saved, env } = await openDemo(open);
    await entry(page, "Runs", /^bills/).click();
    await page.getByRole("tab", { name: "Methods" }).click();
    await entry(page, "Studies", /bank/).click();
    await page.keyboard.press("ControlOrMeta+[");
    const exported = (name, format) =>
      saved(() =>
        button(page, name)
          .click()
          .then(() => page.locator(".n-dropdown-option").getByText(format).click()),
      );
    const [csv, latex] = [
      await exported("Export the table: Ways to answer", "CSV"),
      await exported("Export the table: Ways to answer", "LaTeX"),
    ];
    expect(latex.toString()).toMatch(/^\\begin\{tabular\}\{lrrrr\}.*\d\\% of the evaluations/s);
    expect((await exported("Export the chart: Accuracy by method", "SVG")).toString()).toMatch(/^<svg.*PriDe/s);
    expect((await exported("Export the chart: Accuracy by method", "PNG")).subarray(1, 4).toString()).toBe("PNG");

    const cwd = scratch();
    execSync(
      (await page.getByRole("region", { name: "Command" }).locator("pre").innerText()).replace(
        "credence",
        `"${process.execPath}" "${BIN}"`,
      ),
      { cwd },
    );
    const { Pooled_acc, GMM_acc } = JSON.parse(readFileSync(join(cwd, "gmm.json")));
    expect(csv.toString()).toMatch(
      new RegExp(`\nGMM,.*,${GMM_acc.toFixed(3)} \\(.*\nPooled,.*,${Pooled_acc.toFixed(3)} \\(`, "s"),
    );

    await entry(page, "Runs", /^massive/).click();
    const point = page
      .getByRole("img", { name: /^Reliability.*choice/ })
      .locator("path[transform]")
      .last();
    // Once the tooltip shows, it is the last shape.
    const { x, y, width, height } = await point.scrollIntoViewIfNeeded().then(() => point.boundingBox());
    await page.mouse.move(x + width / 2, y + height / 2);
    const rows = /(\d+) rows/.exec(await page.getByText(/^calibrated, \d+ rows/).textContent())[1];
    await page.mouse.click(x + width / 2, y + height / 2);
    await page.getByRole("dialog").getByText(`${rows} in all`).waitFor();
    await page.keyboard.press("Escape");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await button(page, /^Rows of: Reliability.*choice/).press("Enter");
    for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
    await page
      .getByRole("dialog")
      .getByText(/raw confidence of/)
      .waitFor();
    await page.keyboard.press("Escape");
    await page.getByText("Log loss and Brier").click();
    await expect.poll(() => readFileSync(join(env.CREDENCE_HOME, "preferences.json"), "utf8")).toContain("loss");
    await page.goto(page.url().split("#")[0]);
    await page.getByText("Brier score", { exact: true }).waitFor();
    expect(problems).toEqual([]);
  },
);

journey("a file is imported, tidied, split, scored, calibrated and exported, with no command line", async (open) => {
  const rows = readJsonl(join(sampleFolder, "clinc150", "train.jsonl")).slice(0, 90);
  const lines = rows.map(
    ({ text }, row) =>
      `${row};${text.replace(/[;"]/g, "")};web form here ${row};${["cats", "dogs", "Kittens"][row % 3]}`,
  );
  const folder = scratch({
    "pets.csv": ["id;first;second;kind", `90;${MARKUP};x;cats`, `91;${MARKUP};y;dogs`, ...lines].join("\n"),
  });
  const { page, problems } = await open(newWorkspace(), { CREDENCE_HOME: scratch() });

  await entry(page, "Tools", "Models").click();
  await button(page, "Add from disk").click();
  await page.getByLabel("Model on disk").fill(modelFile());
  await submit(page, "Add");
  await page.getByRole("row", { name: /smol-Q4_0.gguf.*Teacher Q4_0 \d+ MB ✓ Fits/ }).waitFor();

  await page.keyboard.press("ControlOrMeta+i");
  await page.getByLabel("File to import").fill(join(folder, "pets.csv"));
  await page.getByText(/the text could be in any of/).waitFor();
  await page.getByRole("checkbox", { name: "first" }).click();
  await expect.poll(() => page.getByLabel("Label column").inputValue()).toBe("kind");
  expect(await accessibilityFaults(page)).toEqual([]);
  await submit(page, "Import");
  await page.getByText("92 rows in 3 classes of 30 to 31. 2 share their text with another.").waitFor();

  await button(page, /^Duplicates/).click();
  await page.getByText("2 in all", { exact: true }).waitFor();
  expect(await page.getByRole("cell", { name: MARKUP }).count()).toBe(2);
  await button(page, "Clear the filter").click();
  await button(page.getByRole("region", { name: "Labels" }), /^Kittens/).click();
  await button(page, "Rename or merge").click();
  await page.getByLabel("New label").fill("cats");
  await submit(page, "Merge");
  await page.getByText("61 in all").waitFor();
  await button(page, /^Undo renaming/).click();
  await page.getByText("92 rows in 3 classes").waitFor();
  await button(page, "Make splits").click();
  for (const [split, share] of Object.entries({ Train: "0", Validation: "60", Test: "40" }))
    await page.getByLabel(split, { exact: true }).fill(share);
  await submit(page, "Make the splits");
  await button(page, /^validation 5[56]/).waitFor();
  await button(page, "Licence and credit").click();
  await page.getByLabel("Licence", { exact: true }).fill("CC0-1.0");
  await submit(page, "Save");
  await button(page, "Export").click();
  await page.getByLabel("File", { exact: true }).fill(join(folder, "tidy.csv"));
  await submit(page, "Save");
  expect(readCsv(join(folder, "tidy.csv"))[0]).toEqual({
    split: expect.stringMatching(/validation|test/),
    id: "90",
    first: MARKUP,
    second: "x",
    kind: "cats",
  });

  await button(page, "Build").click();
  await page.getByLabel("Teacher").fill(`${modelFile()} (Q4_0)`);
  for (const [split, count] of Object.entries({ Train: "0", Validation: "50", Test: "30" }))
    await page.getByLabel(`${split} rows`, { exact: true }).fill(count);
  await page.getByLabel("Output folder").fill(join(folder, "built"));
  await submit(page, "Start the build");
  await page.getByText(/Calibration takes its mean ECE/).waitFor();
  await button(page, "Export").click();
  await page.getByLabel("Where").fill(join(folder, "again"));
  await submit(page, "Save");
  expect(readFileSync(join(folder, "again", "README.md"), "utf8")).toContain("CC0-1.0");

  await button(page, "New question").click();
  for (const [label, value] of Object.entries({
    Name: "Pets",
    "Option 1": "cats",
    "Description 1": "they purr",
    "Option 2": "dogs",
    "A text to try": MARKUP,
    Teacher: modelFile(),
  }))
    await page.getByLabel(label, { exact: true }).fill(value);
  await button(page, "Try it").click();
  await page.getByText(`Text: ${MARKUP}\n\nA. cats: they purr\nB. dogs`).waitFor();
  await page.getByRole("columnheader", { name: "dogs first" }).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, "Add an option").click();
  await page.keyboard.type("kittens");
  await button(page, "Save").click();
  await entry(page, "Questions", /Pets 3 options/).waitFor();
  await button(page, "Score a table with it").click();
  await page.getByLabel("A dataset as texts to score").selectOption({ label: "pets" });
  await page.getByRole("dialog").getByLabel("Teacher").fill(modelFile());
  await page.getByRole("checkbox", { name: /labels for “pets\/kind” are the right answers/ }).click();
  await page.getByLabel("Orders", { exact: true }).selectOption({ label: "One" });
  await submit(page, "Start scoring");
  await page.getByText("92 in all").waitFor();

  await entry(page, "Datasets", /pets/).click();
  await button(page, "Delete").click();
  await page.getByText(/Its rows stay in the workspace for run 1 \(pets\), run 2 \(pets\)/).waitFor();
  await submit(page, "Delete for good");
  await entry(page, "Datasets", /pets/).waitFor({ state: "detached" });
  await entry(page, "Tools", "Models").click();
  await button(page, "Remove").click();
  await submit(page, "Remove it");
  await page.getByText("No model is here yet").waitFor();
  expect([existsSync(modelFile()), await page.locator("main img").count(), problems]).toEqual([true, 0, []]);
});

browserTest("a file that is dropped on the page is previewed and imported", async (open) => {
  const { page, problems } = await open(newWorkspace());
  await page.getByText("Which answers can you trust?").waitFor();
  const folder = scratch({
    "mine/train.csv": "text,label\nhello there,a\nbye now,b\n",
    "mine/test.csv": "text,label\nHello  there,a\n",
  });
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", {
      type,
      x: 700,
      y: 400,
      data: { items: [], files: [join(folder, "mine")], dragOperationsMask: 1 },
    });
  await page.getByText("train.csv is the train split; test.csv is the test split.").waitFor();
  await submit(page, "Import");
  await page.getByText("2 share their text with another, and 2 leak between splits").waitFor();
  expect(problems).toEqual([]);
});
