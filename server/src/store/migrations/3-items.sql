-- A project's rules, the rules that were dropped, and what was forgotten. See store/items.rs.
CREATE TABLE relay_items (
  key TEXT PRIMARY KEY,
  is_forgetting INTEGER NOT NULL,
  -- Where the project lies on this machine, as far as that is known.
  project TEXT NOT NULL,
  item_json TEXT NOT NULL
) WITHOUT ROWID;
