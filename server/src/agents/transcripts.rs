//! Where an agent keeps its sessions, and how they are read.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::capture::reading::Reading;
use crate::json::decode;

const MAX_SIDE_FILE: u64 = 512 << 10;

pub trait Transcripts {
    /// The transcripts under the agent's settings folder. Subagents' own files are not among them.
    fn files(&self, _settings: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    fn read_line(&self, _line: &[u8], _reading: &mut Reading) {}

    /// Reads whose session it is, for an agent that says so in a file beside the transcript.
    fn read_beside(&self, _path: &Path, _reading: &mut Reading) {}

    /// The session's title, for an agent that keeps it in a file beside the transcript.
    fn title_beside(&self, _path: &Path, _session_id: &str) -> Option<String> {
        None
    }
}

/// The JSON Lines files down to `depth` whose names start so.
pub fn files_under(folder: &Path, depth: usize, name_start: &str) -> Vec<PathBuf> {
    let is_transcript = |name: &str| name.starts_with(name_start) && name.ends_with(".jsonl");
    let entries = walkdir::WalkDir::new(folder)
        .max_depth(depth)
        .follow_links(true);
    entries
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_name().to_str().is_some_and(is_transcript))
        .map(walkdir::DirEntry::into_path)
        .collect()
}

/// Opening a pipe or a device could wait for ever.
pub fn regular_length(path: &Path) -> Option<u64> {
    let metadata = path.metadata().ok()?;
    metadata.is_file().then_some(metadata.len())
}

/// A small file's text, or the end of a long one.
pub fn side_file(path: &Path) -> Option<String> {
    let start = regular_length(path)?.saturating_sub(MAX_SIDE_FILE);
    let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
    file.seek(SeekFrom::Start(start)).ok()?;
    file.take(MAX_SIDE_FILE).read_to_end(&mut bytes).ok()?;
    Some(decode(&bytes).into_owned())
}
