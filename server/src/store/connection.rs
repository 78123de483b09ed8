//! Opening SQLite so that short-lived processes are quick and sandboxed ones can still read.

use std::time::{Duration, Instant};

use app::Result;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use r2d2_sqlite::SqliteConnectionManager;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction, TransactionBehavior};

use super::failure::OrStorageError;
use super::{LOCK_WAIT, Layout, Store};
use crate::{DataDir, data_dir};

/// Each process that opens the store first reads the whole WAL, so it has to stay short.
const MAX_WAL_BYTES: u64 = 512 << 10;
/// SQLite's own wait backs off to 100 ms, and a writer that sleeps that long starves in a crowd.
const BUSY_SLICE: Duration = Duration::from_millis(20);
pub(super) const SMALL_CACHE_PAGES: u32 = 64;
const READ_ONLY: OpenFlags =
    OpenFlags::SQLITE_OPEN_READ_ONLY.union(OpenFlags::SQLITE_OPEN_NO_MUTEX);

/// Leaving the WAL in place halves the cost of a write, and a reader without write access can only
/// open a WAL database whose side files exist.
fn prepare(connection: &Connection, wait: Duration) -> rusqlite::Result<()> {
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    connection.busy_timeout(wait)?;
    connection.pragma_update(None, "temp_store", "MEMORY")
}

/// SQLite takes a file of one byte for an empty one, and would write over it.
fn open(dir: &DataDir, flags: OpenFlags) -> rusqlite::Result<Connection> {
    if dir.database().metadata().is_ok_and(|file| file.len() == 1) {
        let cause = rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_NOTADB);
        return Err(rusqlite::Error::SqliteFailure(cause, None));
    }
    Connection::open_with_flags(dir.database(), flags)
}

pub(crate) fn reader(dir: &DataDir, deadline: Instant) -> rusqlite::Result<Connection> {
    let connection = open(dir, READ_ONLY)?;
    let opened = prepare(
        &connection,
        deadline.saturating_duration_since(Instant::now()),
    )
    .and_then(|()| connection.pragma_query_value(None, "user_version", |_| Ok(())));
    match opened {
        // Another program closed the store and removed the side files, which we may not create.
        // With no WAL, the main file is the whole store.
        Err(error) if is_refused(&error) && !dir.wal().exists() => {
            let path = dir.database();
            let uri = format!(
                "file:{}?immutable=1",
                utf8_percent_encode(&path.to_string_lossy(), NON_ALPHANUMERIC)
            );
            let connection =
                Connection::open_with_flags(uri, READ_ONLY | OpenFlags::SQLITE_OPEN_URI)?;
            prepare(&connection, Duration::ZERO).map(|()| connection)
        }
        other => other.map(|()| connection),
    }
}

fn is_refused(error: &rusqlite::Error) -> bool {
    matches!(
        error.sqlite_error_code(),
        Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly)
    )
}

pub(super) fn pool(dir: &DataDir) -> r2d2::Pool<SqliteConnectionManager> {
    let manager = SqliteConnectionManager::file(dir.database())
        .with_flags(READ_ONLY)
        .with_init(|connection| {
            prepare(connection, LOCK_WAIT)?;
            // Every write empties the cache anyway, and a full one would sit in an idle server.
            connection.pragma_update(None, "cache_size", SMALL_CACHE_PAGES)
        });
    r2d2::Pool::builder()
        .max_size(4)
        .min_idle(Some(0))
        .idle_timeout(Some(Duration::from_secs(60)))
        .connection_timeout(Duration::from_millis(200))
        .build_unchecked(manager)
}

pub(crate) fn writer(store: &Store) -> Result<Connection> {
    let dir = &store.dir;
    create_private_database(dir).or_write_error(dir)?;
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = open(dir, flags).or_write_error(dir)?;
    let deadline = store.deadline();
    let durability = if store.hook_deadline.is_some() {
        "NORMAL"
    } else {
        "FULL"
    };
    let settings = format!(
        "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = {durability}"
    );
    let journal: String = until(deadline, || {
        prepare(&connection, BUSY_SLICE)?;
        connection.execute_batch(&settings)?;
        connection.pragma_query_value(None, "journal_mode", |row| row.get(0))
    })
    .or_write_error(dir)?;
    if journal != "wal" {
        // A store that we refuse must stay as it is, so look before switching.
        connection
            .busy_timeout(deadline.saturating_duration_since(Instant::now()))
            .or_write_error(dir)?;
        Layout::of(
            &*connection.unchecked_transaction().or_write_error(dir)?,
            dir,
        )?;
        connection.busy_timeout(BUSY_SLICE).or_write_error(dir)?;
        until(deadline, || {
            connection.pragma_update(None, "journal_mode", "WAL")
        })
        .or_write_error(dir)?;
    }
    Ok(connection)
}

fn create_private_database(dir: &DataDir) -> std::io::Result<()> {
    let path = dir.database();
    match std::fs::metadata(&path) {
        #[cfg(unix)]
        Ok(metadata) => {
            use std::os::unix::fs::PermissionsExt;
            let mode = metadata.permissions().mode();
            if mode & 0o077 != 0 {
                // Some file systems have no modes, and the store works on them all the same.
                let _ =
                    std::fs::set_permissions(&path, std::fs::Permissions::from_mode(mode & 0o700));
            }
            Ok(())
        }
        #[cfg(not(unix))]
        Ok(_) => Ok(()),
        Err(_) => {
            dir.create()?;
            data_dir::private_file().append(true).open(&path).map(drop)
        }
    }
}

pub(super) fn begin_write(
    connection: &Connection,
    deadline: Instant,
) -> rusqlite::Result<Transaction<'_>> {
    until(deadline, || {
        Transaction::new_unchecked(connection, TransactionBehavior::Immediate)
    })
}

/// Repeats `attempt` while the store is busy. The first switch to WAL ignores SQLite's own wait.
pub(crate) fn until<T>(
    deadline: Instant,
    attempt: impl Fn() -> rusqlite::Result<T>,
) -> rusqlite::Result<T> {
    loop {
        match attempt() {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                    && Instant::now() < deadline =>
            {
                std::thread::sleep(Duration::from_millis(2));
            }
            result => return result,
        }
    }
}

/// Moves the WAL into the database and empties it, and says whether readers allowed that.
pub(crate) fn empty_wal(connection: &Connection) -> rusqlite::Result<bool> {
    connection
        .query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))
        .map(|blocked: bool| !blocked)
}

pub(super) fn keep_wal_small(connection: &Connection, dir: &DataDir) {
    if std::fs::metadata(dir.wal()).is_ok_and(|wal| wal.len() > MAX_WAL_BYTES) {
        // The write is already safe in the WAL, and the next one tries again.
        let _ = empty_wal(connection);
    }
}
