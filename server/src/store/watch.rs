//! Noticing that another process has written to the store, or put another in its place.

use std::time::Instant;

use rusqlite::Connection;

use super::file_stamp::FileStamp;
use super::{Store, connection};
use crate::DataDir;

/// Cheap enough to ask twenty times a second: it looks at one file's metadata, and reads one counter
/// from the WAL's shared memory.
pub struct Watcher {
    dir: DataDir,
    file: Option<FileStamp>,
    connection: Option<Connection>,
    version: Option<i64>,
}

impl Watcher {
    pub fn new(store: &Store) -> Self {
        let mut watcher = Self {
            dir: store.dir.clone(),
            file: None,
            connection: None,
            version: None,
        };
        watcher.changed();
        watcher
    }

    /// Whether anything was committed since the last call. The store appearing, going or being
    /// replaced counts too.
    pub fn changed(&mut self) -> bool {
        let file = FileStamp::of(&self.dir);
        let file_changed = self.file != file;
        if file_changed {
            // It would go on reading a file that has lost its name.
            self.connection = None;
            self.file = file;
        }
        if self.connection.is_none() && self.file.is_some() {
            self.connection = connection::reader(&self.dir, Instant::now()).ok();
        }
        let read = |connection: &Connection| {
            connection
                .pragma_query_value(None, "data_version", |row| row.get(0))
                .ok()
        };
        let version = self.connection.as_ref().and_then(read);
        std::mem::replace(&mut self.version, version) != version || file_changed
    }
}
