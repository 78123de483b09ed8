//! Read-only connections that stay open, for a process that reads many times.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use r2d2::{Pool, PooledConnection};
use r2d2_sqlite::SqliteConnectionManager;

use super::LOCK_WAIT;
use super::connection::{READ_ONLY, SMALL_CACHE_PAGES, prepare};
use super::file_stamp::FileStamp;
use crate::DataDir;

#[derive(Clone, Default)]
pub(super) struct Readers(Arc<Mutex<Option<OfOneFile>>>);

struct OfOneFile {
    file: FileStamp,
    pool: Pool<SqliteConnectionManager>,
}

impl Readers {
    /// None where a connection of the caller's own has to find out what is wrong.
    pub fn get(&self, dir: &DataDir) -> Option<PooledConnection<SqliteConnectionManager>> {
        let file = FileStamp::of(dir);
        let mut open = self.0.lock().ok()?;
        // They would go on reading a file that has lost its name.
        open.take_if(|open| Some(&open.file) != file.as_ref());
        let file = file.filter(FileStamp::has_header)?;
        let open_now = || OfOneFile {
            file,
            pool: pool(dir),
        };
        let pool = open.get_or_insert_with(open_now).pool.clone();
        drop(open);
        pool.get().ok()
    }
}

fn pool(dir: &DataDir) -> Pool<SqliteConnectionManager> {
    let manager = SqliteConnectionManager::file(dir.database())
        .with_flags(READ_ONLY)
        .with_init(|connection| {
            prepare(connection, LOCK_WAIT)?;
            // Every write empties the cache anyway, and a full one would sit in an idle server.
            connection.pragma_update(None, "cache_size", SMALL_CACHE_PAGES)
        });
    Pool::builder()
        .max_size(4)
        .min_idle(Some(0))
        .idle_timeout(Some(Duration::from_secs(10)))
        .connection_timeout(Duration::from_millis(200))
        .build_unchecked(manager)
}
