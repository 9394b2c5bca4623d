import { hash, randomUUID } from "node:crypto";
import type { Database } from "better-sqlite3";
import { sampleOf, testOf, type OldDraw, type OldLook, type Texts } from "./audit.ts";
import { addDataset, addLabelColumn, addQuestion, all, OptionList } from "./records.ts";

interface Old {
  id: number;
  name: string;
  origin: string;
  form: { columns: string[]; text: string[]; label: string; dialect: object };
  settings: {
    options?: string[];
    descriptions?: [string, string][];
    none?: string;
    encoder: string;
    target: number;
    delta: number;
    seed: number;
    policy?: string;
    teacher?: { scorer: string };
  };
  summary: (Record<string, unknown> & { classes: string[]; threshold: number | null }) | null;
  draw: OldDraw | null;
  outcomes: [decision: string, predicted: string | null, confidence: number | null][] | null;
}

const CARRIED = ["counts", "suspects", "method", "calibrated", "teacher", "drift", "advice"];

interface OldRow {
  text: number | null;
  label: string | null;
  mark: string | null;
  fields: string;
}

/** A text that has left the file comes back as a row that the layout leaves out, so that its labels and its turns stay. */
function readRows(database: Database, { id, form, draw, outcomes }: Old, looks: OldLook[]) {
  const rows = all<OldRow>(
    database,
    "SELECT text_number AS text, label, mark, fields FROM labelling_rows WHERE labelling_id = ? ORDER BY position",
    id,
  );
  const words = all<{ text: string; picked: number }>(
    database,
    "SELECT text, picked FROM labelling_texts WHERE labelling_id = ? ORDER BY number",
    id,
  );
  const present = rows.length;
  const rowsOf = words.map((): number[] => []);
  rows.forEach(({ text }, row) => text !== null && rowsOf[text].push(row));
  const sampled = [draw?.order ?? [], ...looks.map(({ checks }) => checks.map(([text]) => text))];
  const turns = sampled.map((texts) => Map.groupBy(texts, (text) => text));
  const rank = (row: number) =>
    rows[row].mark === "check" || outcomes?.[row]?.[0] === "check" ? 0 : rows[row].label === null ? 2 : 1;
  rowsOf.forEach((own, text) => {
    own.sort((first, second) => rank(first) - rank(second));
    const fields = JSON.stringify([{ [form.text[0]]: words[text].text }, []]);
    const needed = Math.max(1, ...turns.map((each) => each.get(text)?.length ?? 0));
    while (own.length < needed) own.push(rows.push({ text, label: null, mark: null, fields }) - 1);
  });
  const texts: Texts = { textOf: rows.map(({ text }) => text), rowsOf };
  return { rows, present, words, texts };
}

function optionsOf({ settings: { options = [], descriptions = [], none }, summary }: Old) {
  const list = new OptionList();
  for (const name of options) list.idOf(name, true);
  for (const name of summary?.classes ?? []) list.idOf(name);
  for (const [name, description] of descriptions) {
    const option = list.options[list.idOf(name) - 1];
    if (option) option.description = description;
  }
  return { list, none: none === undefined ? undefined : list.idOf(none) };
}

/** The test whose settings are the present ones: that of the promise, or else the last. */
function presentKey({ summary, settings, draw }: Old, looks: OldLook[]): string | undefined {
  const own = looks.filter(({ drawKey, target }) => drawKey === draw?.key && target === settings.target);
  return summary?.certified
    ? own.findLast(({ threshold }) => threshold === summary.threshold)?.key
    : own.findLast(({ frozen }) => !frozen)?.key;
}

function moveLabelling(database: Database, old: Old): void {
  const { id, name, origin, form, draw, summary, outcomes } = old;
  const { encoder, delta, seed, policy, teacher } = old.settings;
  const looks = all<{ look: string }>(database, "SELECT look FROM looks WHERE labelling_id = ? ORDER BY id", id).map(
    ({ look }) => JSON.parse(look) as OldLook,
  );
  const { rows, present, words, texts } = readRows(database, old, looks);
  const textAt = (row: number) => words[rows[row].text ?? -1]?.text ?? "";
  const { list, none } = optionsOf(old);

  // The bytes of its input were not kept, so it knows that file by its texts and labels.
  const input = rows.slice(0, present).map(({ label }, row) => [textAt(row).toLowerCase().replace(/\s+/g, ""), label]);
  const filesKey = hash("sha256", JSON.stringify([name, input]));
  const about = { text: form.text, label: form.label };
  const stem = name.replace(/\.\w+$/, "");
  const dataset = addDataset(database, { name: stem, origin, rows: rows.length, about, isListed: true, filesKey });
  const addRow = database.prepare("INSERT INTO dataset_rows VALUES (?, ?, NULL, NULL, ?, ?)");
  rows.forEach(({ fields }, row) => addRow.run(dataset, row, textAt(row), fields));

  const inFile = rows.map(({ label }) => list.idOf(label));
  type Answer = { text: number; label: string | null; origin: string; at: string };
  const answers = all<Answer>(
    database,
    "SELECT text_number AS text, label, origin, created_at AS at FROM answers WHERE labelling_id = ? ORDER BY id",
    id,
  ).map((answer) => ({ ...answer, option: list.idOf(answer.label) }));
  const signal = JSON.stringify([encoder, policy, teacher?.scorer, undefined]);
  const key = presentKey(old, looks);
  const tests = looks.map((look) => testOf(look, delta, look.key === key ? signal : look.key, texts, list));
  const guesses = rows.map((_, row) => (outcomes?.[row]?.[0] === "given" ? undefined : outcomes?.[row]));
  const predictions = {
    picks: guesses.map((outcome) => list.idOf(outcome?.[1] ?? null)),
    confidence: guesses.map((outcome) => outcome?.[2] ?? 0),
  };
  const isClosed = old.settings.options !== undefined;
  const question = addQuestion(database, { name: `${stem}/${form.label}`, isNamed: false, list, isClosed, none });

  addLabelColumn(database, dataset, question, form.label, inFile);
  const addLabel = database.prepare(
    "INSERT INTO labels (dataset_id, question_id, chosen, is_correction, created_at, rows, options) VALUES (?, ?, ?, 1, ?, ?, ?)",
  );
  const overruled = new Set<number>();
  for (const { text, option, origin, at } of answers) {
    const [row] = texts.rowsOf[text];
    addLabel.run(dataset, question, origin === "table" ? "own" : origin, at, `[${row}]`, `[${option}]`);
    if (texts.rowsOf[text].some((copy) => inFile[copy] !== 0)) overruled.add(row);
  }
  // A label in the file overruled those given elsewhere, and still does.
  for (const row of overruled)
    addLabel.run(dataset, question, "own", answers.at(-1)?.at, `[${row}]`, `[${inFile[row]}]`);

  const used = all<{ document: string }>(database, "SELECT document FROM policies WHERE name = ?", policy ?? null).at(
    0,
  );
  const settings = { ...old.settings, options: undefined, descriptions: undefined, none: undefined };
  const uid = `c${hash("sha256", randomUUID()).slice(0, 9)}`;
  database
    .prepare("INSERT INTO labellings VALUES (?, ?, ?, ?, ?, '', ?, ?, 0, NULL, ?)")
    .run(id, uid, name, dataset, question, origin, JSON.stringify(settings), summary && JSON.stringify(summary));
  const picked = words.flatMap(({ picked }, text) => (picked ? texts.rowsOf[text][0] : []));
  const sample = draw ?? { key: "", seed, declared: false, order: [], next: 0, checks: [], size: 0 };
  const parts = {
    layouts: { form, rows: [...rows.keys()].slice(0, present), cells: [] },
    audits: { seed, sample: sampleOf(sample, texts), unused: [], picked, tests },
    predictors: summary && {
      predictions,
      classes: summary.classes.map((each) => list.idOf(each)),
      trainingLabels: summary.trainingLabels,
      // Its check rows' guesses were never stored, so what rests on them stands until the next fit.
      carried: Object.fromEntries(CARRIED.map((name) => [name, summary[name]])),
    },
    used_policies: used && (JSON.parse(used.document) as object),
  };
  for (const [table, state] of Object.entries(parts))
    if (state) database.prepare(`INSERT INTO ${table} VALUES (?, ?)`).run(id, JSON.stringify(state));
}

export function moveLabellings(database: Database): void {
  for (const { id } of all<{ id: number }>(database, "SELECT id FROM old_labellings")) {
    const [stored] = all<Record<string, string | null>>(database, "SELECT * FROM old_labellings WHERE id = ?", id);
    const parsed = ["form", "settings", "summary", "draw", "outcomes"].map((name): [string, unknown] => [
      name,
      JSON.parse(stored[name] ?? "null"),
    ]);
    moveLabelling(database, { ...stored, ...Object.fromEntries(parsed) } as unknown as Old);
  }
}
