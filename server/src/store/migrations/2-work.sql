-- `subject` is the other session for `took`, `taken` and `run`, the reset for `limit`, and the text for `message`.
CREATE TABLE relay_moves (
  session_id TEXT NOT NULL REFERENCES sessions(id) ON DELETE CASCADE,
  kind TEXT NOT NULL,
  at TEXT NOT NULL,
  subject TEXT NOT NULL,
  PRIMARY KEY (session_id, kind, at, subject)
) WITHOUT ROWID;
