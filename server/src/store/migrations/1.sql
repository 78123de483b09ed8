-- Every name starts with `relay_`, so none can collide with the TypeScript Relay's upgrades.

-- Null on rows that the TypeScript Relay wrote, until a session starts in the same worktree.
ALTER TABLE sessions ADD COLUMN relay_project TEXT;
ALTER TABLE sessions ADD COLUMN relay_worktree TEXT;
-- Stand in for `status` and `pinned` while the store is at its version 3.
ALTER TABLE sessions ADD COLUMN relay_status TEXT;
ALTER TABLE sessions ADD COLUMN relay_pinned INTEGER NOT NULL DEFAULT 0;
ALTER TABLE session_updates ADD COLUMN relay_status TEXT;
-- Derived from the clues, so that a list need not load them.
ALTER TABLE sessions ADD COLUMN relay_title TEXT;
ALTER TABLE sessions ADD COLUMN relay_last_clue TEXT;
ALTER TABLE sessions ADD COLUMN relay_worked INTEGER NOT NULL DEFAULT 0;
-- `open`, `interrupted` or `limit`; null when the last turn finished.
ALTER TABLE sessions ADD COLUMN relay_turn TEXT;
ALTER TABLE sessions ADD COLUMN relay_resets_at TEXT;
-- `updated_at` as it was when the row's search words were written.
ALTER TABLE sessions ADD COLUMN relay_indexed_at TEXT;

CREATE TABLE relay_meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE relay_clues (
  session_id TEXT PRIMARY KEY REFERENCES sessions(id) ON DELETE CASCADE,
  notebook_json TEXT NOT NULL,
  progress_json TEXT NOT NULL
);
CREATE TABLE relay_search (
  session_id TEXT PRIMARY KEY REFERENCES sessions(id) ON DELETE CASCADE,
  words BLOB NOT NULL
);
-- Hashes of deleted sessions' identities, which `scan` leaves alone.
CREATE TABLE relay_deleted (identity TEXT PRIMARY KEY) WITHOUT ROWID;

-- `show` without a provider.
CREATE INDEX relay_by_session_id ON sessions(provider_session_id);
-- `latest`.
CREATE INDEX relay_by_agent ON sessions(provider, agent, updated_at DESC, id DESC);
-- The start hook, `handoff` and the project filter.
CREATE INDEX relay_by_project ON sessions(coalesce(relay_project, working_directory), updated_at DESC, id DESC);
-- Rows whose search words are out of date, whichever program changed them.
CREATE INDEX relay_unindexed ON sessions(id) WHERE relay_indexed_at IS NOT updated_at;
-- A list's total. SQLite counts by walking the narrowest index, and this one holds nothing.
CREATE INDEX relay_for_counting ON sessions(NULL);
