// Format 5's records, written without the store's own functions, which later formats will change.
import { randomUUID } from "node:crypto";
import type { Database } from "better-sqlite3";

const UNSURE = -1;

const labelKey = (label: string): string =>
  (
    label
      .normalize("NFC")
      .replace(/[\s_]+/g, " ")
      .trim() || label
  ).toLowerCase();

export const all = <Row>(database: Database, query: string, ...values: unknown[]): Row[] =>
  database.prepare<unknown[], Row>(query).all(...values);

export class OptionList {
  readonly options: { id: number; name: string; description: string; isListed: boolean }[] = [];
  readonly #ids = new Map<string, number>();

  /** A name that is new becomes an option. */
  idOf(name: string | null, isListed = false): number {
    if (name === null) return 0;
    if (/^\?+$/.test(name)) return UNSURE;
    const id = this.#ids.get(labelKey(name)) ?? this.options.length + 1;
    if (id > this.options.length) this.options.push({ id, name, description: "", isListed });
    this.#ids.set(labelKey(name), id);
    return id;
  }
}

export interface NewQuestion {
  id?: number;
  name: string;
  isNamed: boolean;
  instruction?: string;
  list: OptionList;
  isClosed: boolean;
  none?: number;
}

export function addQuestion(database: Database, question: NewQuestion): number {
  const { id = null, name, isNamed, instruction = null, list, isClosed, none } = question;
  let free = name;
  for (let count = 2; all(database, "SELECT 1 FROM questions WHERE name = ?", free).length > 0; count++)
    free = `${name}-${count}`;
  const { lastInsertRowid } = database
    .prepare("INSERT INTO questions VALUES (?, ?, ?, ?, 1, 1)")
    .run(id, randomUUID(), free, Number(isNamed));
  const definition = JSON.stringify({ options: list.options, isClosed, none, meaning: 0 });
  database
    .prepare("INSERT INTO question_versions VALUES (?, 1, ?, ?, ?)")
    .run(lastInsertRowid, list.options.length, instruction, definition);
  return Number(lastInsertRowid);
}

export function addDataset(
  database: Database,
  dataset: { name: string; origin: string; rows: number; about: object; isListed: boolean; filesKey?: string },
): number {
  const { name, origin, rows, about, isListed, filesKey = null } = dataset;
  const insert = `INSERT INTO datasets (key, name, origin, row_count, about, is_listed, files_key) VALUES (?, ?, ?, ?, ?, ?, ?)`;
  const values = [randomUUID(), name, origin, rows, JSON.stringify(about), Number(isListed), filesKey];
  return Number(database.prepare(insert).run(values).lastInsertRowid);
}

/** Makes a column's labels the answers to a question. */
export function addLabelColumn(
  database: Database,
  dataset: number,
  question: number,
  name: string,
  labels: number[],
): void {
  const insert = `INSERT INTO labels (dataset_id, question_id, source, chosen, is_correction, created_at, options)
    SELECT id, ?, origin, 'own', 0, created_at, ? FROM datasets WHERE id = ?`;
  const { lastInsertRowid } = database.prepare(insert).run(question, JSON.stringify(labels), dataset);
  database.prepare("INSERT INTO label_columns VALUES (?, ?, ?, 1, ?)").run(dataset, question, name, lastInsertRowid);
  database.prepare("UPDATE datasets SET question_id = ? WHERE id = ?").run(question, dataset);
}
