export default `
CREATE TABLE embeddings (
  key BLOB NOT NULL UNIQUE, -- digest of the encoder and the text
  vector BLOB NOT NULL -- float32
) STRICT;

CREATE TABLE studies (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE, -- digest of its rows, encoder, settings and runs
  name TEXT NOT NULL,
  result TEXT NOT NULL, -- JSON
  created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
) STRICT;
`;
