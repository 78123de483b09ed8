//! Reads facts from the agents' own transcripts. Their formats are internal, so whatever is
//! missing, half-written or unknown only means fewer facts.

pub mod follow;
mod survey;
#[cfg(test)]
pub(crate) mod tests;

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use app::AgentKind;

pub use self::survey::{Survey, files, survey};
use crate::agents;
use crate::agents::transcripts::regular_length;
use crate::capture::reading::Reading;
use crate::capture::{Fact, prompt};

const TAIL_BYTES: u64 = 512 << 10;
/// A first request stands behind the host's own instructions, and may come with pictures.
const HEAD_BYTES: u64 = 2 << 20;

/// What one bounded read found.
#[derive(Debug, Default)]
pub struct Digest {
    /// In the order in which they happened. Of the answers only the last is there, and of the
    /// failures only the last has its output.
    pub facts: Vec<Fact>,
    /// Where the next read should start. It may lie before facts already given, since a tool call
    /// is read again until its result has come.
    pub next_offset: u64,
}

/// The facts written since `offset`, or in the last part of the file if more than that has come.
pub fn read_since(agent: AgentKind, path: &Path, offset: u64) -> Digest {
    let mut reading = Reading::default();
    let read = regular_length(path).and_then(|length| {
        let resumed = if offset > length { 0 } else { offset };
        let start = resumed.max(length.saturating_sub(TAIL_BYTES));
        read_part(agent, path, start..length, &mut reading, |_| false)
    });
    Digest {
        next_offset: reading.earliest_open_call().or(read).unwrap_or(offset),
        facts: reading.facts,
    }
}

/// The first request that says more than "go on", from the start of the file.
pub fn first_request(agent: AgentKind, path: &Path) -> Option<String> {
    let head = 0..regular_length(path)?.min(HEAD_BYTES);
    let (mut first, mut seen) = (None, 0);
    read_part(agent, path, head, &mut Reading::default(), |reading| {
        first = reading.facts.iter().skip(seen).find_map(|fact| match fact {
            Fact::Request(text) if !prompt::only_says_go_on(text) => Some(text.clone()),
            _ => None,
        });
        seen = reading.facts.len();
        first.is_some()
    });
    first
}

/// The session's title, for an agent that keeps it in a file beside the transcript.
pub fn title_beside(agent: AgentKind, path: &Path, session_id: &str) -> Option<String> {
    let title = agents::of(agent).title_beside(path, session_id);
    title.filter(|title| !title.trim().is_empty())
}

fn open_part(path: &Path, part: &Range<u64>) -> Option<impl Read + use<>> {
    let mut file = File::open(path).ok()?;
    file.seek(SeekFrom::Start(part.start)).ok()?;
    Some(file.take(part.end - part.start))
}

/// Returns where the last whole line ends. A piece of a line is no JSON, and so says nothing.
fn read_part(
    agent: AgentKind,
    path: &Path,
    part: Range<u64>,
    reading: &mut Reading,
    mut is_enough: impl FnMut(&Reading) -> bool,
) -> Option<u64> {
    reading.line_offset = part.start;
    if part.is_empty() {
        return Some(part.start);
    }
    let mut lines = BufReader::with_capacity(64 << 10, open_part(path, &part)?);
    let mut line = Vec::new();
    while lines
        .read_until(b'\n', &mut line)
        .is_ok_and(|read| read > 0)
    {
        agents::of(agent).read_line(&line, reading);
        if reading.is_subagent {
            return Some(part.end);
        }
        if !line.ends_with(b"\n") || is_enough(reading) {
            break;
        }
        reading.line_offset += line.len() as u64;
        line.clear();
    }
    Some(reading.line_offset)
}
