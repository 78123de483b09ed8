//! Noticing that another process has written to the store.

use std::time::Instant;

use rusqlite::Connection;

use super::{Store, connection};
use crate::DataDir;

/// Cheap enough to ask ten times a second: it reads one counter from the WAL's shared memory.
pub struct Watcher {
    dir: DataDir,
    connection: Option<Connection>,
    version: Option<i64>,
}

impl Watcher {
    pub fn new(store: &Store) -> Self {
        let mut watcher = Self {
            dir: store.dir.clone(),
            connection: None,
            version: None,
        };
        watcher.changed();
        watcher
    }

    /// Whether anything was committed since the last call. The store appearing counts too.
    pub fn changed(&mut self) -> bool {
        if self.connection.is_none() && self.dir.database().exists() {
            self.connection = connection::reader(&self.dir, Instant::now()).ok();
        }
        let read = |connection: &Connection| {
            connection
                .pragma_query_value(None, "data_version", |row| row.get(0))
                .ok()
        };
        let version = self.connection.as_ref().and_then(read);
        std::mem::replace(&mut self.version, version) != version
    }
}
