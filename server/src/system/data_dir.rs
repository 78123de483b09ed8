//! The folder that holds the store, its config, the spool and the log.

use std::path::{Path, PathBuf};

use app::{Error, ErrorCode, Result, text};

use crate::system::draft::Draft;
use crate::system::paths;
use crate::text::input;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataDir {
    normalized: String,
    path: PathBuf,
}

impl DataDir {
    /// `name` is the flag or variable that the value came from.
    pub fn new(name: &str, value: &str) -> Result<Self> {
        let value = input::line(name, value, input::MAX_PATH)?;
        let normalized = paths::normalize(&value);
        if normalized
            .as_deref()
            .map_or(value.starts_with(r"\\"), |path| path.starts_with("//"))
        {
            return Err(Error::new(
                ErrorCode::InvalidConfig,
                text!(
                    "{name} is the network path {value}; SQLite needs a local disk",
                    "{name}이(가) 네트워크 경로({value})입니다. SQLite에는 로컬 디스크가 필요합니다"
                ),
            ));
        }
        let normalized = normalized.ok_or_else(|| paths::not_absolute(name, &value))?;
        let path = PathBuf::from(normalized.replace('/', std::path::MAIN_SEPARATOR_STR));
        Ok(Self { normalized, path })
    }

    /// With forward slashes, as JSON and command lines show it.
    pub fn normalized(&self) -> &str {
        &self.normalized
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn database(&self) -> PathBuf {
        self.path.join("relay.db")
    }

    pub fn wal(&self) -> PathBuf {
        self.path.join("relay.db-wal")
    }

    pub fn config(&self) -> PathBuf {
        self.path.join("config.json")
    }

    pub fn spool(&self) -> PathBuf {
        self.path.join("spool")
    }

    /// What status lines have been told.
    pub fn quotas(&self) -> PathBuf {
        self.path.join("quotas")
    }

    /// Which sessions have been in an ignored folder.
    pub fn ignored(&self) -> PathBuf {
        self.path.join("ignored")
    }

    pub fn hook_log(&self) -> PathBuf {
        self.path.join("hooks.log")
    }

    /// Holds all that `sync` keeps outside the database.
    pub fn sync(&self) -> PathBuf {
        self.path.join("sync")
    }

    /// Exists while sync is set up.
    pub fn sync_settings(&self) -> PathBuf {
        self.sync().join("settings.json")
    }

    pub fn create(&self) -> std::io::Result<()> {
        create_private_folder(&self.path)
    }
}

/// Creates a folder that other accounts cannot enter.
pub fn create_private_folder(path: &Path) -> std::io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Options that create a file which other accounts cannot read.
pub fn private_file() -> std::fs::OpenOptions {
    let mut options = std::fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true);
    options
}

/// Writes the whole file or leaves the old one. Other accounts cannot read it.
pub(crate) fn replace_private_file(path: &Path, content: &[u8]) -> std::io::Result<()> {
    let draft = Draft::of(path)?;
    std::io::Write::write_all(&mut draft.file(), content)?;
    draft.commit()
}

/// A file, or a folder with all in it. Git's objects are read-only, and not every file system on Windows
/// lets `remove_dir_all` take such files.
pub fn remove_all(path: &Path) -> std::io::Result<()> {
    let remove = |entry: &walkdir::DirEntry| {
        #[cfg(windows)]
        if entry.file_type().is_file() {
            let mut permissions = entry.metadata()?.permissions();
            #[expect(clippy::permissions_set_readonly_false)]
            permissions.set_readonly(false);
            std::fs::set_permissions(entry.path(), permissions)?;
        }
        match entry.file_type().is_dir() {
            true => std::fs::remove_dir(entry.path()),
            false => std::fs::remove_file(entry.path()),
        }
    };
    for entry in walkdir::WalkDir::new(path)
        .follow_root_links(false)
        .contents_first(true)
    {
        let entry = entry?;
        // On Windows, a git that has just ended or a virus scanner may hold it a moment longer.
        let (mut removed, mut tries) = (remove(&entry), 0);
        while cfg!(windows) && removed.is_err() && entry.path().exists() && tries < 20 {
            std::thread::sleep(std::time::Duration::from_millis(100));
            (removed, tries) = (remove(&entry), tries + 1);
        }
        if entry.path().symlink_metadata().is_ok() {
            removed?;
        }
    }
    Ok(())
}
