import { join } from "node:path";
import { expect } from "vitest";
import { range } from "../../src-main/numerics/vectors.ts";
import { withWorkspace } from "../../src-main/store/workspace.ts";
import { mockDecisionModel } from "../support/decision-server.ts";
import { desk } from "../support/desk.ts";
import { scratch } from "../support/scratch.ts";
import { checked, CLASSES, having, readCsv, tickets, truthOf } from "../support/tickets.ts";
import { accessibilityFaults, browserTest, command, entry } from "../support/workbench.ts";

const some = tickets.slice(0, 500);
const button = (scope, name) => scope.getByRole("button", { name, exact: typeof name === "string" });
const dialog = (page, name) => page.getByRole("dialog", { name });
const submit = async (page, title, name) => {
  await button(dialog(page, title), name).click();
  await dialog(page, title).waitFor({ state: "detached" });
};
const shownText = (page) => page.locator("blockquote").innerText();
const moveOn = (page, text) =>
  page.locator("blockquote").getByText(text, { exact: true }).waitFor({ state: "detached" });

async function openLabelling(open, workspace, mode) {
  const opened = await open(workspace);
  await entry(opened.page, "Labellings", /in\.csv/).click();
  if (mode) await review(opened.page, mode);
  return opened;
}

async function review(page, mode) {
  await button(page, "Start reviewing").click();
  const asked = page.waitForResponse((response) => response.request().postData()?.includes(`"${mode.toLowerCase()}"`));
  await page.getByText(mode, { exact: true }).click();
  await asked;
  await page.getByText({ Check: "Blind check", Train: "Training" }[mode], { exact: true }).waitFor();
}

async function answer(page, label) {
  const text = await shownText(page);
  await page.keyboard.insertText(label ?? truthOf({ text }));
  await page.keyboard.press("Enter");
  await moveOn(page, text);
  return text;
}

browserTest(
  "after 60 answers and a reload the counts are current, and any label can be changed or reopened",
  async (open) => {
    const { workspace, label, json } = desk();
    const { check } = await label(some, "--options", CLASSES.join(), "--check", 150);
    const { page, problems } = await openLabelling(open, workspace, "Check");
    const texts = await Array.fromAsync(range(60), () => answer(page));
    await page.reload();
    await button(page, "200 given").waitFor();
    await button(page, `${check - 60} to check`).waitFor();

    await button(page, "200 given").click();
    await page.getByLabel("Search the texts").fill(texts[0]);
    await page.getByText("1 in all", { exact: true }).waitFor();
    await button(dialog(page, "Rows marked given"), truthOf({ text: texts[0] })).click();
    await page.getByLabel("Label of the row").selectOption("A new class…");
    await page.getByLabel("Name of the new class").fill("loans");
    expect(await accessibilityFaults(page)).toEqual([]);
    await submit(page, /^Label of row/, "Save");
    await button(dialog(page, "Rows marked given"), "loans").waitFor();
    await page.keyboard.press("Escape");

    await review(page, "Check");
    const none = await answer(page, "none of these");
    const unsure = await shownText(page);
    await page.keyboard.press("?");
    await moveOn(page, unsure);
    const added = await shownText(page);
    await page.keyboard.insertText("mortgages");
    await page.getByRole("option", { name: "New class: mortgages" }).click();
    await moveOn(page, added);
    await button(page, "Ask about them again").click();
    await page.getByText("Reopened 1 row.").waitFor();
    await page.locator("blockquote").getByText(unsure, { exact: true }).waitFor();

    await button(page, "Edit the classes").click();
    await button(page, "Merge loans").click();
    await page.getByLabel("Merge into").selectOption("mortgages");
    await submit(page, "Merge loans", "Merge");
    await button(page, "Merge loans").waitFor({ state: "detached" });
    await page.getByLabel(`Option ${CLASSES.length + 2}`, { exact: true }).fill("credit");
    await button(page, "Save").click();
    await page.getByText(/^Saved · version/).waitFor();
    const { labels } = await json("labellings", "labels", 1);
    const labelOf = (text) =>
      labels.findLast(({ id }) => id.endsWith(`-${some.findIndex((row) => row.text === text) + 1}`)).label;
    expect([texts[0], none, unsure, added].map(labelOf)).toEqual(["credit", "none of these", null, "credit"]);

    await entry(page, "Datasets", /^in/).click();
    await button(page.getByRole("region", { name: "Labels" }), /^credit 2/).waitFor();
    expect(problems).toEqual([]);
  },
);

browserTest(
  "a double click answers or undoes once, and one row answered in two tabs keeps both labels",
  async (open) => {
    const { workspace, label, json } = desk();
    await label(some);
    const given = async () => (await json("labellings", "show", 1)).given - 140;
    const [{ page }, { page: other }] = [
      await openLabelling(open, workspace, "Check"),
      await openLabelling(open, workspace, "Check"),
    ];
    const first = await shownText(page);
    expect(await shownText(other)).toBe(first);
    // Slow enough for the next row to be there at the second click.
    const doubleClick = (target) => target.dblclick({ delay: 150 });
    await doubleClick(page.getByRole("option", { name: "balance", exact: true }));
    await moveOn(page, first);
    expect(await given()).toBe(1);
    await answer(page);
    await answer(page);
    await doubleClick(button(page, /undo/));
    await expect.poll(given).toBe(2);

    await answer(other, "pay_bill");
    await other.getByText(/had been labelled "balance" elsewhere. Both labels are kept/).waitFor();
    await page
      .getByRole("region", { name: "Labels that disagree" })
      .getByRole("row", { name: /balance \(.*pay_bill \(/ })
      .waitFor();
    expect(await given()).toBe(2);

    await entry(page, "Datasets", /^in/).click();
    for (const [from, to] of [
      ["spending_history", "one"],
      ["spending_history", "two"],
    ]) {
      await button(page.getByRole("region", { name: "Rows" }), from)
        .first()
        .click();
      await page.getByLabel("New label").fill(to);
      await submit(page, /^Label of row/, "Save");
      await button(page.getByRole("region", { name: "Rows" }), to).waitFor();
    }
    await doubleClick(button(page, "Undo the label of row 2"));
    await button(page, "Undo the label of row 1").waitFor();
    expect((await json("labellings", "labels", 1, 1)).labels.at(-1).label).toBe("one");
  },
);

browserTest(
  "no guess is shown for a row that later becomes a check row, and a failed test leads to rows to train on",
  async (open) => {
    const { workspace, label, exported, fileOf } = desk();
    const { table } = await label(some, "--check", 60, "--target", 0.99);
    const { page, problems } = await openLabelling(open, workspace);
    const guessed = async () => {
      await button(page, /to review$/).click();
      await page.getByText(/^\d+ in all$/).waitFor();
      const rows = await dialog(page, "Rows marked review").getByRole("row").allInnerTexts();
      await page.keyboard.press("Escape");
      return rows.filter((row) => row.includes("%")).map((row) => Number(/\d+/.exec(row)[0]) - 1);
    };
    expect(await guessed()).toEqual([]);

    // Over a fifth of the pool is picked, past which picks wait for a test that is under way.
    const picks = join(scratch(), "picks.csv");
    const failed = await label(checked(table), "--to-label", picks, "--count", 80);
    const trained = await label(
      checked(failed.table),
      "--answers",
      fileOf(readCsv(picks).map((row) => ({ ...row, label: truthOf(row) }))),
    );
    expect([trained.certified, trained.nextLook, trained.advice.join()]).toEqual([
      false,
      null,
      expect.stringContaining("more training labels"),
    ]);
    await button(page, `${trained.given} given`).waitFor();
    const seen = await guessed();
    expect(seen).toHaveLength(25);
    const larger = await exported(1, "--check", 170);
    expect([
      having("check", larger.table).length,
      seen.filter((row) => larger.table[row].decision === "check"),
    ]).toEqual([110, []]);

    await review(page, "Train");
    await answer(page);
    expect(problems).toEqual([]);
  },
);

browserTest("a cancelled scoring goes on after its question is reworded and its dataset deleted", async (open) => {
  let [isHeld, release] = [true, undefined];
  const held = new Promise((resolve) => (release = resolve));
  const server = await mockDecisionModel(
    (text) => isHeld && server.texts.length > 30 && truthOf({ text }) && held.then(() => false),
  );
  const { workspace, json, fileOf } = desk();
  await json("datasets", "import", fileOf(tickets.slice(0, 140)));
  const { page, problems } = await open(workspace);
  await command(page, "new question");
  for (const [label, value] of Object.entries({ Name: "Mood", "Option 1": "calm", "Option 2": "angry" }))
    await page.getByLabel(label, { exact: true }).fill(value);
  await button(page, "Save").click();
  await page.getByText(/^Saved/).waitFor();
  await button(page, "Score a table with it").click();
  await page.getByLabel("A dataset as texts to score").selectOption({ label: "in" });
  await page.getByRole("dialog").getByLabel("Teacher").fill(server.url);
  await submit(page, "Score under several orders", "Start scoring");
  await expect.poll(() => server.texts.length, { timeout: 30_000 }).toBeGreaterThan(30);
  await button(page.getByRole("region", { name: "Job 1" }), "Cancel").click();
  await page.getByText("cancelled", { exact: true }).waitFor();
  isHeld = false;
  release();

  for (const [label, value] of Object.entries({ Name: "Temper", "Option 2": "furious" }))
    await page.getByLabel(label, { exact: true }).fill(value);
  await button(page, "Save").click();
  await entry(page, "Questions", /Temper/).waitFor();
  await entry(page, "Datasets", /^in/).click();
  await button(page, "Delete").click();
  await page.getByText(/Its rows stay in the workspace for run 1 \(in\), job 1 \(score\)/).waitFor();
  await submit(page, "Delete in?", "Delete for good");
  await entry(page, "Datasets", /^in/).waitFor({ state: "detached" });
  await button(page, "Resume").click();
  await entry(page, "Runs", /140 rows/).waitFor();

  // Its labels are about something else, so the run has no right answers.
  const { runs } = await json("runs", "list");
  expect(runs).toMatchObject([{ provenance: { question: { name: "Mood" }, design: { options: ["calm", "angry"] } } }]);
  expect(await json("runs", "export", 1, "--out", `${scratch()}/`)).toMatchObject({ rows: 140, accuracy: null });
  await json("runs", "remove", 1);
  expect(
    await withWorkspace(workspace, (opened) => opened.prepare("SELECT count(*) FROM dataset_rows").pluck().get()),
  ).toBe(0);
  expect(problems).toEqual([]);
});
