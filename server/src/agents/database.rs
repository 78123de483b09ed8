//! Reading an agent's own SQLite file.

use std::path::Path;
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rusqlite::{Connection, OpenFlags};

use super::transcripts::regular_length;
use crate::paths;

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b':');
const LOCK_PATIENCE: Duration = Duration::from_millis(100);

/// All that is read through it is of one moment.
pub fn open_read_only(path: &Path) -> Option<Connection> {
    regular_length(path)?;
    let path = paths::from_native(&dunce::canonicalize(path).ok()?)?;
    let is_in_use = ["-wal", "-journal"]
        .iter()
        .any(|side| Path::new(&format!("{path}{side}")).exists());
    // Even a reader would create the side files of a closed database, and leave them behind.
    let mode = if is_in_use { "mode=ro" } else { "immutable=1" };
    let root = if path.starts_with('/') { "" } else { "/" };
    let uri = format!(
        "file://{root}{}?{mode}",
        utf8_percent_encode(&path, ESCAPED_IN_URI)
    );
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let connection = Connection::open_with_flags(uri, flags).ok()?;
    connection.busy_timeout(LOCK_PATIENCE).ok()?;
    connection.execute_batch("BEGIN").ok()?;
    Some(connection)
}
