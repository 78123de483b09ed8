//! Reading an agent's own SQLite file.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rusqlite::{Connection, OpenFlags};

use super::transcripts::regular_length;
use crate::system::paths;

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b':');
const LOCK_PATIENCE: Duration = Duration::from_millis(100);

thread_local! {
    static IS_IN_HOOK: Cell<bool> = const { Cell::new(false) };
    static LAST_OPENED: RefCell<Option<(String, Rc<Connection>)>> = const { RefCell::new(None) };
}

/// A hook looks at the transcript several times, and opening costs a millisecond for the schema.
/// Only a process that is about to end may keep another program's database open.
pub fn keep_open_for_hook() {
    IS_IN_HOOK.set(true);
    LAST_OPENED.set(None);
}

/// All that is read through it is of one moment.
pub fn open_read_only(path: &Path) -> Option<Rc<Connection>> {
    let uri = uri(path)?;
    if let Some((_, kept)) = LAST_OPENED
        .with_borrow(Clone::clone)
        .filter(|(kept, _)| *kept == uri)
    {
        return Some(kept);
    }
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let connection = Rc::new(Connection::open_with_flags(&uri, flags).ok()?);
    connection.busy_timeout(LOCK_PATIENCE).ok()?;
    connection.execute_batch("BEGIN").ok()?;
    LAST_OPENED.set(IS_IN_HOOK.get().then(|| (uri, connection.clone())));
    Some(connection)
}

fn uri(path: &Path) -> Option<String> {
    regular_length(path)?;
    let path = paths::from_native(&dunce::canonicalize(path).ok()?)?;
    let is_in_use = ["-wal", "-journal"]
        .iter()
        .any(|side| Path::new(&format!("{path}{side}")).exists());
    // Even a reader would create the side files of a closed database, and leave them behind.
    let mode = if is_in_use { "mode=ro" } else { "immutable=1" };
    let root = if path.starts_with('/') { "" } else { "/" };
    let path = utf8_percent_encode(&path, ESCAPED_IN_URI);
    Some(format!("file://{root}{path}?{mode}"))
}
