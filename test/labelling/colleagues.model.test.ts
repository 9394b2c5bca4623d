import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { call } from "../../src-main/api/index.ts";
import { desk } from "../support/desk.ts";
import { scratch, testContext } from "../support/scratch.ts";
import { checked, CLASSES, having, tickets, truthOf, writeCsv } from "../support/tickets.ts";

const some = tickets.slice(0, 500);
const START = ["--target", 0.85, "--question", "intents", "--check", 120];
const withLabel = (table, row, label) => table.with(row - 1, { ...table[row - 1], label });
const labelsOf = ({ table }) => table.map(({ text, label }) => [text, label]).sort();

async function begun() {
  const home = desk();
  return { home, first: (await home.label(some, ...START)).table };
}

async function certified() {
  const { home, first } = await begun();
  const done = await home.label(checked(first));
  expect(done.certified).toBe(true);
  return { home, done };
}

async function send(from, to, id = 1) {
  const file = join(scratch(), "sent.credence");
  await from.json("labellings", "pack", id, "--out", file);
  return to.json("labellings", "import", file);
}

describe("a labelling goes back and forth", () => {
  test("where both sides changed a row, both end with the later label, and list the two", async () => {
    const [{ home }, away] = [await begun(), desk()];
    await send(home, away);
    await away.json("labellings", "set", 1, 2, "transfer", "--author", "bob");
    await delay(1100);
    await home.json("labellings", "set", 1, 2, "pin_change", "--author", "ana");
    await home.json("labellings", "reopen", 1, 3);
    await away.json("labellings", "set", 1, 3, "balance");
    expect((await send(away, home)).notes.join()).toContain("disagree on 1 row");
    await send(home, away);
    for (const side of [home, away]) {
      const { table, disagreements } = await side.exported();
      expect([table[1].label, table[2].label]).toEqual(["pin_change", "balance"]);
      expect(disagreements).toMatchObject([{ row: 2, labels: [{ author: "bob" }, { author: "ana" }] }]);
    }
  });

  test("with other classes and rows added on each side, every label of both is kept", async () => {
    const [{ home, first }, away] = [await begun(), desk()];
    await send(home, away);
    const adding = (text, label) => [...first, { text, label }];
    await home.label(adding("i want a mortgage", "mortgages"));
    await away.label(checked(adding("a loan for a car", "loans")));
    await away.json("questions", "rename", "intents", "pay_bill", "payment");
    await send(away, home);
    await send(home, away);
    const [here, there] = [await home.exported(), await away.exported()];
    const filled = [
      ...checked(first),
      { text: "i want a mortgage", label: "mortgages" },
      { text: "a loan for a car", label: "loans" },
    ];
    expect(labelsOf(here)).toEqual(labelsOf({ table: filled }));
    expect(labelsOf(there)).toEqual(
      labelsOf(here).map(([text, label]) => [text, label.replace("pay_bill", "payment")]),
    );
    expect([here.looks, here.deltaSpent <= 0.1]).toEqual([2, true]);
  });

  test("two people who began the same file alike can join, and an export brings the other's corrections", async () => {
    const [{ home }, { home: away }] = [await begun(), await begun()];
    await away.json("labellings", "set", 1, 2, "transfer");
    await home.json("labellings", "set", 1, 4, "transfer");
    expect(await send(away, home)).toMatchObject({ labellingId: 1 });
    await away.json("labellings", "set", 1, 6, "transfer");
    const { table, disagreements } = await home.label((await away.exported()).table);
    expect([2, 4, 6].map((row) => table[row - 1].label)).toEqual(["transfer", "transfer", "transfer"]);
    expect(disagreements).toEqual([]);
  });

  test("a choice made here outlasts a copy that never saw it, and reaches one that made none", async () => {
    const [{ home, first }, away] = [await begun(), desk()];
    await send(home, away);
    const { table } = await home.label(first.slice(0, 490), "--target", 0.9, "--seed", 5);
    await away.json("labellings", "set", 1, 1, "transfer");
    await send(away, home);
    await send(home, away);
    const [here, there] = [await home.exported(), await away.exported()];
    const ids = (rows) => having("check", rows).map((row) => row.credence_id);
    expect([here.target, here.rows, there.target]).toEqual([0.9, 490, 0.9]);
    for (const side of [here, there]) expect(ids(side.table)).toEqual(ids(table));
  });

  test("the same test on both sides is spent once, and two different ones are both owned up to", async () => {
    for (const [label, risk] of [
      [some[0].label, "one run in ten"],
      ["transfer", "16% of runs"],
    ]) {
      const [{ home, first }, away] = [await begun(), desk()];
      await send(home, away);
      await away.label(withLabel(checked(first), 1, label));
      await home.label(checked(first));
      await send(away, home);
      expect((await home.exported()).promise).toContain(risk);
    }
  });

  test("rows that each side added in the same place keep their own ids", async () => {
    const [{ home, first }, away] = [await begun(), desk()];
    await send(home, away);
    const own = await home.label([...first, { text: "ana's row" }]);
    const { credence_id } = (await away.label([...first, { text: "bob's row" }])).table.at(-1);
    const answers = home.fileOf([{ credence_id, label: "balance" }]);
    expect(await home.refusal(own.table, "--answers", answers)).toContain("is not in");
    await send(away, home);
    const { table } = await home.label((await home.exported()).table, "--answers", answers);
    expect(table.slice(500)).toMatchObject([
      { text: "ana's row", label: "" },
      { text: "bob's row", label: "balance" },
    ]);
  });

  test("an output from where a class was renamed is read under ours, and one from where two were merged is refused", async () => {
    const [{ home, first }, away] = [await begun(), desk()];
    await send(home, away);
    await away.json("questions", "rename", "intents", "pay_bill", "payment");
    const renamed = checked((await away.exported()).table, (row) => truthOf(row).replace("pay_bill", "payment"));
    expect(labelsOf(await home.label(renamed))).toEqual(labelsOf({ table: checked(first) }));
    await away.json("questions", "merge", "intents", "bill_due", "bill_balance");
    expect(await home.refusal((await away.exported()).table)).toContain("are one class");
  });

  test("the labels that other files lend are brought up to date, and never counted twice", async () => {
    const [{ home }, away] = [await begun(), desk()];
    const repeated = { ...some[0], label: "" };
    await home.label([repeated, ...tickets.slice(500, 700)], "--question", "intents");
    await send(home, away, 2);
    await home.json("labellings", "set", 1, 1, "transfer");
    await send(home, away, 2);
    expect((await away.exported()).table[0]).toMatchObject({ decision: "given", predicted: "transfer" });
    await home.json("labellings", "reopen", 1, 1);
    await send(home, away, 2);
    expect((await away.exported()).table[0].decision).not.toBe("given");
    await send(home, away, 1);
    await send(away, home, 1);
    for (const side of [home, away]) {
      const { options } = await side.json("questions", "show", "intents");
      expect(options.reduce((sum, { rows }) => sum + rows, 0)).toBe(139);
    }
  });
});

describe("a file comes again", () => {
  test.each([
    ["a changed label", "transfer"],
    ["an emptied one", ""],
  ])("%s that was overruled stays overruled, under any name", async (_, label) => {
    const { home, done } = await certified();
    const [edited, own] = [withLabel(done.table, 6, label), done.table[5].label];
    const file = home.fileOf(edited);
    expect((await home.label(file)).table[5].label).toBe(label);
    await home.json("labellings", "set", 1, 6, own);
    for (const again of [file, edited]) expect((await home.label(again)).table[5].label).toBe(own);
  });

  test("its own edit can be taken back, but another's copy at the same path takes nothing back", async () => {
    const { home, first } = await begun();
    const checks = having("check", first);
    const half = (some) => first.map((row) => (some.includes(row) ? { ...row, label: truthOf(row) } : row));
    const [ana, file] = [half(checks.slice(0, 50)), join(scratch(), "shared.csv")];
    for (const label of ["transfer", first[5].label, "balance"])
      expect((await home.label(writeCsv(file, withLabel(ana, 6, label)))).table[5].label).toBe(label);
    const both = await home.label(writeCsv(file, half(checks.slice(50))));
    expect([both.given, both.table[5].label]).toEqual([140 + 120, "balance"]);
  });

  test("a file that brought one label can take it back", async () => {
    const { home, first } = await begun();
    const [file, row] = [join(scratch(), "one.csv"), first.findIndex(({ decision }) => decision === "review") + 1];
    for (const label of ["transfer", ""])
      expect((await home.label(writeCsv(file, withLabel(first, row, label)))).table[row - 1].label).toBe(label);
  });

  test("rows that were left out come back when asked for, and one that another added is not left out", async () => {
    const { home, done } = await certified();
    const gone = new Set(having("accept", done.table).slice(0, 40));
    const fewer = await home.label(done.table.filter((row) => !gone.has(row)));
    expect(fewer.rows).toBe(460);
    expect((await home.label(fewer.table, "--missing", "keep")).table).toEqual(done.table);
    await home.label([...done.table, { text: "ana's row", label: "balance" }]);
    const { table } = await home.label([...done.table, { text: "bob's row", label: "balance" }]);
    expect(table.slice(500).map(({ text }) => text)).toEqual(["bob's row", "ana's row"]);
    expect((await home.label(having("given", table))).rows).toBe(502);
  });
});

describe("classes change under a file", () => {
  test("no class takes a name that files still use for another", async () => {
    const { home } = await begun();
    await home.json("questions", "rename", "intents", "balance", "account_balance");
    for (const edit of [
      ["rename", "intents", "bill_balance", "balance"],
      ["add", "intents", "Balance"],
    ])
      expect((await home.run("questions", ...edit)).stderr).toContain('was the name of "account_balance"');
    await home.json("questions", "rename", "intents", "account_balance", "balance");
  });

  test("a typed class is named in the promise, and ends it while it holds a row of another", async () => {
    const { home, done } = await certified();
    const set = (row, label) => home.json("labellings", "set", 1, row, label);
    const shown = () => home.json("labellings", "show", 1);
    expect((await home.run("labellings", "set", 1, 2, "tranfser")).stderr).toContain('Was "transfer" meant?');
    await set(2, "loans");
    expect(await shown()).toMatchObject({ certified: false, accepted: 0 });
    await set(2, done.table[1].label);
    expect((await shown()).promise).toBe(done.promise);

    const last = having("accept", done.table).toSorted((one, other) => one.confidence - other.confidence)[0];
    await set(last.credence_id, "loans");
    expect((await shown()).promise).toContain('before "loans" came');
  });

  test("undoing a merge keeps a promise from before it, and ends one that was tested under it", async () => {
    const merge = { id: 1, edit: { kind: "rename", from: "bill_due", to: "pay_bill" } };
    for (const isTestedFirst of [true, false]) {
      const { home, first } = await begun();
      const context = { ...testContext(), workspace: home.workspace };
      if (isTestedFirst) await home.label(checked(first));
      await call("datasets.edit", merge, context);
      expect((await home.label(checked(first))).certified).toBe(true);
      await call("datasets.edit", { id: 1, edit: { kind: "undo" } }, context);
      expect((await home.json("labellings", "show", 1)).certified).toBe(isTestedFirst);
    }
  });

  test("a class added to a closed list in review ends the promise, until it is undone", async () => {
    const home = desk();
    const done = await home.label(checked((await home.label(some, ...START, "--options", CLASSES.join())).table));
    const context = { ...testContext(), workspace: home.workspace };
    const position = done.table.findLastIndex(({ decision }) => decision === "accept");
    const turn = { id: 1, mode: "review" };
    const answer = { ...turn, position, purpose: "review", label: "loans", isNewClass: true };
    const { savedAs } = await call("review.answer", answer, context);
    expect((await home.json("labellings", "show", 1)).certified).toBe(false);
    await call("review.undo", { ...turn, labelId: savedAs }, context);
    expect((await home.exported()).promise).toBe(done.promise);
  });

  test("a column about something else does not join a question", async () => {
    const { home } = await begun();
    const other = tickets
      .slice(500, 600)
      .map((row, at) => ({ ...row, label: at < 20 ? ["north", "south"][at % 2] : "" }));
    expect(await home.refusal(other, "--question", "intents")).toContain('none of the classes of "intents"');
    expect(await home.refusal(tickets.slice(500, 600), "--question", "intent")).toContain('Was "intents" meant?');
    expect((await home.json("questions", "show", "intents")).options).toHaveLength(14);
  });
});
