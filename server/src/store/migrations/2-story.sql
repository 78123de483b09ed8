-- One row an entry, so that a hook writes only what is new.
CREATE TABLE relay_story (
  session_id TEXT NOT NULL REFERENCES sessions(id) ON DELETE CASCADE,
  entry_id TEXT NOT NULL,
  at TEXT NOT NULL,
  kind TEXT NOT NULL,
  position INTEGER,
  text TEXT NOT NULL,
  UNIQUE (session_id, entry_id)
);
