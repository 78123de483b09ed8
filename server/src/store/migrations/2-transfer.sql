-- When each part of a session last changed, and where it came from. A session has no row until it
-- changes or arrives.
CREATE TABLE relay_stamps (
  session_id TEXT PRIMARY KEY REFERENCES sessions(id) ON DELETE CASCADE,
  -- The name of the machine that last worked on it; null for this one.
  machine TEXT,
  lineage_json TEXT NOT NULL
) WITHOUT ROWID;
-- What `import` and `sync` have to remember, by topic. See store/exchange.rs.
CREATE TABLE relay_exchange (
  topic TEXT NOT NULL,
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (topic, key)
) WITHOUT ROWID;
