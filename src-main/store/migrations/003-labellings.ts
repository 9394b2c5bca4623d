export default `
CREATE TABLE labellings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  origin TEXT NOT NULL, -- the file that it last read
  form TEXT NOT NULL, -- JSON: that file's columns and dialect
  settings TEXT NOT NULL, -- JSON
  text_count INTEGER NOT NULL, -- the different texts in that file
  version INTEGER NOT NULL DEFAULT 0, -- rises with each change, so that two processes cannot both take a look
  summary TEXT, -- JSON
  draw TEXT -- JSON
) STRICT;

-- A text keeps its number whatever happens to the file.
CREATE TABLE labelling_texts (
  labelling_id INTEGER NOT NULL REFERENCES labellings ON DELETE CASCADE,
  number INTEGER NOT NULL,
  text TEXT NOT NULL,
  picked INTEGER NOT NULL DEFAULT 0, -- for training
  PRIMARY KEY (labelling_id, number)
) STRICT;

CREATE TABLE labelling_rows (
  labelling_id INTEGER NOT NULL REFERENCES labellings ON DELETE CASCADE,
  position INTEGER NOT NULL,
  text_number INTEGER,
  label TEXT,
  mark TEXT, -- its decision in the file
  fields TEXT NOT NULL, -- JSON: the user's whole row, and which of its cells are dates
  PRIMARY KEY (labelling_id, position)
) STRICT;

-- Labels given outside the file. Only ever appended to: a text's last entry counts, and null takes one back.
CREATE TABLE answers (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  labelling_id INTEGER NOT NULL REFERENCES labellings ON DELETE CASCADE,
  text_number INTEGER NOT NULL,
  label TEXT,
  origin TEXT NOT NULL, -- check, train, review or table
  created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
) STRICT;

CREATE INDEX answers_by_text ON answers (labelling_id, text_number);

CREATE TABLE review_queue (
  labelling_id INTEGER NOT NULL REFERENCES labellings ON DELETE CASCADE,
  purpose TEXT NOT NULL, -- check, train or review
  place INTEGER NOT NULL,
  text_number INTEGER NOT NULL,
  suggestions TEXT NOT NULL, -- JSON
  PRIMARY KEY (labelling_id, purpose, place)
) STRICT;

CREATE TABLE looks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  labelling_id INTEGER NOT NULL REFERENCES labellings ON DELETE CASCADE,
  look TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE policies (
  name TEXT PRIMARY KEY,
  document TEXT NOT NULL -- JSON, as it is exported
) STRICT;
`;
