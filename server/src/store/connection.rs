//! Opening SQLite so that short-lived processes are quick and sandboxed ones can still read.

use std::time::{Duration, Instant};

use app::Result;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction, TransactionBehavior};

use super::failure::OrStorageError;
use super::{Layout, Store};
use crate::DataDir;
use crate::system::data_dir;

/// Each process that opens the store first reads the whole WAL, so it has to stay short.
const MAX_WAL_BYTES: u64 = 512 << 10;
/// A hook leaves a longer one to a command. Only another program, or a reader that stays for days,
/// lets it grow so far.
const MAX_HOOK_WAL_BYTES: u64 = 64 << 20;
/// SQLite's own wait backs off to 100 ms, and a writer that sleeps that long starves in a crowd.
const BUSY_SLICE: Duration = Duration::from_millis(20);
pub(super) const SMALL_CACHE_PAGES: u32 = 64;
pub(super) const READ_ONLY: OpenFlags =
    OpenFlags::SQLITE_OPEN_READ_ONLY.union(OpenFlags::SQLITE_OPEN_NO_MUTEX);

/// Leaving the WAL in place halves the cost of a write, and a reader without write access can only
/// open a WAL database whose side files exist.
pub(super) fn prepare(connection: &Connection, wait: Duration) -> rusqlite::Result<()> {
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    // Otherwise the partial index makes SQLite plan a kept statement again for each new value.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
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

/// Unless it is a hook's, its commits wait for the disk.
pub(crate) fn writer(store: &Store) -> Result<Connection> {
    match store.hook_deadline {
        Some(_) => {
            let connection = hasty_writer(store)?;
            // A hook reads most pages once, and fresh memory costs more than reading one again.
            let cache = connection.pragma_update(None, "cache_size", SMALL_CACHE_PAGES);
            cache.or_write_error(&store.dir).map(|()| connection)
        }
        None => writer_with(store, "FULL"),
    }
}

/// Its commits survive a killed process, but the last ones may not survive a power cut.
pub(super) fn hasty_writer(store: &Store) -> Result<Connection> {
    writer_with(store, "NORMAL")
}

fn writer_with(store: &Store, durability: &str) -> Result<Connection> {
    let dir = &store.dir;
    create_private_database(dir).or_write_error(dir)?;
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = open(dir, flags).or_write_error(dir)?;
    let deadline = store.deadline();
    // SQLite would otherwise empty a long WAL within a commit, ahead of a hook's reply.
    let settings = format!(
        "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA wal_autocheckpoint = 0; PRAGMA synchronous = {durability}"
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
    let checkpoint = |mode: &str| {
        let sql = format!("PRAGMA wal_checkpoint({mode})");
        connection.query_row(&sql, [], |row| row.get::<_, bool>("busy"))
    };
    // The first does the copying and keeps no writer out, which leaves little for the second.
    checkpoint("PASSIVE")?;
    checkpoint("TRUNCATE").map(|is_blocked| !is_blocked)
}

fn wal_bytes(dir: &DataDir) -> u64 {
    std::fs::metadata(dir.wal()).map_or(0, |wal| wal.len())
}

pub(super) fn may_empty_wal(store: &Store) -> bool {
    store.hook_deadline.is_none() || wal_bytes(&store.dir) <= MAX_HOOK_WAL_BYTES
}

pub(super) fn keep_wal_small(connection: &Connection, dir: &DataDir) {
    if wal_bytes(dir) > MAX_WAL_BYTES {
        // The write is already safe in the WAL, and the next one tries again.
        let _ = empty_wal(connection);
    }
}
