//! Tells the database file from another that has taken its name.

use std::time::SystemTime;

use crate::DataDir;

/// Taken without opening the file, since closing it again would drop SQLite's locks on Unix.
#[derive(PartialEq)]
pub(super) struct FileStamp {
    length: u64,
    modified: Option<SystemTime>,
    #[cfg(unix)]
    inode: u64,
}

impl FileStamp {
    pub fn of(dir: &DataDir) -> Option<Self> {
        let metadata = dir.database().metadata().ok()?;
        Some(Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(&metadata),
        })
    }

    pub fn has_header(&self) -> bool {
        self.length >= 100
    }
}
