export default `
CREATE TABLE datasets (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE, -- digest of the files and of how they were read
  name TEXT NOT NULL,
  origin TEXT NOT NULL,
  row_count INTEGER, -- null until the import is whole
  created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
) STRICT;

CREATE TABLE dataset_rows (
  dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
  position INTEGER NOT NULL,
  split TEXT,
  label TEXT,
  text TEXT NOT NULL,
  fields TEXT NOT NULL, -- the user's whole row, as JSON
  PRIMARY KEY (dataset_id, position)
) STRICT;

CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE, -- digest of everything that decides its prompts and scorer
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  provenance TEXT NOT NULL, -- JSON
  row_count INTEGER, -- null until all its rows are stored
  created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
  finished_at TEXT
) STRICT;

CREATE TABLE run_rows (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  position INTEGER NOT NULL,
  source TEXT NOT NULL,
  split TEXT,
  type TEXT NOT NULL,
  gold INTEGER,
  options TEXT NOT NULL, -- JSON, in canonical order
  wordings TEXT, -- JSON: how the options are put to the scorer, where that differs
  descriptions TEXT, -- JSON
  shown TEXT, -- JSON: the row's own order, in a run without common ones
  instruction TEXT NOT NULL,
  text TEXT NOT NULL,
  fields TEXT, -- the user's whole row, as JSON, where an output repeats it
  PRIMARY KEY (run_id, position)
) STRICT;

CREATE TABLE scores (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  position INTEGER NOT NULL,
  order_index INTEGER NOT NULL,
  logprobs TEXT NOT NULL, -- JSON, in canonical order
  kept_length INTEGER, -- of a text that was cut
  backend TEXT,
  prompt_key BLOB, -- digest of the scorer, the readout and the exact prompt; null where imported
  PRIMARY KEY (run_id, position, order_index)
) STRICT, WITHOUT ROWID;

CREATE INDEX scores_by_prompt ON scores (prompt_key) WHERE prompt_key IS NOT NULL;

CREATE TABLE jobs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  params TEXT NOT NULL, -- JSON
  state TEXT NOT NULL,
  status TEXT NOT NULL, -- JSON: progress, notes and outcome
  cancel_requested INTEGER NOT NULL DEFAULT 0,
  lease_token TEXT NOT NULL,
  lease_host TEXT NOT NULL,
  lease_pid INTEGER NOT NULL,
  renewed_at INTEGER NOT NULL -- milliseconds since 1970
) STRICT;

-- Facts that are slow to find and safe to forget, such as a model file's digest.
CREATE TABLE memos (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
`;
