import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call } from "../../src-main/api/index.ts";
import { readTable } from "../../src-main/formats/tables/read.ts";
import { tableWriter } from "../../src-main/formats/tables/write.ts";
import { range } from "../../src-main/numerics/vectors.ts";
import { desk, withoutIds } from "../support/desk.ts";
import { scratch, testContext } from "../support/scratch.ts";
import { accuracyOf, checked, CLASSES, having, readCsv, tickets, truthOf, writeCsv } from "../support/tickets.ts";

const some = tickets.slice(0, 700);
const about = (word) => (row) => (truthOf(row).includes(word) ? "yes" : "no");
const asking = (labelOf) => some.map((row) => ({ ...row, label: row.label && labelOf(row) }));
const rightUnder = (labelOf, rows) => rows.filter((row) => row.predicted === labelOf(row)).length / rows.length;
const LOW = ["--target", 0.85];

describe("labels belong to a question", () => {
  test("a second yes/no question of the same texts has its own sample, and none of the first's labels", async () => {
    const { label, fileOf, refusal } = desk();
    const [pay, bill] = [fileOf(asking(about("pay"))), fileOf(asking(about("bill")))];
    const filled = having("check", checked((await label(pay, ...LOW)).table, about("pay")));
    expect(await label(pay, "--answers", fileOf(withoutIds(filled)))).toMatchObject({
      labellingId: 1,
      certified: true,
    });

    const second = await label(bill, ...LOW);
    expect(second).toMatchObject({ labellingId: 2, certified: false, given: 140, deltaSpent: 0 });
    expect(await refusal(bill, "--answers", fileOf(filled))).toContain('written for the question "in/label"');
    // With no ids, the labels that it was written with tell the two apart.
    const done = await label(withoutIds(checked(second.table, about("bill"))));
    expect(done).toMatchObject({ labellingId: 2, certified: true });
    expect(rightUnder(about("bill"), having("accept", done.table))).toBeGreaterThanOrEqual(0.85);
  });

  test("a file with no labels is asked two questions that differ only in their wording, or their name", async () => {
    const { label, fileOf } = desk();
    const file = fileOf(some.slice(0, 100).map(({ text }) => ({ text })));
    const ask = async (...flags) => (await label(file, "--options", "cards,bills", ...flags)).labellingId;
    const [lost, due] = [
      ["--instruction", "What was lost?"],
      ["--instruction", "What is due?"],
    ];
    expect([await ask(...lost), await ask(...due), await ask(...lost), await ask("--question", "third")]).toEqual([
      1, 2, 1, 3,
    ]);
  });

  test("two columns of one file are two questions of one dataset, and each output is read as its own", async () => {
    const { label, json, fileOf, refusal } = desk();
    const file = fileOf(
      some.map(({ label, ...row }) => ({ ...row, team: label, urgent: label && about("lost")(row) })),
    );
    const [team, urgent] = [await label(file, "--label", "team", ...LOW), await label(file, "--label", "urgent")];
    expect([team.datasetId, urgent.datasetId, urgent.classes]).toEqual([1, 1, ["no", "yes"]]);
    const filled = team.table.map((row) => (row.decision === "check" ? { ...row, team: truthOf(row) } : row));
    for (const rows of [filled, withoutIds(filled)])
      expect(await label(rows)).toMatchObject({ labellingId: 1, question: "in/team", certified: true, looks: 1 });
    expect(await json("labellings", "show", 2)).toMatchObject({ given: 140, looks: 0 });
    expect(await refusal(filled, "--question", "in/urgent")).toContain('answers the question "in/team"');
  });

  test("two files that differ in one other column, labelled at once, each get their own rows", async () => {
    const { label } = desk();
    const results = await Promise.all(
      ["north", "south"].map((region) => label(some.slice(0, 300).map((row) => ({ ...row, region })))),
    );
    expect(results.map(({ table }) => [...new Set(table.map(({ region }) => region))])).toEqual([["north"], ["south"]]);
    expect(new Set(results.map(({ labellingId }) => labellingId)).size).toBe(2);
  });

  test.each([[[]], [["--question", "intents"]]])(
    "next month's file, with %j, stands beside the first and has its own δ",
    async (flags) => {
      const { label, json, exported } = desk();
      const january = await label(checked((await label(some, ...LOW, ...flags)).table));
      const labelled = new Set(having("given", january.table).map(({ text }) => text));
      const next = [...some.slice(flags.length > 0 ? 200 : 0, 640), ...tickets.slice(700, 1000)];
      const first = await label(next, ...LOW, ...flags);
      expect(first).toMatchObject({
        labellingId: 2,
        deltaSpent: 0,
        trainingLabels: flags.length > 0 ? labelled.size : 140,
      });
      if (flags.length > 0) {
        expect(having("given", first.table).map(({ text }) => text)).toEqual(
          next.map(({ text }) => text).filter((text) => labelled.has(text)),
        );
        expect(first.table.filter((row) => row.label !== "")).toEqual([]);
      }
      const february = await label(checked(first.table));
      expect(february).toMatchObject({ certified: true, deltaSpent: expect.closeTo(0.08, 9) });
      expect(accuracyOf(having("accept", february.table))).toBeGreaterThanOrEqual(0.85);
      expect((await json("labellings", "list")).labellings.map(({ rows }) => rows)).toEqual([next.length, some.length]);
      expect(await exported(1)).toMatchObject({ accepted: january.accepted, looks: 1, table: january.table });
    },
  );
});

describe("any part of an output comes back", () => {
  test("in halves from two colleagues, in any order, with each label's author", async () => {
    const { label, json } = desk();
    const filled = checked((await label(some, ...LOW)).table);
    const first = await label(filled.slice(400).toReversed(), "--author", "ana");
    expect(first).toMatchObject({ rows: 700, looks: 0 });
    const bare = filled.slice(0, 400).map(({ credence_id, label }) => ({ credence_id, label }));
    const second = await label(bare, "--author", "ben");
    expect(second).toMatchObject({ rows: 700, certified: true, check: 0 });
    expect(second.table.map(({ id }) => id)).toEqual(some.map(({ id }) => id));
    const { labels } = await json("labellings", "labels", 1);
    const expected = filled.flatMap(({ credence_id: id, label, decision }, at) =>
      label
        ? {
            id,
            label,
            author: decision === "given" ? null : at < 400 ? "ben" : "ana",
            chosen: decision === "given" ? "own" : "check",
          }
        : [],
    );
    expect(labels.toSorted((one, other) => one.id.split("-")[1] - other.id.split("-")[1])).toMatchObject(expected);
  });

  test("with rows deleted, added and rewritten, and a column of notes, which the next export keeps", async () => {
    const { label, exported } = desk();
    const filled = checked((await label(some, ...LOW)).table).map((row) => ({ ...row, note: `about ${row.id}` }));
    const [gone, changed] = having("review", filled);
    const added = { id: "new", text: "please freeze everything right now", label: "", note: "mine" };
    const rows = [
      ...filled.filter((row) => row !== gone).map((row) => (row === changed ? { ...row, text: "another text" } : row)),
      added,
    ];
    const result = await label(rows);
    expect(result.table.map(({ id, text, note }) => [id, text, note])).toEqual(
      rows.map(({ id, text, note }) => [id, text, note]),
    );
    expect(result.table.filter(({ id }) => [changed.id, "new"].includes(id)).map(({ decision }) => decision)).toEqual([
      "review",
      "review",
    ]);
    expect(result.promise).toContain(`these ${having("accept", result.table).length} accepted`);
    expect([(await exported()).table, (await label(rows)).table]).toEqual([result.table, result.table]);
  });

  test("from a workbook that kept the apostrophes of a CSV file, with or without its ids", async () => {
    const { json, fileOf } = desk();
    const rows = some.map((row, at) => ({ ...row, text: at % 5 === 0 ? `@bank ${row.text}` : row.text }));
    const out = join(scratch(), "out.csv");
    await json("label", fileOf(rows), "--out", out, ...LOW);
    const filled = checked(readCsv(out), (row) => truthOf({ text: row.text.replace("'@bank ", "") }));
    expect(having("check", filled).filter(({ text }) => text.startsWith("'@")).length).toBeGreaterThan(5);
    for (const table of [filled, withoutIds(filled)]) {
      const [workbook, back] = ["filled.xlsx", "back.xlsx"].map((name) => join(scratch(), name));
      await tableWriter(workbook)({ columns: Object.keys(table[0]), rows: () => table.values() });
      expect(await json("label", workbook, "--out", back)).toMatchObject({
        labellingId: 1,
        certified: true,
        check: 0,
        advice: [],
      });
      expect((await Array.fromAsync(readTable(back))).flat().map(({ fields }) => fields.text)).toEqual(
        rows.map(({ text }) => text),
      );
    }
  });

  test("but not with its ids sorted apart from its texts, or with its labels replaced by another question's", async () => {
    const { label, refusal } = desk();
    const { table } = await label(some.slice(0, 300));
    expect(await refusal(table.map((row, at) => ({ ...row, credence_id: table.at(at - 1).credence_id })))).toContain(
      "sorted without the others",
    );
    expect(await refusal(table.map((row) => ({ ...row, label: row.label && about("bill")(row) })))).toContain(
      "changes or empties 140 of the 140",
    );
  });

  test("through several --answers, and labels that disagree are named and none is taken", async () => {
    const { label, json, fileOf, refusal } = desk();
    const bare = fileOf(some.slice(0, 300).map(({ id, text }) => ({ id, text })));
    const answers = (from, to, labelOf = truthOf) =>
      fileOf(
        some.slice(from, to).map((row) => ({ text: row.text, label: labelOf(row) })),
        "answers.csv",
      );
    const options = ["--options", CLASSES.join()];
    const other = (row) => (row.id === "3" || row.id === "4" ? "pin_change" : truthOf(row));
    const twice = fileOf(
      [truthOf, other].flatMap((labelOf) => some.slice(0, 5).map((row) => ({ text: row.text, label: labelOf(row) }))),
    );
    const named = /disagree on 2 rows.*row 3, .*"bill_due".*"pin_change".*row 4, /s;
    expect(await refusal(bare, ...options, "--answers", twice)).toMatch(named);
    expect((await json("datasets", "list")).datasets).toEqual([]);
    expect(await label(bare, ...options, "--answers", answers(0, 20), "--answers", answers(20, 50))).toMatchObject({
      given: 50,
    });
    expect(await refusal(bare, "--answers", answers(0, 60, other))).toMatch(named);
    expect(await label(bare)).toMatchObject({ given: 50 });
  });

  test("and an older copy undoes no correction, while a second opinion is kept and listed", async () => {
    const { label, json } = desk();
    const { table } = await label(some.slice(0, 300));
    const [{ credence_id: id }] = having("review", table);
    const withLabel = (label) => table.map((row) => (row.credence_id === id ? { ...row, label } : row));
    await json("labellings", "set", 1, 1, "pay_bill");
    expect((await label(withLabel("balance"), "--author", "ana")).table[0].label).toBe("pay_bill");
    const { disagreements } = await label(withLabel("bill_due"), "--author", "ben");
    expect(disagreements).toMatchObject([
      {
        labels: [
          { label: "balance", author: "ana" },
          { label: "bill_due", author: "ben" },
        ],
      },
    ]);
    await json("labellings", "set", 1, id, "balance");
    const settled = await label(withLabel("bill_due"));
    expect([settled.disagreements, settled.table.find((row) => row.credence_id === id).label]).toEqual([[], "balance"]);
  });
});

describe("in another workspace", () => {
  test("an output is refused with what to bring, and with that gives the same result and joins up again", async () => {
    const [home, away] = [desk(), desk()];
    await home.label(
      checked(
        (await home.label(tickets.slice(1200), "--question", "intents", "--options", CLASSES.join(), "--check", 50))
          .table,
      ),
    );
    const filled = checked((await home.label(some, "--question", "intents", "--target", 0.9)).table);
    expect(await away.refusal(filled)).toContain("labellings pack");
    const [there, back] = ["there.credence", "back.credence"].map((name) => join(scratch(), name));
    await home.json("labellings", "pack", 2, "--out", there);
    const unlabelled = having("review", (await home.exported(1)).table);
    expect(readFileSync(there).includes(unlabelled[0].text)).toBe(false);

    await away.json("labellings", "import", there);
    const done = await away.label(filled, "--author", "ana");
    expect(done).toMatchObject({ certified: true, target: 0.9, question: "intents", trainingLabels: 190 });
    for (const table of [done.table, withoutIds(done.table)])
      expect(await desk().refusal(table)).toContain("labellings pack");

    await home.json("labellings", "set", 2, 1, "pay_bill");
    await away.json("labellings", "pack", 1, "--out", back);
    for (const labellingId of [2, 2])
      expect(await home.json("labellings", "import", back)).toMatchObject({ labellingId });
    const joined = await home.exported(2);
    expect(joined).toMatchObject({ looks: 1, accepted: done.accepted, trainingLabels: 190 });
    expect([joined.table[0].label, joined.table.slice(1)]).toEqual(["pay_bill", done.table.slice(1)]);
  });

  test("a file that is no labelling is refused", async () => {
    const { run, fileOf } = desk();
    expect(await run("labellings", "import", fileOf(some))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("in.csv is not a labelling"),
    });
  });
});

describe("a step that fails changes nothing", () => {
  test("a filled file that was refused for a typo is not written over", async () => {
    const { run, fileOf } = desk();
    const out = join(scratch(), "out.csv");
    await run("label", fileOf(some.slice(0, 300)), "--options", CLASSES.join(), "--out", out);
    let seen = 0;
    writeCsv(
      out,
      checked(readCsv(out), (row) => truthOf(row) + (++seen === 3 ? "x" : "")),
    );
    expect(await run("label", out, "--out", join(scratch(), "next.csv"))).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/Was "\w+" meant/),
    });
    const before = readFileSync(out);
    expect((await run("label", fileOf(tickets.slice(0, 200), "other.csv"), "--out", out)).code).toBe(2);
    expect(readFileSync(out)).toEqual(before);
  });

  test("nor does a run that fails, or one with no flags, touch the options, the target or the labels", async () => {
    const { label, run, json, fileOf, workspace } = desk();
    const file = fileOf(some.slice(0, 300));
    const first = await label(file, "--options", [...CLASSES, "loans"].join(), "--target", 0.8);
    const state = async () => [
      await json("labellings", "show", 1),
      await json("questions", "show", "in/label"),
      await json("labellings", "labels", 1),
    ];
    const before = await state();
    const [filled, changes] = [
      fileOf(checked(first.table)),
      ["--options", [...CLASSES, "more"].join(), "--target", 0.99],
    ];
    for (const fault of [
      ["--out", join(scratch(), "o.csv"), "--encoder", scratch()],
      ["--out", join(file, "o.csv")],
      ["--out", join(scratch(), "o.csv"), "--check", 1],
      ["--out", join(scratch(), "o.csv"), "--model", join(scratch(), "none.gguf")],
    ])
      expect((await run("label", filled, ...changes, ...fault)).code).toBe(2);
    expect(await state()).toEqual(before);
    expect(await call("label", { file }, testContext({ workspace }))).toMatchObject({
      labellingId: 1,
      target: 0.8,
      classes: first.classes,
      check: first.check,
    });
  });

  test("misspelt check labels are named before any δ is spent", async () => {
    const { label, json, refusal } = desk();
    const { table } = await label(some, ...LOW);
    const slips = [(name) => name.slice(0, -1), (name) => name[1] + name[0] + name.slice(2), (name) => `${name}s`];
    let seen = 0;
    const filled = checked(table, (row) => (seen < 12 ? slips[seen++ % 3](truthOf(row)) : truthOf(row)));
    const message = await refusal(filled);
    expect(range(12).filter((at) => !message.includes(`"${having("check", filled)[at].label}"`))).toEqual([]);
    expect(await json("labellings", "show", 1)).toMatchObject({ deltaSpent: 0, given: 140 });
    expect((await label(filled, "--new-labels")).advice.join()).toContain("No training row has the label");
    expect(await label(checked(table), "--missing", "keep")).toMatchObject({ certified: true, looks: 1 });
  });

  test("a policy's name is checked first, a missing certificate is said, and a removed policy's labellings go on", async () => {
    const { label, json, refusal, exported } = desk();
    const early = await label(tickets.slice(0, 200), "--save-policy", "bank");
    expect(early.notes.join()).toContain("with no certificate");
    const filled = checked((await label(some, ...LOW)).table);
    expect(await refusal(filled, "--save-policy", "bank")).toContain('Another policy is called "bank"');
    expect(await json("labellings", "show", 2)).toMatchObject({ deltaSpent: 0 });
    const { labellingId, table } = await label(tickets.slice(1000, 1100), "--policy", "bank");
    await json("policies", "remove", "bank");
    expect((await exported(labellingId)).table).toEqual(table);
  });
});
