//! Whole copies of the store, through SQLite's backup API. A copy of the file alone would lack
//! whatever is still in the WAL.

mod copy;
mod kept;
mod restore;

use std::io::Read;
use std::path::{Path, PathBuf};

use app::{Error, ErrorCode, Result, text};
use rusqlite::Connection;

pub(crate) use self::kept::in_every_copy;
pub use self::kept::{Kept, delete, delete_in_copies};
pub use self::restore::Checked;
use crate::store::OrStorageError;
use crate::{DataDir, Store};

const SQLITE_HEADER: &[u8; 16] = b"SQLite format 3\0";

/// Writes one snapshot of the store to a file for the user alone, and returns how many sessions it
/// holds. No writer waits for it, and an earlier backup there stays whole until this one is.
pub fn save(store: &Store, file: &Path) -> Result<u64> {
    let dir = store.dir();
    let file = destination(dir, file)?;
    if store.read(|view| Ok(view.layout().base == 0))? {
        let folder = dir.path().display();
        return Err(Error::new(
            ErrorCode::NotFound,
            text!(
                "There is no store in {folder} yet, so nothing was backed up",
                "{folder}에 아직 저장소가 없어 백업하지 않았습니다"
            ),
        ));
    }
    let failed = |cause: &dyn std::fmt::Display| Error::file(&file, cause);
    let unfinished = tempfile::Builder::new()
        .prefix(".relay-backup-")
        .tempfile_in(file.parent().unwrap_or(&file))
        .map_err(|cause| failed(&cause.kind()))?
        .into_temp_path();
    let source = copy::open_store(dir).or_read_error(dir)?;
    let sessions = copy::to_file(&source, &unfinished).and_then(|written| {
        copy::verify(&written)?;
        count_sessions(&written)
    });
    let sessions = match sessions {
        Err(cause) if !copy::is_damage(&cause) => return Err(failed(&cause)),
        counted => counted.or_read_error(dir)?,
    };
    unfinished.persist(&file).map_err(|cause| failed(&cause))?;
    Ok(sessions)
}

/// The absolute path to write, if nothing but an earlier backup would be lost there.
fn destination(dir: &DataDir, file: &Path) -> Result<PathBuf> {
    let failed = |cause: std::io::Error| Error::file(file, cause);
    let path = dunce::canonicalize(file)
        .or_else(|_| std::path::absolute(file))
        .map_err(failed)?;
    let is_in_use = is_part_of_store(dir, &path) || beside(&path, "-wal").exists();
    let can_go = match path.metadata() {
        Ok(found) => found.is_file() && (found.len() == 0 || is_backup(&path)),
        Err(_) => true,
    };
    if can_go && !is_in_use {
        return Ok(path);
    }
    let path = path.display();
    Err(Error::invalid(text!(
        "{path} is not an earlier backup, so it was not written over",
        "{path}은(는) 이전 백업 파일이 아니어서 덮어쓰지 않았습니다"
    ))
    .with_hint(text!(
        "Name a new file, such as: relay backup relay-backup.db",
        "새 파일 이름을 지정하세요. 예: relay backup relay-backup.db"
    )))
}

fn is_backup(path: &Path) -> bool {
    let has_our_tables = |file: Connection| file.prepare("SELECT 1 FROM session_updates").map(drop);
    match copy::open_backup(path).and_then(has_our_tables) {
        Ok(()) => true,
        Err(cause) => copy::is_damage(&cause) && is_sqlite(path).unwrap_or(false),
    }
}

fn is_sqlite(path: &Path) -> std::io::Result<bool> {
    let mut start = Vec::new();
    let file = std::fs::File::open(path)?;
    file.take(SQLITE_HEADER.len() as u64)
        .read_to_end(&mut start)?;
    Ok(start == SQLITE_HEADER)
}

/// The database, last, and the files that SQLite keeps beside it.
fn store_files(dir: &DataDir) -> [PathBuf; 4] {
    ["-wal", "-shm", "-journal", ""].map(|suffix| beside(&dir.database(), suffix))
}

fn is_part_of_store(dir: &DataDir, path: &Path) -> bool {
    // The files that do not exist just now count too.
    let real = |path: &Path| {
        let in_real_folder = || {
            Some(
                dunce::canonicalize(path.parent()?)
                    .ok()?
                    .join(path.file_name()?),
            )
        };
        dunce::canonicalize(path).ok().or_else(in_real_folder)
    };
    real(path).is_some_and(|path| {
        store_files(dir)
            .iter()
            .any(|file| real(file).as_ref() == Some(&path))
    })
}

fn beside(database: &Path, suffix: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn count_sessions(connection: &Connection) -> rusqlite::Result<u64> {
    let count = connection.query_row("SELECT count(*) FROM sessions", [], |row| row.get(0));
    count.map(i64::unsigned_abs)
}
