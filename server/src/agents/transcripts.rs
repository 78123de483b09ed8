//! Where an agent keeps its sessions, and how they are read. The defaults are for JSON Lines.

mod damage;

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};

use crate::facts::reading::Reading;
use crate::text::json::decode;

const MAX_SIDE_FILE: u64 = 512 << 10;
/// A longer line is passed over in pieces, and a piece is no JSON.
const MAX_LINE: u64 = 12 << 20;
const PACKED_ENDING: &str = "zst";

pub trait Transcripts {
    /// The folders that hold its sessions. Nothing outside them is scanned or recalled.
    fn session_folders(&self, _places: &AgentPlaces<'_>) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The sessions in one of those folders. Subagents' own files need not be among them. A file
    /// or database that cannot be made out is one source, so that it is counted as not understood.
    fn find(&self, _folder: &Path) -> Vec<Source> {
        Vec::new()
    }

    /// None for a transcript that is not there.
    fn extent(&self, path: &Path, _session_id: &str) -> Option<Extent> {
        line_extent(path)
    }

    /// Reads the records that begin in `part`, and returns where the next read should start. An
    /// implementation calls [`Reading::enter`] before each record, and stops at [`Reading::is_done`].
    fn read(
        &self,
        path: &Path,
        _session_id: &str,
        part: Range<u64>,
        reading: &mut Reading,
    ) -> Option<u64> {
        read_lines(path, part, reading, |line, reading| {
            self.read_line(line, reading)
        })
    }

    fn read_line(&self, _line: &[u8], _reading: &mut Reading) {}

    /// The files that this one goes on from, oldest first, each with how much of it counts.
    fn earlier_parts(&self, _path: &Path) -> Vec<(PathBuf, u64)> {
        Vec::new()
    }

    /// Reads whose session it is, for an agent that says so in a file beside the transcript.
    fn read_beside(&self, _path: &Path, _reading: &mut Reading) {}

    /// The session's ID and folder as far as they are known without its first line, which may be damaged.
    fn spare_owner(&self, _path: &Path) -> (Option<String>, Option<String>) {
        (None, None)
    }

    /// Variables that move its sessions away from its settings.
    fn store_variables(&self) -> &'static [&'static str] {
        &[]
    }

    /// The session's title, for an agent that keeps it in a file beside the transcript.
    fn title_beside(&self, _path: &Path, _session_id: &str) -> Option<String> {
        None
    }
}

/// What an agent's folders are worked out from.
#[derive(Clone, Copy)]
pub struct AgentPlaces<'a> {
    /// Its settings folder.
    pub settings: &'a Path,
    pub home: Option<&'a Path>,
    pub variable: fn(&str) -> Option<String>,
}

/// A session on disk.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    /// The session's ID, where the file's name says it or the file holds several; else empty.
    pub session_id: String,
    pub modified: DateTime<Utc>,
}

/// Where a transcript ends, and what a position in it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// A read may start at any byte, and costs as much as it covers.
    Bytes(u64),
    /// Positions only grow, as times do, and reading from one to the end is cheap.
    Ordinal(u64),
    /// It no longer changes, and can only be read from its start.
    Packed,
}

/// The JSON Lines files down to `depth` whose names start so, compressed in any way or not.
pub fn files_under(folder: &Path, depth: usize, name_start: &str) -> Vec<Source> {
    sources_under(folder, depth, |name| {
        let endings = [
            ".jsonl",
            ".jsonl.zst",
            ".jsonl.gz",
            ".jsonl.xz",
            ".jsonl.br",
        ];
        name.starts_with(name_start) && endings.iter().any(|ending| name.ends_with(ending))
    })
}

pub fn sources_under(
    folder: &Path,
    depth: usize,
    is_transcript: impl Fn(&str) -> bool,
) -> Vec<Source> {
    let entries = walkdir::WalkDir::new(folder)
        .max_depth(depth)
        .follow_links(true);
    let source = |entry: walkdir::DirEntry| {
        entry
            .file_name()
            .to_str()
            .filter(|name| is_transcript(name))?;
        Some(Source {
            modified: entry.metadata().ok()?.modified().ok()?.into(),
            path: entry.into_path(),
            session_id: String::new(),
        })
    };
    entries.into_iter().flatten().filter_map(source).collect()
}

/// Opening a pipe or a device could wait for ever.
pub fn regular_length(path: &Path) -> Option<u64> {
    let metadata = path.metadata().ok()?;
    metadata.is_file().then_some(metadata.len())
}

pub fn line_extent(path: &Path) -> Option<Extent> {
    let length = regular_length(path)?;
    Some(if is_packed(path) {
        Extent::Packed
    } else {
        Extent::Bytes(length)
    })
}

fn is_packed(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ending == PACKED_ENDING)
}

/// The file itself, or the one that it has been compressed into since.
pub fn as_it_lies(path: &Path) -> PathBuf {
    let packed = || Some(path.with_added_extension(PACKED_ENDING)).filter(|packed| packed.exists());
    (!path.exists())
        .then(packed)
        .flatten()
        .unwrap_or_else(|| path.to_owned())
}

/// A line that is half written is left for the next read.
pub fn read_lines(
    path: &Path,
    part: Range<u64>,
    reading: &mut Reading,
    mut read_line: impl FnMut(&[u8], &mut Reading),
) -> Option<u64> {
    regular_length(path)?;
    let mut file = File::open(path).ok()?;
    let source: Box<dyn Read> = if is_packed(path) {
        let mut unpacked = ruzstd::decoding::StreamingDecoder::new(BufReader::new(file)).ok()?;
        std::io::copy(&mut (&mut unpacked).take(part.start), &mut std::io::sink()).ok()?;
        Box::new(unpacked)
    } else {
        file.seek(SeekFrom::Start(part.start)).ok()?;
        Box::new(file)
    };
    let mut lines = BufReader::with_capacity(64 << 10, source);
    let (mut offset, mut line) = (part.start, Vec::new());
    while offset < part.end && !reading.is_done() {
        // Most lines lie whole in the buffer, and need no copy.
        let buffered = lines.fill_buf().unwrap_or_default();
        if let Some(end) = memchr::memchr(b'\n', buffered) {
            if reading.enter(offset) {
                damage::each_record(&buffered[..=end], |record| read_line(record, reading));
            }
            lines.consume(end + 1);
            offset += end as u64 + 1;
            continue;
        }
        line.clear();
        let length = (&mut lines)
            .take(MAX_LINE)
            .read_until(b'\n', &mut line)
            .unwrap_or(0) as u64;
        if (1..MAX_LINE).contains(&length) && reading.enter(offset) {
            damage::each_record(&line, |record| read_line(record, reading));
        }
        if length < MAX_LINE && !line.ends_with(b"\n") && !is_whole_record(&line) {
            break;
        }
        offset += length;
    }
    Some(offset)
}

fn is_whole_record(line: &[u8]) -> bool {
    serde_json::from_slice::<serde::de::IgnoredAny>(line).is_ok()
}

/// A small file's text, or the end of a long one.
pub fn side_file(path: &Path) -> Option<String> {
    let start = regular_length(path)?.saturating_sub(MAX_SIDE_FILE);
    let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
    file.seek(SeekFrom::Start(start)).ok()?;
    file.take(MAX_SIDE_FILE).read_to_end(&mut bytes).ok()?;
    Some(decode(&bytes).into_owned())
}
