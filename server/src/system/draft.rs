//! Replaces a file in one step: a reader sees all of the old one or all of the new one.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A file's next content, beside it and closed to other accounts. Dropping it removes it.
pub struct Draft {
    file: tempfile::NamedTempFile,
    target: PathBuf,
}

impl Draft {
    pub fn of(target: &Path) -> io::Result<Self> {
        let (folder, prefix) = place(target);
        let file = tempfile::Builder::new()
            .prefix(&prefix)
            .tempfile_in(folder)?;
        Ok(Self {
            file,
            target: target.to_owned(),
        })
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Does not wait for the disk, which a hook has no time for. Others sync the file first.
    pub fn commit(self) -> io::Result<()> {
        let mut placed = self.file.persist(&self.target);
        // Windows will not replace a file while another process is reading it.
        for _ in (0..50).filter(|_| cfg!(windows)) {
            let Err(refusal) = placed else { break };
            std::thread::sleep(Duration::from_millis(10));
            placed = refusal.file.persist(&self.target);
        }
        Ok(placed.map(drop)?)
    }

    /// Removes the drafts of this file that a killed process left.
    pub fn remove_all(target: &Path) {
        let (folder, prefix) = place(target);
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(&prefix) {
                // Where nothing can be removed, the write that follows says so.
                let _ = std::fs::remove_file(entry.path());
            }
        }
    }
}

/// The folder of a file's drafts, and how their names start.
fn place(target: &Path) -> (&Path, String) {
    let name = target.file_name().unwrap_or_default().display();
    (
        target.parent().unwrap_or(target),
        format!(".{name}.relay-draft-"),
    )
}
