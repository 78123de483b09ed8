//! The SQLite store. Every access is one transaction: [`Store::read`] gives a [`View`] and
//! [`Store::write`] a [`Writer`].

mod chain;
mod connection;
mod failure;
mod list;
mod merge;
mod notes;
mod projects;
mod record;
mod removal;
mod schema;
mod search;
mod view;
mod watch;
mod writer;

use std::time::{Duration, Instant};

use app::Result;
use chrono::{DateTime, Utc};
use r2d2_sqlite::SqliteConnectionManager;
use rusqlite::Connection;

pub use list::Filter;
pub use merge::Merged;
pub use notes::{Change, NewSession};
pub use record::{Owed, Progress, Record};
pub use removal::Deletion;
pub use schema::Layout;
pub use search::fold;
pub use view::{SessionRef, View};
pub use watch::Watcher;
pub use writer::Writer;

use self::failure::OrStorageError;
use crate::{Config, DataDir, hook};

const LOCK_WAIT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Store {
    dir: DataDir,
    config: Config,
    fixed_time: Option<DateTime<Utc>>,
    hook_deadline: Option<Instant>,
    pool: Option<r2d2::Pool<SqliteConnectionManager>>,
}

impl Store {
    /// Touches nothing yet. The first write creates the folder and the database.
    pub fn new(dir: DataDir, config: Config) -> Self {
        Self {
            dir,
            config,
            fixed_time: None,
            hook_deadline: None,
            pool: None,
        }
    }

    /// Acts as if it were always `now`.
    pub fn at(self, now: DateTime<Utc>) -> Self {
        Self {
            fixed_time: Some(now),
            ..self
        }
    }

    /// Waits for locks only until `deadline`, and does not wait for the disk: a commit survives a
    /// killed process, though the last ones may not survive a power cut.
    pub fn for_hook(self, deadline: Instant) -> Self {
        Self {
            hook_deadline: Some(deadline),
            ..self
        }
    }

    /// Keeps read-only connections open, for a process that reads many times.
    pub fn pooled(self) -> Self {
        Self {
            pool: Some(connection::pool(&self.dir)),
            ..self
        }
    }

    pub fn dir(&self) -> &DataDir {
        &self.dir
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn now(&self) -> DateTime<Utc> {
        self.fixed_time.unwrap_or_else(Utc::now)
    }

    fn deadline(&self) -> Instant {
        self.hook_deadline
            .unwrap_or_else(|| Instant::now() + LOCK_WAIT)
    }

    /// Runs `read` on one snapshot. It needs no write access, and a missing store reads as empty.
    pub fn read<T>(&self, read: impl FnOnce(&View<'_>) -> Result<T>) -> Result<T> {
        if !self.dir.database().try_exists().or_read_error(&self.dir)? {
            return self.read_on(
                &Connection::open_in_memory().or_read_error(&self.dir)?,
                read,
            );
        }
        // Where the pool cannot connect, a fresh connection either works or says why.
        match self.pool.as_ref().and_then(|pool| pool.get().ok()) {
            Some(pooled) => self.read_on(&pooled, read),
            None => self.read_on(
                &connection::reader(&self.dir, self.deadline()).or_read_error(&self.dir)?,
                read,
            ),
        }
    }

    fn read_on<T>(
        &self,
        connection: &Connection,
        read: impl FnOnce(&View<'_>) -> Result<T>,
    ) -> Result<T> {
        // Dropping it rolls back, which also removes any stand-ins for missing tables.
        let transaction = connection
            .unchecked_transaction()
            .or_read_error(&self.dir)?;
        let layout = Layout::of(&transaction, &self.dir)?;
        schema::add_stand_ins(&transaction, layout).or_read_error(&self.dir)?;
        read(&View::new(&transaction, self, layout))
    }

    /// Runs `write` in one immediate transaction, after any hook events that were kept waiting and
    /// before retention. An error rolls all of it back.
    pub fn write<T>(&self, write: impl FnOnce(&Writer<'_>) -> Result<T>) -> Result<T> {
        self.write_on(&connection::writer(self)?, write)
    }

    fn write_on<T>(
        &self,
        connection: &Connection,
        write: impl FnOnce(&Writer<'_>) -> Result<T>,
    ) -> Result<T> {
        let transaction =
            connection::begin_write(connection, self.deadline()).or_write_error(&self.dir)?;
        let layout = Layout::of(&transaction, &self.dir)?;
        let layout = schema::migrate(&transaction, layout).or_write_error(&self.dir)?;
        let writer = Writer::new(View::new(&transaction, self, layout));
        let replayed = hook::spool::replay(&writer)?;
        let result = write(&writer)?;
        writer.tidy()?;
        transaction.commit().or_write_error(&self.dir)?;
        replayed.remove_files();
        connection::keep_wal_small(connection, &self.dir);
        Ok(result)
    }
}
