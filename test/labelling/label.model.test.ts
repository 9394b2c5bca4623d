import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readTable } from "../../src-main/formats/tables/read.ts";
import { range, sum } from "../../src-main/numerics/vectors.ts";
import { mockDecisionModel } from "../support/decision-server.ts";
import { desk, withoutIds } from "../support/desk.ts";
import { modelFile } from "../support/model.ts";
import { fixturePath, jsonl, readJsonl, scratch, scratchFile } from "../support/scratch.ts";
import { accuracyOf, checked, CLASSES, having, readCsv, tickets, truthOf, writeCsv } from "../support/tickets.ts";

const unlabelled = tickets.map((row) => ({ ...row, label: "" }));

test("two runs give a promise that holds, counts that cover the truth, and the user's own rows back", async () => {
  const { label } = desk();
  const first = await label(tickets);
  expect(first).toMatchObject({ certified: false, threshold: null, accepted: 0, given: 140, calibrated: true });
  expect(first.nextLook.forecast.chance).toBeGreaterThan(0.8);
  expect(first.table.map(({ id, text, label }) => ({ id, text, label }))).toEqual(tickets);
  expect(accuracyOf(having("review", first.table))).toBeGreaterThan(0.88);

  const second = await label(checked(first.table));
  const accepted = having("accept", second.table);
  expect(second).toMatchObject({
    certified: true,
    accepted: accepted.length,
    check: 0,
    given: 140 + first.check,
    looks: 1,
  });
  expect(second.promise).toContain(`At least 95% of these ${accepted.length.toLocaleString("en")} accepted rows`);
  expect(accepted.length).toBeGreaterThan(500);
  expect(accuracyOf(accepted)).toBeGreaterThanOrEqual(0.95);
  expect(second.table.filter((row) => !row.label && Number(row.confidence) >= second.threshold)).toEqual(accepted);
  const covered = second.counts.filter(({ label, shareInterval: [low, high] }) => {
    const share = tickets.filter((row) => truthOf(row) === label).length / tickets.length;
    return low <= share && share <= high;
  });
  expect(covered.length).toBeGreaterThanOrEqual(CLASSES.length - 1);
  expect(sum(second.counts.map(({ share }) => share))).toBeCloseTo(1, 2);

  // Sorted in a spreadsheet, and in a workspace that has never seen the file.
  const elsewhere = await desk().label(checked(first.table).toReversed(), "--recover");
  expect(withoutIds(elsewhere.table.toReversed())).toEqual(withoutIds(second.table));

  // Labelling the rest leaves the promise as it is, and spends nothing.
  const third = await label(
    second.table.map((row) => (row.decision === "review" ? { ...row, label: truthOf(row) } : row)),
  );
  expect(third).toMatchObject({
    certified: true,
    accepted: accepted.length,
    review: 0,
    looks: 1,
    threshold: second.threshold,
  });
});

describe("the ways to make a false promise", () => {
  test("labels that came with the file do not certify", async () => {
    const easy = tickets.map((row, at) => ({ ...row, label: at < 1000 ? truthOf(row) : "" }));
    const { label } = desk();
    const first = await label(easy);
    expect(first).toMatchObject({ certified: false, accepted: 0 });
    const forged = withoutIds(first.table).map((row, at) => ({
      ...row,
      decision: at < 400 ? "check" : row.decision.replace("check", "review"),
    }));
    expect(await label(forged)).toMatchObject({ certified: false, looks: 0 });
  });

  test("declared random, half of them certify, and the promise names the assumption", async () => {
    const { label } = desk();
    const rows = tickets.map((row, at) => ({ ...row, label: at < 700 ? truthOf(row) : "" }));
    const result = await label(rows, "--labels-are-random");
    expect(result).toMatchObject({
      certified: true,
      check: 0,
      trainingLabels: 350,
      promise: expect.stringContaining("as you declared"),
    });
    expect(accuracyOf(having("accept", result.table))).toBeGreaterThanOrEqual(0.95);
    expect(await label(rows, "--labels-are-random")).toMatchObject({ threshold: result.threshold, looks: 1 });
  });

  test.each([
    [
      "the head of a sorted file",
      () => tickets.toSorted((first, second) => truthOf(first).localeCompare(truthOf(second))),
    ],
    [
      "no out-of-scope rows where the rest has many",
      () => [
        ...tickets,
        ...range(200).map((row) => ({
          id: "",
          text: `${["how tall is a giraffe", "who won the 1966 final", "why is the sky blue", "a recipe for soup"][row % 4]} ${row}`,
        })),
      ],
    ],
  ])("the declaration is refused for %s", async (_, rowsOf) => {
    const result = await desk().label(
      rowsOf().map((row, at) => ({ ...row, label: at < 600 ? truthOf(row) : "" })),
      "--labels-are-random",
    );
    expect(result).toMatchObject({ certified: false, accepted: 0, looks: 0 });
    expect(result.advice[0]).toContain("the file contradicts it");
    expect(result.check).toBeGreaterThan(0);
  });

  test("check rows are blind, never train, and count as wrong when skipped or unsure", async () => {
    const { table } = await desk().label(tickets);
    expect(new Set(having("check", table).flatMap(({ predicted, confidence }) => [predicted, confidence]))).toEqual(
      new Set([""]),
    );
    const hasChanged = ({ decision, predicted, confidence }, at) =>
      decision === "review" &&
      table[at].decision === "review" &&
      (predicted !== table[at].predicted || confidence !== table[at].confidence);
    let seen = 0;
    for (const answer of [
      (row) => (++seen % 11 === 0 ? "" : truthOf(row)),
      (row) => (++seen % 7 === 0 ? "?" : truthOf(row)),
      () => "something new",
    ]) {
      const { label } = desk();
      await label(tickets);
      const result = await label(checked(table, answer));
      expect(result).toMatchObject({ certified: false, accepted: 0, looks: 1, trainingLabels: 140 });
      expect(result.advice.join(" ")).toMatch(
        /count(ed)? as wrong.*What would help: more training labels.*a better encoder, or a lower target/,
      );
      expect(result.table.filter(hasChanged)).toEqual([]);
    }
  });

  test("rows are sampled, not texts: copies of training texts leave the pool, and copies of check rows stay in the count", async () => {
    const { label } = desk();
    const copy = (row) => ({ ...row, label: "" });
    const rows = [...tickets, ...tickets.map(copy), ...range(1500).map(() => copy(tickets[700]))];
    const first = await label(rows, "--check", 400);
    expect(first.table.slice(1500, 1640).map(({ decision, predicted }) => [decision, predicted])).toEqual(
      tickets.slice(0, 140).map((row) => ["given", row.label]),
    );
    expect(
      Math.abs(
        having("check", first.table).filter(({ text }) => text === tickets[700].text).length - (400 * 1502) / 4220,
      ),
    ).toBeLessThan(35);
    const second = await label(checked(first.table));
    const drawn = new Set(having("check", first.table).map(({ text }) => text));
    const copies = second.table.filter((row) => drawn.has(row.text) && !row.label);
    expect(accuracyOf(copies)).toBe(1);
    expect(having("accept", copies).length).toBeGreaterThan(100);
    expect(second.accepted).toBe(having("accept", second.table).length);
  });

  test("a new target or seed is another test, and all tests together stay within δ", async () => {
    const { label } = desk();
    const filled = checked((await label(tickets)).table);
    const looks = [await label(filled), await label(filled), await label(filled, "--target", 0.9)];
    const redrawn = await label(filled, "--seed", 1);
    expect(redrawn).toMatchObject({ certified: false, looks: 2 });
    looks.push(await label(checked(redrawn.table)));
    expect(looks.map(({ looks }) => looks)).toEqual([1, 1, 2, 3]);
    expect(looks.map(({ deltaSpent }) => deltaSpent)).toEqual(
      [0.08, 0.08, 0.096, expect.toSatisfy((spent) => spent > 0.096 && spent < 0.1)].map((spent) =>
        typeof spent === "number" ? expect.closeTo(spent, 9) : spent,
      ),
    );
  });

  test("there is no test before the planned size, only a forecast", async () => {
    const { label } = desk();
    const { table } = await label(tickets, "--check", 400);
    for (const done of [150, 340]) {
      let seen = 0;
      const result = await label(checked(table, (row) => (seen++ < done ? truthOf(row) : "")));
      expect(result).toMatchObject({
        certified: false,
        looks: 0,
        check: 400 - done,
        nextLook: { checkRows: 400, answered: done },
      });
    }
    expect(await label(checked(table))).toMatchObject({ certified: true, looks: 1 });
  });

  test("a policy says where it was certified, and a new file gets a promise only from its own check rows", async () => {
    const [{ label, json }, other] = [desk(), desk()];
    const lastWeek = await label(tickets.slice(0, 800));
    expect((await label(checked(lastWeek.table), "--save-policy", "bank")).certified).toBe(true);
    const file = join(scratch(), "bank.json");
    await json("policies", "export", "bank", "--out", file);
    expect(readFileSync(file, "utf8")).not.toContain(tickets[0].text);
    expect((await json("policies", "list")).policies).toMatchObject([
      { name: "bank", certificate: { file: "in.csv", target: 0.95 } },
    ]);

    const thisWeek = await other.label(unlabelled.slice(800), "--policy", file);
    expect(thisWeek).toMatchObject({
      certified: false,
      accepted: 0,
      drift: null,
      method: expect.stringMatching(/certified at 95% for \d+ rows of in.csv on 20/),
    });
    expect(accuracyOf(having("review", thisWeek.table))).toBeGreaterThan(0.88);
    expect((await other.label(checked(thisWeek.table))).certified).toBe(true);
    const shifted = unlabelled.filter((row) => truthOf(row).includes("bill"));
    expect((await other.label(shifted, "--policy", "bank")).drift).toMatch(/seem to be "(pay_bill|bill_\w+)"/);
  });
});

describe("changes of mind", () => {
  test("an input that was cleaned before any checking is a new dataset, with a sample of its own", async () => {
    const { label } = desk();
    const { labellingId } = await label(tickets);
    const { table } = await label(tickets.slice(0, 1290));
    expect(await label(checked(table))).toMatchObject({ labellingId: labellingId + 1, certified: true, advice: [] });
  });

  test("a refused declaration is not carried over to labels given later", async () => {
    const { label } = desk();
    const first = await label(
      tickets.map((row, at) => ({ ...row, label: at < 50 ? row.label : "" })),
      "--labels-are-random",
    );
    const more = first.table.map((row, at) =>
      row.decision === "review" && at < 900 ? { ...row, label: truthOf(row) } : row,
    );
    for (const flags of [[], ["--labels-are-random"]])
      expect(await label(more, ...flags)).toMatchObject({ certified: false, looks: 0 });
  });

  test("after a failed test, a lower target is tried on the same check rows, and unsure ones stay blind", async () => {
    const { label } = desk();
    let seen = 0;
    const failed = await label(
      checked((await label(tickets, "--check", 200)).table, (row) => (++seen % 12 === 0 ? "?" : truthOf(row))),
    );
    const unsure = failed.table.filter((row) => row.label === "?");
    expect([failed.certified, unsure.length, unsure.filter(({ predicted }) => predicted)]).toEqual([false, 16, []]);
    const larger = await label(failed.table, "--check", 400);
    expect(await label(larger.table, "--target", 0.75)).toMatchObject({ certified: true, looks: 2, check: 16 });
  });

  test("check labels may come back in a table of their own, even to another workspace", async () => {
    const { table } = await desk().label(tickets);
    const answers = writeCsv(join(scratch(), "checks.csv"), having("check", checked(table)));
    expect(await desk().label(table, "--answers", answers, "--recover")).toMatchObject({
      certified: true,
      trainingLabels: 140,
    });
  });

  test("other options on the same texts are another labelling, and a policy of a whole file can be used and dropped", async () => {
    const { label, json } = desk();
    const rows = unlabelled.slice(0, 200);
    const ids = [await label(rows, "--options", "cards,bills"), await label(rows, "--options", "angry,calm")].map(
      ({ labellingId }) => labellingId,
    );
    expect(new Set(ids).size).toBe(2);
    await label(tickets.slice(0, 140), "--save-policy", "whole");
    const file = join(scratch(), "whole.json");
    await json("policies", "export", "whole", "--out", file);
    const { table, trainingLabels } = await label(tickets, "--policy", file);
    expect([trainingLabels, (await label(table, "--no-policy")).trainingLabels]).toEqual([0, 140]);
  });
});

test("with names alone it guesses well, and says that its confidence is not calibrated", async () => {
  const result = await desk().label(
    tickets.map(({ id, text }) => ({ id, text })),
    "--options",
    CLASSES.join(),
  );
  expect(result).toMatchObject({ calibrated: false, trainingLabels: 0, check: 400 });
  expect(Object.keys(result.table[0])).toEqual([
    "id",
    "text",
    "label",
    "predicted",
    "confidence",
    "decision",
    "credence_id",
  ]);
  expect(accuracyOf(having("review", result.table))).toBeGreaterThan(0.72);
});

test("the most informative rows go out as a table, come back filled in, and teach more than the names", async () => {
  const { label } = desk();
  const [options, toLabel] = [["--options", CLASSES.join()], join(scratch(), "next.csv")];
  let result = await label(unlabelled, ...options, "--to-label", toLabel, "--count", 28);
  const before = accuracyOf(having("review", result.table));
  expect(new Set(readCsv(toLabel).map(truthOf)).size).toBeGreaterThanOrEqual(CLASSES.length - 1);
  for (const round of [1, 2]) {
    const answers = writeCsv(
      join(scratch(), "answers.csv"),
      readCsv(toLabel).map((row) => ({ ...row, label: truthOf(row) })),
    );
    result = await label(result.table, "--answers", answers, "--to-label", toLabel, "--count", 28);
    expect(result).toMatchObject({ trainingLabels: 28 * round, check: 400 });
  }
  expect(having("given", result.table).every((row) => row.label === truthOf(row))).toBe(true);
  expect(accuracyOf(having("review", result.table))).toBeGreaterThan(before + 0.05);
});

test("spellings are one label, a wrong label is listed, and none of these is learned", async () => {
  const strange = (row) => ({
    id: "",
    text: `${["how tall is a giraffe", "who won the 1966 final", "why is the sky blue", "a recipe for soup", "sing a song"][row % 5]} ${row}`,
  });
  const rows = tickets.map((row, at) => ({
    ...row,
    label: at % 2 ? row.label.toUpperCase().replace("_", "  ") : row.label,
  }));
  const slip = rows.findIndex(({ label }) => label === "pin_change");
  rows[slip].label = "pay_bill";
  const extra = range(40).map((row) => ({ ...strange(row), label: row % 5 < 3 && row < 15 ? "Other" : "" }));
  const { classes, suspects, table } = await desk().label([...rows, ...extra], "--none", "other");
  expect(classes).toHaveLength(CLASSES.length + 1);
  expect(suspects.find(({ row }) => row === slip + 1).suggested).toMatch(/pin.+change/i);
  const unseen = having(
    "review",
    table.slice(1500).filter((_, row) => row % 5 >= 3),
  );
  expect(unseen.filter(({ predicted }) => predicted === "Other").length).toBeGreaterThan(0.7 * unseen.length);
});

describe("with a teacher", () => {
  const answering = (labelOf) =>
    mockDecisionModel((text, response, _, options) => {
      if (!truthOf({ text })) return false;
      const probabilities = options.map((option) => [
        option,
        option === labelOf({ text }).replaceAll("_", " ") ? 0.9 : 0.1 / (options.length - 1),
      ]);
      return response.end(
        JSON.stringify({ model: "mock", answers: { answer: { probabilities: Object.fromEntries(probabilities) } } }),
      );
    });

  test("only doubtful rows are sent, a good teacher helps, and the promise covers both", async () => {
    const [{ label }, server] = [desk(), await answering(truthOf)];
    const [alone, first] = [await desk().label(tickets), await label(tickets, "--model", server.url)];
    expect(first.teacher.teacher).toBeGreaterThan(0);
    const sure = new Set(
      having("review", alone.table)
        .filter(({ confidence }) => confidence >= 0.9)
        .map(({ text }) => text),
    );
    expect(server.texts.filter((text) => sure.has(text))).toEqual([]);
    expect(accuracyOf(having("review", first.table))).toBeGreaterThan(accuracyOf(having("review", alone.table)) + 0.02);
    const asked = server.texts.length;
    const second = await label(checked(first.table));
    expect([second.certified, second.teacher, server.texts.length]).toEqual([true, first.teacher, asked]);
  });

  test("a weak teacher gets no weight, and is not asked further", async () => {
    const server = await answering(({ text }) => CLASSES[text.length % CLASSES.length]);
    const [alone, result] = [await desk().label(tickets), await desk().label(tickets, "--model", server.url)];
    expect(result.table).toEqual(alone.table);
    expect(result.teacher.teacher).toBe(0);
    expect(result.teacher.consulted).toBeLessThan(10);
  });

  test("a local teacher keeps to its time", async () => {
    const { label, json } = desk();
    await label(tickets, "--model", modelFile(), "--teacher-seconds", 0.01);
    const { scoredRows, provenance } = await json("runs", "show", 1);
    // One batch.
    expect(scoredRows).toBeGreaterThan(0);
    expect(scoredRows).toBeLessThanOrEqual(8);
    expect(provenance.examples).toHaveLength(CLASSES.length);
  });
});

describe("files", () => {
  const small = (more) => tickets.slice(100, 200).map((row, at) => ({ ...row, ...more(at) }));
  const rowsOf = async (path) => (await Array.fromAsync(readTable(path))).flat().map(({ fields }) => fields);

  test.each(["csv", "tsv", "json", "jsonl", "xlsx", "parquet"])(
    "%s comes back whole, and can be labelled again",
    async (extension) => {
      const rows = small((at) => ({
        id: `00${at}`,
        note: ["=1+1", "'=2", 'a "b"\nc;d', "@me", "-5", "ünï 😀"][at % 6],
        confidence: "mine",
      }));
      const [{ json }, [first, second]] = [desk(), [`a.${extension}`, "b.jsonl"].map((name) => join(scratch(), name))];
      const result = await json("label", scratchFile("in.jsonl", jsonl(rows)), "--out", first);
      if (extension === "csv")
        expect(
          readCsv(first)
            .slice(0, 5)
            .map(({ note }) => note),
        ).toEqual(["'=1+1", "''=2", 'a "b"\nc;d', "'@me", "-5"]);
      expect((await rowsOf(first)).map((row) => ({ ...row, label: row.label ?? "" }))).toMatchObject(rows);
      expect(await json("label", first, "--out", second)).toMatchObject({
        labellingId: result.labellingId,
        check: result.check,
      });
      expect(Object.keys(readJsonl(second)[0]).slice(-5)).toEqual([
        "confidence",
        "credence_predicted",
        "credence_confidence",
        "credence_decision",
        "credence_id",
      ]);
    },
  );

  test("a spreadsheet's dialect, column order and blank texts are kept, and two columns make one text", async () => {
    const lines = small((at) => ({ at })).map(({ text, label, at }) =>
      `${at};Ticket;${at === 50 ? "" : text.replaceAll(/[;"]/g, "")};${label};x`.replace("Ticket;;", ";;"),
    );
    const [{ json }, [first, second]] = [desk(), ["a.csv", "b.csv"].map((name) => join(scratch(), name))];
    const result = await json(
      "label",
      scratchFile("in.csv", `\uFEFF;subject;body;Topic;2024\r\n${lines.join("\r\n")}`),
      "--text",
      "subject,body",
      "--out",
      first,
    );
    const written = readFileSync(first, "utf8").split("\n");
    expect([written[0], written[51]]).toEqual([
      "\uFEFF;subject;body;Topic;2024;predicted;confidence;decision;credence_id",
      expect.stringMatching(/^50;;;;x;;;review;c\w{9}-51$/),
    ]);
    expect((await json("label", first, "--out", second)).labellingId).toBe(result.labellingId);
  });

  test("a fully labelled file is written as it is", async () => {
    expect(await desk().label(tickets.slice(0, 140))).toMatchObject({
      certified: false,
      given: 140,
      check: 0,
      review: 0,
    });
  });

  test("no input, no other file and no filled-in labels are ever written over", async () => {
    const [{ run }, out] = [desk(), join(scratch(), "out.csv")];
    const input = writeCsv(
      join(scratch(), "in.csv"),
      small(() => ({})),
    );
    for (const code of [0, 0]) expect((await run("label", input, "--out", out)).code).toBe(code);
    writeCsv(out, checked(readCsv(out)));
    for (const target of [input, out, scratchFile("mine.csv", readFileSync(fixturePath("worth.json")))]) {
      const before = readFileSync(target);
      expect((await run("label", input, "--out", target)).code).toBe(2);
      expect(readFileSync(target)).toEqual(before);
    }
  });

  test.each([
    ["text\nhello there\n", [], "Name the classes with --options"],
    ["text,label\nhi,a\nho,c\n", ["--options", "a,b"], 'line 3: the label "c" is not one of'],
    ["text\nhello there\n", ["--options", "1,2"], "say nothing of what they mean"],
    ["text,label,predicted,confidence,decision\nhi,,a,,check\n", [], 'Move the labels to "label"'],
    ["text\nhello there\n", ["--target", "95"], "as in 0.95"],
  ])("%j %j is refused with its remedy", async (content, flags, message) => {
    const ended = await desk().run(
      "label",
      scratchFile("in.csv", content),
      "--out",
      join(scratch(), "o.csv"),
      ...flags,
    );
    expect(ended).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });
});

test("a student of a good teacher's soft labels learns, one of a blind teacher's does not, and either can be a policy", async () => {
  const { json, label } = desk();
  const dataset = (lead) => {
    const toRow = (row, at) => {
      const options = [0, 1, 3, 7].map(
        (step) => CLASSES[(CLASSES.indexOf(truthOf(row)) + step * (1 + (at % 2) * 2)) % CLASSES.length],
      );
      const logprobs = options.map((option, place) =>
        lead ? lead * Number(place === 0) : 5 * Number(place === at % 4),
      );
      return {
        source: "bank",
        type: "choice",
        state: row.text,
        options,
        gold_index: 0,
        teacher_option_logprobs: logprobs,
      };
    };
    const folder = scratch();
    for (const [split, from] of [
      ["train", 0],
      ["validation", 400],
      ["test", 800],
    ])
      writeFileSync(join(folder, `${split}.jsonl`), jsonl(tickets.slice(from, from + 400).map(toRow)));
    return folder;
  };
  const [good, blind] = [
    await json("student", dataset(3), "--save-policy", "pupil", "--trained-on", "soft"),
    await json("student", dataset(0)),
  ].map(({ sources }) => sources[0].students);
  expect(good.map(({ trainedOn, accuracy }) => [trainedOn, accuracy > 0.95])).toEqual([
    ["gold", true],
    ["soft", true],
    ["both", true],
  ]);
  expect(blind[1].p).toBeLessThan(0.001);
  expect(blind[1].onlyGold).toBeGreaterThan(blind[1].onlyThis);
  expect(accuracyOf(having("review", (await label(unlabelled, "--policy", "pupil")).table))).toBeGreaterThan(0.6);
});
