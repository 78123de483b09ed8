//! Putting a backup in the store's place.

use std::path::Path;

use app::api::Paging;
use app::{Error, ErrorCode, Result, Shell, Text, text};
use rusqlite::Connection;
use rusqlite::backup::Backup;

use super::kept::{self, Kept, Scratch};
use super::{copy, count_sessions, is_part_of_store, is_sqlite, store_files};
use crate::store::{Filter, OrStorageError, connection};
use crate::{DataDir, Store};

/// A backup that is whole and that this Relay can read. It has been copied to the store's own
/// disk, so what is restored is what was checked, and the lock never waits for a slow drive.
pub struct Checked<'a> {
    store: &'a Store,
    // Declared before its folder, so that it is closed before that is removed.
    source: Connection,
    _folder: Scratch,
    pub sessions: u64,
}

impl<'a> Checked<'a> {
    pub fn of(store: &'a Store, file: &Path) -> Result<Self> {
        let dir = store.dir();
        let path = look_at(dir, file)?;
        kept::remove_unfinished(dir);
        let folder = Scratch::new(dir)?;
        let original = copy::open_backup(&path).map_err(|cause| Error::file(file, cause))?;
        let copied = copy::to_file(&original, &folder.database())
            .and_then(|source| copy::verify(&source).map(|()| source));
        let source = match copied {
            Err(cause) if copy::is_damage(&cause) => return Err(damaged(file, &cause)),
            copied => copied.or_write_error(dir)?,
        };
        let page_size = page_size(&source).or_read_error(dir)?;
        // SQLite fills a last page that was cut short with zeros, and does not always notice.
        if path
            .metadata()
            .is_ok_and(|found| found.len() % u64::from(page_size) != 0)
        {
            return Err(damaged(file, &"cut short"));
        }
        try_reading(&folder, file)?;
        drop(source);
        // In the copy, so that no hook finds the sessions restored and their time not yet set.
        let scratch = &folder.store.clone().at(store.now());
        scratch.write_in_slices([()], |writer, ()| writer.note_arrival(None))?;
        // A damaged store has none to give.
        let forgettings = store.read(|view| view.forgettings()).unwrap_or_default();
        crate::transfer::forget::pass_on(&forgettings, scratch)?;
        let later = store
            .read(|view| view.rules_and_drops())
            .unwrap_or_default();
        scratch.write_in_slices(later, |writer, later| writer.outlive_drop(&later))?;
        let source = Connection::open(folder.database()).or_write_error(dir)?;
        let as_one_file = source.pragma_update(None, "journal_mode", "DELETE");
        as_one_file.or_write_error(dir)?;
        Ok(Self {
            sessions: count_sessions(&source).or_read_error(dir)?,
            store,
            source,
            _folder: folder,
        })
    }

    /// Replaces the store in one transaction. Returns the copy of what it held, if it held anything.
    pub fn restore(self) -> Result<Option<Kept>> {
        let dir = self.store.dir();
        let moved = match is_beyond_opening(dir) {
            true => Some(move_aside(dir)?),
            false => None,
        };
        let mut target = connection::writer(self.store)?;
        match_page_size(&self.source, &target).or_write_error(dir)?;
        // Hooks wait while the lock is held, so as much as possible is done before.
        let snapshot = Snapshot::take(dir)?;
        let backup = Backup::new(&self.source, &mut target).or_write_error(dir)?;
        copy::lock(&backup).or_write_error(dir)?;
        let kept = snapshot.keep(dir)?;
        copy::finish(&backup).or_write_error(dir)?;
        drop(backup);
        // The whole backup is in the WAL now. A passive checkpoint moves it without the lock, and
        // where a reader is in the way a later write does.
        let _ = target
            .execute_batch("PRAGMA wal_checkpoint(PASSIVE)")
            .and_then(|()| connection::empty_wal(&target));
        Ok(moved.or(kept))
    }
}

/// A copy of the present store.
struct Snapshot {
    present: Connection,
    version: i64,
    folder: Scratch,
    is_damaged: bool,
}

impl Snapshot {
    fn take(dir: &DataDir) -> Result<Self> {
        let (present, folder) = (
            copy::open_store(dir).or_read_error(dir)?,
            Scratch::new(dir)?,
        );
        let version = pragma(&present, "data_version").or_read_error(dir)?;
        let written = copy::to_file(&present, &folder.database()).or_write_error(dir)?;
        Ok(Self {
            is_damaged: copy::verify(&written).is_err(),
            present,
            version,
            folder,
        })
    }

    /// Called under the write lock, so that no hook's event falls between the copy and the restore.
    fn keep(self, dir: &DataDir) -> Result<Option<Kept>> {
        if pragma(&self.present, "page_count").or_read_error(dir)? <= 1 {
            return Ok(None);
        }
        if pragma(&self.present, "data_version").or_read_error(dir)? != self.version {
            copy::to_file(&self.present, &self.folder.database()).or_write_error(dir)?;
        }
        self.folder.keep(self.is_damaged).map(Some)
    }
}

/// Whether SQLite cannot write into what is there, or would throw away a WAL that has lost its file.
fn is_beyond_opening(dir: &DataDir) -> bool {
    let length = |path: &Path| path.metadata().map_or(0, |found| found.len());
    if length(&dir.database()) == 0 {
        return length(&dir.wal()) > 0;
    }
    let read_schema = |present: Connection| present.execute_batch("SELECT 1 FROM sqlite_schema");
    let opened = copy::open_store(dir).and_then(read_schema);
    opened.is_err_and(|cause| copy::is_damage(&cause))
}

fn move_aside(dir: &DataDir) -> Result<Kept> {
    // Kept before anything is in it, so that no failure can take the files away with the folder.
    let kept = Scratch::new(dir)?.keep(true)?;
    for file in store_files(dir).iter().filter(|file| file.exists()) {
        let to = kept
            .database
            .with_file_name(file.file_name().unwrap_or_default());
        // Windows moves no file that is open.
        std::fs::rename(file, to)
            .map_err(|cause| Error::file(file, cause).try_command("relay web --close"))?;
    }
    Ok(kept)
}

/// A database with a WAL can take only pages of its own size.
fn match_page_size(source: &Connection, target: &Connection) -> rusqlite::Result<()> {
    let wanted = page_size(target)?;
    if page_size(source)? == wanted {
        return Ok(());
    }
    source.execute_batch(&format!("PRAGMA page_size = {wanted}; VACUUM"))
}

fn page_size(database: &Connection) -> rusqlite::Result<u32> {
    database.pragma_query_value(None, "page_size", |row| row.get(0))
}

fn pragma(database: &Connection, name: &str) -> rusqlite::Result<i64> {
    database.pragma_query_value(None, name, |row| row.get(0))
}

/// The file's real path, if it is a SQLite database other than the store.
fn look_at(dir: &DataDir, file: &Path) -> Result<std::path::PathBuf> {
    let unreadable = |cause: std::io::Error| {
        refused(
            file,
            text!("cannot be read: {cause}", "읽을 수 없습니다: {cause}"),
        )
    };
    let path = dunce::canonicalize(file).map_err(unreadable)?;
    if is_part_of_store(dir, &path) {
        return Err(refused(
            file,
            text!("is the store itself", "저장소 자체입니다"),
        ));
    }
    if path.is_file() && is_sqlite(&path).map_err(unreadable)? {
        return Ok(path);
    }
    let quoted = Shell::NATIVE.quote(&file.to_string_lossy());
    Err(not_a_backup(file).with_hint(text!(
        "A backup is a file that relay backup wrote. For an export, use: relay import {quoted}",
        "백업은 relay backup으로 만든 파일입니다. 내보낸 파일이라면: relay import {quoted}"
    )))
}

/// Lists sessions as any command would, which only a store of a known version allows.
fn try_reading(folder: &Scratch, file: &Path) -> Result<()> {
    let has_tables = folder.store.read(|view| {
        view.list(&Filter::default(), Paging::first(Paging::MAX_LIMIT))?;
        Ok(view.layout().base > 0)
    });
    match has_tables {
        Ok(true) => Ok(()),
        Err(error) if error.code == ErrorCode::SchemaMismatch => {
            let (copy, file) = (folder.database(), file.to_string_lossy());
            let named = |message: &str| message.replace(&*copy.to_string_lossy(), &file);
            let (en, ko) = (named(&error.message.en), named(&error.message.ko));
            Err(Error::new(error.code, Text { en, ko }).with_hint(text!(
                "Nothing was changed. Use a backup that this version of Relay can read.",
                "바뀐 것은 없습니다. 이 버전의 Relay가 읽을 수 있는 백업을 쓰세요."
            )))
        }
        _ => Err(not_a_backup(file).with_hint(text!(
            "A copy of relay.db needs its relay.db-wal beside it. Make backups with: relay backup FILE",
            "relay.db를 복사한 파일이라면 relay.db-wal도 옆에 있어야 합니다. 백업은 이렇게 만드세요: relay backup FILE"
        ))),
    }
}

fn not_a_backup(file: &Path) -> Error {
    refused(
        file,
        text!(
            "is not a backup of Relay's store",
            "Relay 저장소의 백업이 아닙니다"
        ),
    )
}

fn damaged(file: &Path, cause: &dyn std::fmt::Display) -> Error {
    refused(
        file,
        text!("is damaged ({cause})", "손상된 파일입니다({cause})"),
    )
}

fn refused(file: &Path, Text { en, ko }: Text) -> Error {
    let file = file.display();
    Error::invalid(text!(
        "{file} {en}. Nothing was changed.",
        "{file}: {ko}. 바뀐 것은 없습니다."
    ))
}
