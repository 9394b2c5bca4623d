import { join } from "node:path";
import { expect, test } from "vitest";
import { call } from "../../src-main/api/index.ts";
import { readTable } from "../../src-main/formats/tables/read.ts";
import { tableWriter } from "../../src-main/formats/tables/write.ts";
import { createRandom, shuffled } from "../../src-main/numerics/random.ts";
import { range } from "../../src-main/numerics/vectors.ts";
import { credenceJson } from "../support/cli.ts";
import { embeddedWorkspace } from "../support/desk.ts";
import { scratch, testContext } from "../support/scratch.ts";
import { tickets, truthOf } from "../support/tickets.ts";

const SEEDS = Number(process.env.SEQUENCES ?? 6);
const STEPS = 22;
const FORMATS = ["csv", "tsv", "jsonl", "json", "xlsx", "parquet"];
const GROUPS = ["bill", "card", "account"];

/** The same classes, for two questions whose answers differ. */
const QUESTIONS = [
  (row) => GROUPS.find((word) => truthOf(row).includes(word)) ?? "rest",
  (row) => GROUPS.find((word) => row.text.includes(word)) ?? "rest",
];

/** What a person has done, kept apart from anything that Credence says. */
class Person {
  folder = scratch();
  context = testContext({ workspace: embeddedWorkspace() });
  /** Each labelling: its input, the labels given so far by row id, and the output that is in hand. */
  works = [];
  /** By question's name: each class's present name. */
  names = new Map();
  files = 0;
  promises = 0;

  constructor(seed) {
    this.random = createRandom("sequences", seed);
  }

  pick = (items) => items[this.random.integer(0, items.length - 1)];
  path = (format) => join(this.folder, `${this.files++}.${format}`);
  ask = (name, input) => call(name, input, this.context);
  /** In another process. */
  elsewhere = (file) => credenceJson(["label", file, "--out", this.path("csv"), "--workspace", this.context.workspace]);
  nameOf = (work, label) => this.names.get(work.question)?.get(label) ?? label;

  async save(rows, format, path = this.path(format)) {
    await tableWriter(path)({ columns: Object.keys(rows[0]), rows: () => rows.values() });
    return path;
  }

  async begin(from, labelOf, question) {
    const rows = tickets
      .slice(from, from + 360)
      .map((row, at) => ({ id: `r${row.id}`, text: row.text, label: at < 90 ? labelOf(row) : null }));
    const work = {
      labelOf,
      question,
      format: "csv",
      labels: new Map(rows.flatMap(({ id, label }) => (label ? [[id, label]] : []))),
    };
    work.input = await this.save(rows, "csv");
    await this.run(work, work.input, { question, target: 0.8, check: 80 });
    this.works.push(work);
  }

  /** Runs `label`, and holds what it says against the file that it wrote. */
  async run(work, file, flags = {}) {
    const out = this.path(work.format);
    const result = await this.ask("label", { file, out, ...flags });
    const table = (await Array.fromAsync(readTable(out))).flat().map(({ fields }) => fields);
    expect(result.labellingId).toBe((work.id ??= result.labellingId));
    work.question ??= result.question;
    work.table = table;
    for (const row of table)
      expect([row.id, row.label || null]).toEqual([row.id, this.nameOf(work, work.labels.get(row.id)) ?? null]);
    const accepted = table.filter(({ decision }) => decision === "accept");
    expect([result.accepted, /these (\d+) accepted/.exec(result.promise)?.[1] ?? "0"]).toEqual([
      accepted.length,
      String(accepted.length),
    ]);
    const right = accepted.filter((row) => row.predicted === this.nameOf(work, work.labelOf(row)));
    expect(right.length).toBeGreaterThanOrEqual(Math.floor(result.target * accepted.length));
    expect(result.deltaSpent).toBeLessThanOrEqual(result.delta);
    this.promises += Number(result.certified);
  }

  async giveBack(work, flags) {
    const file = await this.save(work.table, work.format);
    for (const row of work.table) if (row.label && !work.labels.has(row.id)) work.labels.set(row.id, work.labelOf(row));
    await this.run(work, file, flags);
  }

  fill(work, decision, share) {
    const isFilled = (row) => row.decision === decision && !row.label && this.random.float() < share;
    work.table = work.table.map((row) =>
      isFilled(row) ? { ...row, label: this.nameOf(work, work.labelOf(row)) } : row,
    );
  }

  /** No label is lost, and none has moved to another labelling or question. */
  async checkAll() {
    for (const work of this.works) {
      const { labels } = await this.ask("labellings.labels", { id: work.id });
      const standing = [...new Map(labels.map(({ id, label }) => [id, label])).values()];
      expect(standing.sort()).toEqual([...work.labels.values()].map((label) => this.nameOf(work, label)).sort());
      expect((await this.ask("labellings.show", { id: work.id })).question).toBe(work.question);
    }
  }
}

const MOVES = {
  label: (person, work) => person.giveBack(work),
  "fill every check row": (person, work) => (person.fill(work, "check", 1), person.giveBack(work)),
  "fill part": (person, work) => (
    person.fill(work, person.pick(["check", "review", "accept"]), person.random.float() / 2),
    person.giveBack(work)
  ),
  sort: (person, work) => ((work.table = shuffled(work.table, person.random)), person.giveBack(work)),
  "delete rows": (person, work) => {
    const share = person.pick([0.02, 0.1, 0.6]);
    work.table = work.table.filter((_, row) => row === 0 || person.random.float() > share);
    return person.giveBack(work);
  },
  "save as another format": (person, work) => ((work.format = person.pick(FORMATS)), person.giveBack(work)),
  "start from the input again": (person, work) => person.run(work, work.input, { question: work.question }),
  "edit the question": async (person, work) => {
    const { question } = work;
    const names = person.names.get(question) ?? new Map([...GROUPS, "rest"].map((name) => [name, name]));
    const live = (await person.ask("questions.show", { question })).options
      .filter(({ rows }) => rows > 0)
      .map(({ name }) => name);
    const [from, into] = shuffled(live, person.random);
    const [kind, fresh] = [
      person.pick(live.length > 3 ? ["rename", "merge", "add"] : ["rename", "add"]),
      `topic ${person.files++}`,
    ];
    await person.ask(`questions.${kind}`, {
      question,
      ...{ rename: { from, to: fresh }, merge: { from, into }, add: { class: fresh } }[kind],
    });
    for (const [label, name] of names)
      if (name === from && kind !== "add") names.set(label, kind === "merge" ? into : fresh);
    person.names.set(question, names);
    await person.giveBack(work);
  },
  "run with other flags": (person, work) =>
    person.giveBack(work, person.pick([{ target: 0.7 }, { target: 0.8 }, { seed: person.files }, { check: 300 }])),
  fail: async (person, work) => {
    const before = await person.ask("labellings.show", { id: work.id });
    const filled = work.table.map((row) => ({ ...row, label: row.label || person.nameOf(work, work.labelOf(row)) }));
    const file = await person.save(filled, work.format);
    const fault = person.pick([
      { encoder: person.folder },
      { out: join(file, "out.csv") },
      { out: file },
      { question: "none such", options: "a,b" },
    ]);
    await expect(person.ask("label", { file, target: 0.99, ...fault })).rejects.toThrow();
    expect(await person.ask("labellings.show", { id: work.id })).toEqual(before);
  },
  "bring a similar file": (person, work) =>
    person.random.float() < 0.5
      ? person.begin(person.pick([0, 30]), person.pick(QUESTIONS))
      : person.begin(person.pick([0, 30, 200]), work.labelOf, work.question),
  "run two at once": async (person, work) => {
    const copies = [0, 1].map((half) => {
      const isOwn = (row, at) => row.decision === "check" && at % 2 === half;
      return work.table.map((row, at) =>
        isOwn(row, at) ? { ...row, label: person.nameOf(work, work.labelOf(row)) } : row,
      );
    });
    const files = await Array.fromAsync(copies, (rows) => person.save(rows, work.format));
    const [here, there] = await Promise.all([person.ask("label", { file: files[0] }), person.elsewhere(files[1])]);
    expect([here.labellingId, there.labellingId]).toEqual([work.id, work.id]);
    for (const row of copies.flat())
      if (row.label && !work.labels.has(row.id)) work.labels.set(row.id, work.labelOf(row));
    await person.giveBack(work);
  },
};

test.each(range(SEEDS))(
  "no sequence of steps loses or moves a label, or misstates a promise: seed %i",
  async (seed) => {
    const person = new Person(seed);
    await person.begin(0, QUESTIONS[0]);
    // Every kind of move once, and then any.
    const moves = shuffled(
      [...Object.keys(MOVES), ...range(STEPS - Object.keys(MOVES).length).map(() => person.pick(Object.keys(MOVES)))],
      person.random,
    );
    for (const [step, move] of ["fill every check row", ...moves].entries()) {
      await MOVES[move](person, person.pick(person.works))
        .then(() => person.checkAll())
        .catch((error) =>
          Promise.reject(
            Object.assign(error, { message: `After ${moves.slice(0, step).join(", ")}: ${error.message}` }),
          ),
        );
    }
    expect(person.promises).toBeGreaterThan(0);
  },
);
