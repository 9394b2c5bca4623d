export const NEW_TABLES = `
ALTER TABLE questions RENAME TO old_questions;

CREATE TABLE questions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  uid TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  is_named INTEGER NOT NULL, -- by a person
  is_listed INTEGER NOT NULL DEFAULT 1, -- a removed one stays, unlisted, while labels answer it
  version INTEGER NOT NULL
) STRICT;

CREATE UNIQUE INDEX questions_by_name ON questions (name) WHERE is_listed;

CREATE TABLE question_versions (
  question_id INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
  version INTEGER NOT NULL,
  option_count INTEGER NOT NULL,
  instruction TEXT,
  definition TEXT NOT NULL, -- JSON: the options, and the rest
  PRIMARY KEY (question_id, version)
) STRICT;

ALTER TABLE datasets ADD files_key TEXT; -- its key before any edit
ALTER TABLE datasets ADD is_listed INTEGER NOT NULL DEFAULT 1; -- an unlisted one stays while anything points at its rows
ALTER TABLE datasets ADD question_id INTEGER REFERENCES questions ON DELETE SET NULL; -- whose labels it shows first

-- Only ever appended to. A record holds the labels that were given together, and a row's last one counts.
CREATE TABLE labels (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  uid TEXT NOT NULL DEFAULT (lower(hex(randomblob(8)))),
  dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
  question_id INTEGER NOT NULL REFERENCES questions,
  author TEXT,
  source TEXT, -- the file that brought them
  chosen TEXT NOT NULL, -- how their rows were: check, train, review or own
  is_correction INTEGER NOT NULL, -- given with the earlier label in view
  created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
  rows TEXT, -- JSON; null for every row in order
  options TEXT NOT NULL -- JSON: an option's id, -1 for unsure, or 0 for no label
) STRICT;

CREATE INDEX labels_by_question ON labels (question_id, dataset_id);

-- The columns of a dataset's file that answer a question.
CREATE TABLE label_columns (
  dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
  question_id INTEGER NOT NULL REFERENCES questions,
  name TEXT NOT NULL,
  is_own INTEGER NOT NULL, -- the question's first version was made from this column alone
  labels_id INTEGER NOT NULL, -- the record of what the column held, or 0
  PRIMARY KEY (dataset_id, question_id)
) STRICT;

CREATE TABLE run_inputs (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  dataset_id INTEGER NOT NULL REFERENCES datasets,
  question_id INTEGER, -- whose labels are its right answers; it may since have been removed
  PRIMARY KEY (run_id, dataset_id)
) STRICT;

ALTER TABLE run_rows ADD dataset_id INTEGER;
ALTER TABLE run_rows ADD dataset_row INTEGER;
ALTER TABLE jobs ADD pinned TEXT; -- JSON: the datasets and questions that it began with

ALTER TABLE labellings RENAME TO old_labellings;
ALTER TABLE review_queue RENAME TO old_review_queue;

CREATE TABLE labellings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  uid TEXT NOT NULL UNIQUE, -- the start of each credence_id
  name TEXT NOT NULL,
  dataset_id INTEGER NOT NULL REFERENCES datasets,
  question_id INTEGER NOT NULL REFERENCES questions,
  scope TEXT NOT NULL, -- digest of the rows that it began with, where those were not all
  origin TEXT NOT NULL, -- the file that it last read
  settings TEXT NOT NULL, -- JSON
  revision INTEGER NOT NULL DEFAULT 0, -- rises with each step, so that two processes cannot both make a test
  summary_stamp TEXT, -- what its summary was made from
  summary TEXT -- JSON
) STRICT;

-- The large parts of a labelling, each as JSON.
CREATE TABLE audits (labelling_id INTEGER PRIMARY KEY REFERENCES labellings ON DELETE CASCADE, state TEXT NOT NULL) STRICT;
CREATE TABLE predictors (labelling_id INTEGER PRIMARY KEY REFERENCES labellings ON DELETE CASCADE, state TEXT NOT NULL) STRICT;
CREATE TABLE layouts (labelling_id INTEGER PRIMARY KEY REFERENCES labellings ON DELETE CASCADE, state TEXT NOT NULL) STRICT;
CREATE TABLE used_policies (labelling_id INTEGER PRIMARY KEY REFERENCES labellings ON DELETE CASCADE, state TEXT NOT NULL) STRICT;

CREATE TABLE review_queue (
  labelling_id INTEGER NOT NULL REFERENCES labellings ON DELETE CASCADE,
  place INTEGER NOT NULL,
  purpose TEXT NOT NULL, -- check, train or review
  position INTEGER NOT NULL,
  suggestions TEXT NOT NULL, -- JSON
  PRIMARY KEY (labelling_id, place)
) STRICT;

-- Rows whose guesses the window has shown.
CREATE TABLE seen_rows (
  labelling_id INTEGER NOT NULL REFERENCES labellings ON DELETE CASCADE,
  position INTEGER NOT NULL,
  PRIMARY KEY (labelling_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE outputs (
  path TEXT PRIMARY KEY,
  labelling_id INTEGER NOT NULL REFERENCES labellings ON DELETE CASCADE,
  labels_id INTEGER NOT NULL, -- the last record of labels when it was written
  written TEXT NOT NULL, -- digest of its bytes
  returned TEXT -- the same, when its labels were last taken in
) STRICT;
`;

export const OLD_TABLES = `
DROP TABLE old_questions;
DROP TABLE old_review_queue;
DROP TABLE looks;
DROP TABLE answers;
DROP TABLE labelling_rows;
DROP TABLE labelling_texts;
DROP TABLE old_labellings;
ALTER TABLE dataset_rows DROP label;
ALTER TABLE run_rows DROP text;
ALTER TABLE run_rows DROP fields;
`;
