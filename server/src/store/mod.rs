//! The SQLite store. It knows rows only. Every access is one transaction: [`Store::read`] gives a
//! [`View`] and [`Store::write`] a [`Writer`], whose queries lie in the module of their subject.

mod arrivals;
mod clock;
pub(crate) mod connection;
mod copies;
mod exchange;
mod failure;
mod file_stamp;
mod history;
pub mod items;
pub(crate) mod limits;
pub mod links;
mod list;
mod notes;
mod pool;
pub mod projects;
mod records;
mod removal;
mod replica;
mod retention;
mod schema;
mod search;
mod sessions;
#[cfg(test)]
pub(crate) mod tests;
mod unsettled;
mod upkeep;
mod view;
mod watch;
mod wipe;

use std::cell::RefCell;

use std::time::{Duration, Instant};

use app::Result;
use chrono::{DateTime, Utc};
use rusqlite::Connection;

pub use arrivals::Merged;
pub(crate) use arrivals::Route;
pub use exchange::Topic;
pub use items::ProjectItem;
pub use list::Filter;
pub use notes::{Change, NewSession};
pub use removal::{Deletion, Tombstone};
pub use replica::Replica;
pub use schema::Layout;
pub use search::fold;
pub use sessions::SessionRef;
pub use view::{View, Writer};
pub use watch::Watcher;

pub(crate) use self::failure::OrStorageError;
use crate::{Config, DataDir};

const LOCK_WAIT: Duration = Duration::from_secs(3);
/// Between two transactions of a long job. A waiting writer looks at least this often.
const SLICE_PAUSE: Duration = Duration::from_millis(12);
const INDEXED_PER_WRITE: usize = 200;
const INDEXED_PER_TURN: usize = 1;

#[derive(Clone)]
pub struct Store {
    dir: DataDir,
    config: Config,
    fixed_time: Option<DateTime<Utc>>,
    hook_deadline: Option<Instant>,
    readers: Option<pool::Readers>,
}

impl Store {
    /// Touches nothing yet. The first write creates the folder and the database.
    pub fn new(dir: DataDir, config: Config) -> Self {
        Self {
            dir,
            config,
            fixed_time: None,
            hook_deadline: None,
            readers: None,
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

    /// Until when a hook may wait for anything. None outside hooks.
    pub fn hook_deadline(&self) -> Option<Instant> {
        self.hook_deadline
    }

    /// Keeps read-only connections open, for a process that reads many times.
    pub fn pooled(self) -> Self {
        Self {
            readers: Some(pool::Readers::default()),
            ..self
        }
    }

    /// With config.json as it is now, for a process that outlives changes to it. While that file is
    /// refused, no transcript is read.
    pub(crate) fn with_present_config(&self) -> Self {
        let config = Config::for_hooks(&self.dir, std::env::home_dir().as_deref());
        let closed = |_| Config {
            capture: false,
            ..Config::default()
        };
        Self {
            config: config.unwrap_or_else(closed),
            ..self.clone()
        }
    }

    /// For a read within a read, which must not wait for the connection that the outer one holds.
    fn unpooled(&self) -> Self {
        Self {
            readers: None,
            ..self.clone()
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
        if let Some(pooled) = self.readers.as_ref().and_then(|it| it.get(&self.dir)) {
            return self.read_on(&pooled, read);
        }
        if !self.dir.database().try_exists().or_read_error(&self.dir)? {
            return self.read_on(
                &Connection::open_in_memory().or_read_error(&self.dir)?,
                read,
            );
        }
        let connection = connection::reader(&self.dir, self.deadline()).or_read_error(&self.dir)?;
        self.read_on(&connection, read)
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

    /// Runs `write` in one immediate transaction, before the housekeeping. An
    /// error rolls all of it back.
    pub fn write<T>(&self, write: impl FnOnce(&Writer<'_>) -> Result<T>) -> Result<T> {
        self.write_on(&connection::writer(self)?, write)
    }

    /// A write whose preparation needs a read, on one connection. `prepare` holds no snapshot and no
    /// lock, so it may be slow.
    pub fn prepare_and_write<Read, Prepared, T>(
        &self,
        read: impl FnOnce(&View<'_>) -> Result<Read>,
        prepare: impl FnOnce(Result<Read>) -> Prepared,
        write: impl FnOnce(&Writer<'_>, Prepared) -> Result<T>,
    ) -> Result<T> {
        let connection = connection::writer(self)?;
        let prepared = prepare(self.read_on(&connection, read));
        self.write_on(&connection, |writer| write(writer, prepared))
    }

    fn write_on<T>(
        &self,
        connection: &Connection,
        write: impl FnOnce(&Writer<'_>) -> Result<T>,
    ) -> Result<T> {
        let indexed = self.hook_deadline.map_or(INDEXED_PER_WRITE, |_| 0);
        let (result, remains) = self.transact(connection, |writer| {
            Ok((write(writer)?, writer.tidy(indexed)?))
        })?;
        self.tidy_wal(connection, remains);
        Ok(result)
    }

    /// One connection for a hook's read, write and housekeeping.
    pub(crate) fn open(&self) -> Result<OpenStore<'_>> {
        Ok(OpenStore {
            store: self,
            connection: connection::writer(self)?,
            written: RefCell::default(),
        })
    }

    fn transact<T>(
        &self,
        connection: &Connection,
        write: impl FnOnce(&Writer<'_>) -> Result<T>,
    ) -> Result<T> {
        let transaction =
            connection::begin_write(connection, self.deadline()).or_write_error(&self.dir)?;
        let layout = Layout::of(&transaction, &self.dir)?;
        let layout = schema::migrate(&transaction, layout).or_write_error(&self.dir)?;
        let writer = Writer::new(View::new(&transaction, self, layout));

        let result = write(&writer)?;
        transaction.commit().or_write_error(&self.dir)?;
        Ok(result)
    }
}

/// A hook's connection. Its writes leave the upkeep to [`Self::keep_house`].
pub(crate) struct OpenStore<'a> {
    store: &'a Store,
    connection: Connection,
    written: RefCell<String>,
}

impl OpenStore<'_> {
    pub fn read<T>(&self, read: impl FnOnce(&View<'_>) -> Result<T>) -> Result<T> {
        self.store.read_on(&self.connection, read)
    }

    pub fn write<T>(&self, write: impl FnOnce(&Writer<'_>) -> Result<T>) -> Result<T> {
        self.store.transact(&self.connection, |writer| {
            let result = write(writer)?;
            self.written.swap(&writer.written);
            Ok(result)
        })
    }

    /// Runs after the reply, in batches small enough for a hook. `has_time` is for a moment at which
    /// the user is not waiting for the agent to begin.
    pub fn keep_house(self, has_time: bool) -> Result<()> {
        let (store, connection) = (self.store, &self.connection);
        // The agent waits for the process to end, so this waits for nobody: the next write does it.
        connection
            .busy_timeout(Duration::ZERO)
            .or_write_error(&store.dir)?;
        let hurried = store.clone().for_hook(Instant::now());
        let tidied = hurried.transact(connection, |writer| {
            writer.written.swap(&self.written);
            writer.tidy(if has_time { INDEXED_PER_TURN } else { 0 })
        });
        match tidied {
            Ok(remains) => hurried.tidy_wal(connection, remains),
            Err(error) if error.code == app::ErrorCode::DbBusy => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
