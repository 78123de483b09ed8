-- When a session was last imported or restored. Retention counts from then.
CREATE TABLE relay_arrivals (
  session_id TEXT PRIMARY KEY REFERENCES sessions(id) ON DELETE CASCADE,
  at TEXT NOT NULL
) WITHOUT ROWID;
