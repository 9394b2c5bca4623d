import type { Database } from "better-sqlite3";
import { moveLabellings } from "./labellings.ts";
import { addDataset, addLabelColumn, addQuestion, all, OptionList } from "./records.ts";
import { NEW_TABLES, OLD_TABLES } from "./schema.ts";

function moveQuestions(database: Database): void {
  type Old = { id: number; name: string; instruction: string; options: string };
  for (const { options, ...question } of all<Old>(database, "SELECT * FROM old_questions")) {
    const list = new OptionList();
    for (const { name, description } of JSON.parse(options) as { name: string; description: string }[]) {
      const id = list.idOf(name, true);
      if (id > 0) list.options[id - 1].description = description;
    }
    addQuestion(database, { ...question, isNamed: true, list, isClosed: true });
  }
}

/** A dataset's labels, as its edits left them, now answer a question of its own. Its edits can still be undone. */
function moveDatasetLabels(database: Database): void {
  database.exec(`DELETE FROM datasets WHERE row_count IS NULL OR replace(origin, '\\', '/') GLOB '*.files/[0-9]*/*/*.jsonl';
    UPDATE datasets SET files_key = key`);
  type Old = { id: number; name: string; column: string | null };
  for (const { id, name, column } of all<Old>(
    database,
    `SELECT id, name, about ->> 'label' AS "column" FROM datasets`,
  )) {
    const list = new OptionList();
    const spellings =
      "SELECT label FROM dataset_rows WHERE dataset_id = ? GROUP BY label ORDER BY count(*) DESC, label";
    for (const { label } of all<{ label: string | null }>(database, spellings, id)) list.idOf(label);
    const hasEdits = all(database, "SELECT 1 FROM dataset_edits WHERE dataset_id = ? LIMIT 1", id).length > 0;
    if (list.options.length === 0 && !hasEdits) continue;
    const labels = database
      .prepare<[number], string | null>("SELECT label FROM dataset_rows WHERE dataset_id = ? ORDER BY position")
      .pluck()
      .all(id)
      .map((label) => list.idOf(label));
    const clashes =
      "SELECT 1 FROM dataset_rows, json_each(fields) WHERE dataset_id = ? AND position = 0 AND lower(key) = 'label'";
    const heading = column ?? (all(database, clashes, id).length > 0 ? "credence_label" : "label");
    const question = addQuestion(database, { name: `${name}/${heading}`, isNamed: false, list, isClosed: false });
    addLabelColumn(database, id, question, heading, labels);
    database
      .prepare("UPDATE dataset_edits SET change = json_set(change, '$.questionId', ?) WHERE dataset_id = ?")
      .run(BigInt(question), id);
  }
}

/** Nothing says which dataset a run's copies came from, so they become an unlisted dataset of its own. */
function moveRunRows(database: Database): void {
  database.exec("DELETE FROM runs WHERE row_count IS NULL");
  for (const { id, name, rows } of all<{ id: number; name: string; rows: number }>(
    database,
    "SELECT id, name, row_count AS rows FROM runs",
  )) {
    const dataset = addDataset(database, { name, origin: `run ${id}`, rows, about: {}, isListed: false });
    for (const statement of [
      `INSERT INTO dataset_rows SELECT @dataset, position, NULL, NULL, text, coalesce(fields, json_object('text', text))
        FROM run_rows WHERE run_id = @id`,
      "UPDATE run_rows SET dataset_id = @dataset, dataset_row = position WHERE run_id = @id",
      "INSERT INTO run_inputs VALUES (@id, @dataset, NULL)",
    ])
      database.prepare(statement).run({ id, dataset });
  }
}

/** Texts stand in datasets alone, and every label answers a question. */
export default function oneQuestion(database: Database): void {
  database.exec(NEW_TABLES);
  moveQuestions(database);
  moveDatasetLabels(database);
  moveLabellings(database);
  moveRunRows(database);
  database.exec(OLD_TABLES);
}
