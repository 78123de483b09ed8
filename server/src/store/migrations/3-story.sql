-- As JSON: the files that the entry's turn edited, and whether entries were dropped ahead of it.
ALTER TABLE relay_story ADD COLUMN details TEXT;
