//! Copying one SQLite database into another, and checking the result.

use std::path::Path;
use std::time::{Duration, Instant};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use rusqlite::backup::{Backup, StepResult};
use rusqlite::{Connection, ErrorCode, OpenFlags, Result, ffi};

use super::beside;
use crate::DataDir;
use crate::store::connection;

const LOCK_WAIT: Duration = Duration::from_secs(3);

pub(super) fn open_store(dir: &DataDir) -> Result<Connection> {
    connection::reader(dir, Instant::now() + LOCK_WAIT)
}

/// Leaves nothing beside the file, which may lie on a disk that cannot be written.
pub(super) fn open_backup(path: &Path) -> Result<Connection> {
    let read_only = OpenFlags::SQLITE_OPEN_READ_ONLY;
    // In a copy of a whole data folder, the newest sessions are in the WAL.
    if beside(path, "-wal").exists() {
        return Connection::open_with_flags(path, read_only);
    }
    let path = path.to_string_lossy();
    let uri = format!(
        "file:{}?immutable=1",
        utf8_percent_encode(&path, NON_ALPHANUMERIC)
    );
    Connection::open_with_flags(uri, read_only | OpenFlags::SQLITE_OPEN_URI)
}

/// Copies `source` over the file at `path`, which has to exist, so that its mode is the caller's.
pub(super) fn to_file(source: &Connection, path: &Path) -> Result<Connection> {
    let mut target = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    finish(&Backup::new(source, &mut target)?)?;
    // The pages say that they belong with a WAL, and the copy is to be one file.
    match target.pragma_update(None, "journal_mode", "DELETE") {
        Err(cause) if !is_damage(&cause) => Err(cause),
        _ => Ok(target),
    }
}

/// Takes the target's write lock, and copies nothing yet.
pub(super) fn lock(backup: &Backup<'_, '_>) -> Result<()> {
    step(backup, 0)
}

/// In one step, since a copy in several starts again whenever a hook writes between two of them.
pub(super) fn finish(backup: &Backup<'_, '_>) -> Result<()> {
    step(backup, -1)
}

fn step(backup: &Backup<'_, '_>, pages: i32) -> Result<()> {
    connection::until(Instant::now() + LOCK_WAIT, || match backup.step(pages)? {
        StepResult::Done | StepResult::More => Ok(()),
        _ => Err(failure(ffi::SQLITE_BUSY, "database is locked".to_owned())),
    })
}

/// Reads every page and index. What is wrong with them comes back as damage.
pub(super) fn verify(database: &Connection) -> Result<()> {
    let finding: String = database.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    match finding.as_str() {
        "ok" => Ok(()),
        _ => Err(failure(ffi::SQLITE_CORRUPT, finding.replace('\n', " "))),
    }
}

pub(super) fn is_damage(error: &rusqlite::Error) -> bool {
    matches!(
        error.sqlite_error_code(),
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
    )
}

fn failure(code: i32, message: String) -> rusqlite::Error {
    rusqlite::Error::SqliteFailure(ffi::Error::new(code), Some(message))
}
