export default `
ALTER TABLE datasets ADD about TEXT NOT NULL DEFAULT '{}'; -- JSON: its columns, licence and credit

-- Only ever appended to. An undo is an edit that puts the old values back.
CREATE TABLE dataset_edits (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
  undoes INTEGER,
  description TEXT NOT NULL,
  change TEXT NOT NULL -- JSON: the column, the rows, and their values before and after
) STRICT;

CREATE TABLE questions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE,
  instruction TEXT NOT NULL,
  options TEXT NOT NULL -- JSON: each with its description
) STRICT;

ALTER TABLE studies ADD answers TEXT; -- JSON: of each size's first draw, for every test row
ALTER TABLE labellings ADD outcomes TEXT; -- JSON: each row's decision and guess
`;
