//! Building the commit that a machine pushes.

use std::io::Write;

use app::Result;

use super::git::Running;
use super::{REFS, Remote, UNSETTLED};
use crate::sync::ledger::Size;

/// A commit that `git fast-import` builds as its files come.
pub struct Commit {
    pub(super) name: String,
    parent: Option<String>,
    first_number: usize,
    size: Size,
    importer: Option<Running>,
}

impl Commit {
    /// Without a `parent`, it is the ref's only commit. Its files are numbered from `first_number`.
    pub fn new(machine: &str, parent: Option<&str>, first_number: usize) -> Self {
        Self {
            name: format!("{REFS}{machine}"),
            parent: parent.map(str::to_owned),
            first_number,
            size: Size::default(),
            importer: None,
        }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn add(&mut self, remote: &Remote<'_>, content: &[u8]) -> Result<()> {
        if self.importer.is_none() {
            self.begin(remote)?;
        }
        let (number, bytes) = (self.first_number + self.size.files, content.len());
        self.write(format!("M 100644 inline {number:06}.age\ndata {bytes}\n").as_bytes());
        self.write(content);
        self.write(b"\n");
        self.size.files += 1;
        self.size.bytes += bytes as u64;
        Ok(())
    }

    fn begin(&mut self, remote: &Remote<'_>) -> Result<()> {
        remote.set(UNSETTLED)?;
        if self.parent.is_none() {
            remote.needs_tidying()?;
        }
        let import = ["fast-import", "--quiet", "--force", "--done", "--depth=0"];
        self.importer = Some(remote.start(&import)?);
        let (name, now) = (&self.name, chrono::Utc::now().timestamp().max(0));
        let from = self
            .parent
            .as_ref()
            .map(|parent| format!("from {parent}\n"));
        let header = format!(
            "commit {name}\nmark :1\ncommitter Relay <relay@localhost> {now} +0000\ndata 5\nSync\n{}",
            from.unwrap_or_default()
        );
        self.write(header.as_bytes());
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) {
        if let Some(input) = self
            .importer
            .as_mut()
            .and_then(|git| git.child.stdin.as_mut())
        {
            // A git that has stopped reading says why when it is waited for.
            let _ = input.write_all(bytes);
        }
    }

    pub(super) fn finish(mut self, remote: &Remote<'_>) -> Result<String> {
        self.write(b"\nget-mark :1\ndone\n");
        let importer = self.importer.expect("only a commit with files is pushed");
        let tip = remote.finish(importer, None)?;
        let tip = tip.map_err(|said| remote.broken(&said))?;
        Ok(String::from_utf8_lossy(&tip).trim().to_owned())
    }
}
