//! The stores that `restore` replaced. Each lies in a folder of its own under `replaced/`, so it
//! can be opened like any data folder, and a session can be deleted from it in the usual way.

use std::path::{Path, PathBuf};

use app::{Error, ErrorCode, Result, Session};
use tempfile::TempDir;

use crate::store::{Deletion, OrStorageError, SessionRef};
use crate::system::data_dir;
use crate::{Config, DataDir, Store};

const FOLDER: &str = "replaced";
/// Starts the name of a folder that a restore is still using, or left behind when it was killed.
const UNFINISHED: &str = "unfinished-";
const DAMAGED: &str = "damaged-";

#[derive(Debug)]
pub struct Kept {
    pub database: PathBuf,
    /// No single session can be wiped from such a copy, so the next deletion removes all of it.
    pub is_damaged: bool,
}

/// A data folder with an empty database file, which goes again unless it is kept.
pub(super) struct Scratch {
    folder: TempDir,
    pub store: Store,
    _parent: RemovedIfEmpty,
}

struct RemovedIfEmpty(PathBuf);

impl Drop for RemovedIfEmpty {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir(&self.0);
    }
}

impl Scratch {
    pub fn new(dir: &DataDir) -> Result<Self> {
        let parent = dir.path().join(FOLDER);
        data_dir::create_private_folder(&parent).or_write_error(dir)?;
        let folder = tempfile::Builder::new()
            .prefix(UNFINISHED)
            .tempdir_in(&parent);
        let folder = folder.or_write_error(dir)?;
        let store = store_in(folder.path())?;
        let created = data_dir::private_file()
            .write(true)
            .open(store.dir().database());
        created.or_write_error(dir)?;
        Ok(Self {
            folder,
            store,
            _parent: RemovedIfEmpty(parent),
        })
    }

    pub fn database(&self) -> PathBuf {
        self.store.dir().database()
    }

    /// Names the folder by the time. Nothing may have its database open.
    pub fn keep(self, is_damaged: bool) -> Result<Kept> {
        let (from, time) = (
            self.folder.path(),
            self.store.now().format("%Y-%m-%d-%H%M%S"),
        );
        let name = from.file_name().unwrap_or_default().to_string_lossy();
        let mark = if is_damaged { DAMAGED } else { "" };
        let to = from.with_file_name(name.replace(UNFINISHED, &format!("{mark}{time}-")));
        std::fs::rename(from, &to).map_err(|cause| Error::file(&to, cause))?;
        let database = store_in(&to)?.dir().database();
        Ok(Kept {
            database,
            is_damaged,
        })
    }
}

/// Nothing expires in a kept store.
fn store_in(folder: &Path) -> Result<Store> {
    let keeping_all = Config {
        retention_days: 0,
        ..Config::default()
    };
    Ok(Store::new(
        DataDir::new(FOLDER, &folder.to_string_lossy())?,
        keeping_all,
    ))
}

fn folders(dir: &DataDir) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = std::fs::read_dir(dir.path().join(FOLDER))
        .into_iter()
        .flatten();
    entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.is_dir())
}

fn is_marked(folder: &Path, mark: &str) -> bool {
    folder
        .file_name()
        .is_some_and(|name| name.to_string_lossy().starts_with(mark))
}

pub(super) fn remove_unfinished(dir: &DataDir) {
    for folder in folders(dir).filter(|folder| is_marked(folder, UNFINISHED)) {
        // The next restore or deletion tries again.
        let _ = std::fs::remove_dir_all(folder);
    }
}

/// Deletes a session from the store and from every kept copy, also one that only a copy holds.
pub fn delete(store: &Store, target: &SessionRef, force: bool) -> Result<Deletion> {
    let mut deletion = match store.delete(target, force) {
        Err(missing) if missing.code == ErrorCode::SessionNotFound => {
            let mut copies = folders(store.dir()).filter_map(|folder| store_in(&folder).ok());
            let holder = copies.find(|copy| find(copy, target).is_ok());
            holder.ok_or(missing)?.delete(target, force)?
        }
        deleted => deleted?,
    };
    deletion.wiped &= delete_in_copies(store, &SessionRef::from(&deletion.session));
    Ok(deletion)
}

/// Wipes a session, named in full, from every kept copy. False if traces of it may remain.
pub fn delete_in_copies(store: &Store, session: &SessionRef) -> bool {
    in_every_copy(store, |copy| match find(copy, session) {
        Ok(found) if SessionRef::from(&found) == *session => Ok(copy.delete(session, true)?.wiped),
        Err(error) if error.code != ErrorCode::SessionNotFound => Err(error),
        _ => Ok(true),
    })
}

/// Says whether `wipe` succeeded in all. A copy that cannot be written is removed instead.
pub(crate) fn in_every_copy(store: &Store, wipe: impl Fn(&Store) -> Result<bool>) -> bool {
    let is_wiped = |folder: &Path| match is_marked(folder, DAMAGED) || is_marked(folder, UNFINISHED)
    {
        true => std::fs::remove_dir_all(folder).is_ok(),
        false => store_in(folder)
            .and_then(|copy| wipe(&copy))
            .unwrap_or(false),
    };
    folders(store.dir())
        .filter(|folder| !is_wiped(folder))
        .count()
        == 0
}

fn find(store: &Store, target: &SessionRef) -> Result<Session> {
    store.read(|view| view.find(target))
}
