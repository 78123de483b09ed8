//! Release 1's functions for reading a transcript with no session to fold it into.

use std::path::{Path, PathBuf};

use app::AgentKind;
use chrono::{DateTime, Utc};

use super::{Transcript, title_beside};
use crate::agents;
use crate::agents::transcripts::AgentPlaces;
use crate::facts::Fact;
use crate::facts::reading::Reading;
use crate::text::prompt;

const TAIL_BYTES: u64 = 512 << 10;
const HEAD_BYTES: u64 = 2 << 20;

#[derive(Debug, Default)]
pub struct Digest {
    /// In the order in which they happened.
    pub facts: Vec<Fact>,
    /// Where the next read should start. It may lie before facts already given, since a tool call
    /// is read again until its result has come.
    pub next_offset: u64,
}

pub struct Survey {
    pub session_id: String,
    pub folder: String,
    /// When its first and its last work happened.
    pub span: Option<(DateTime<Utc>, DateTime<Utc>)>,
    pub facts: Vec<Fact>,
    pub next_offset: u64,
}

/// The facts written since `offset`, or in the last part of the file if more than that has come.
pub fn read_since(agent: AgentKind, path: &Path, offset: u64) -> Digest {
    let mut reading = Reading::default();
    let next = Transcript::open(agent, path, "").map(|transcript| {
        let end = transcript.end().unwrap_or(0);
        let start = if offset > end { 0 } else { offset }.max(end.saturating_sub(TAIL_BYTES));
        transcript.read(start..u64::MAX, &mut reading)
    });
    Digest {
        next_offset: reading.earliest_open_call().or(next).unwrap_or(offset),
        facts: reading.into_facts(),
    }
}

/// The first request that says more than "go on", from the start of the file.
pub fn first_request(agent: AgentKind, path: &Path) -> Option<String> {
    let mut reading = Reading::default();
    Transcript::open(agent, path, "")?.read(0..HEAD_BYTES, &mut reading);
    reading
        .into_facts()
        .into_iter()
        .find_map(|fact| match fact {
            Fact::Request(text) if !prompt::only_says_go_on(&text) => Some(text),
            _ => None,
        })
}

/// The transcripts under an agent's settings folder.
pub fn files(agent: AgentKind, settings: &Path) -> impl Iterator<Item = PathBuf> {
    let adapter = agents::of(agent);
    let folders = adapter.session_folders(&AgentPlaces {
        settings,
        home: None,
        variable: |_| None,
    });
    folders
        .into_iter()
        .flat_map(|folder| adapter.find(&folder))
        .map(|source| source.path)
}

/// None for a subagent, or a file that does not say whose it is.
pub fn survey(agent: AgentKind, path: &Path) -> Option<Survey> {
    let transcript = Transcript::open(agent, path, "")?;
    let mut reading = Reading::default();
    agents::of(agent).read_beside(path, &mut reading);
    let next_offset = transcript.read(0..u64::MAX, &mut reading);
    let session_id = reading
        .session_id
        .take()
        .filter(|_| !reading.memory.is_subagent)?;
    if let Some(title) = title_beside(agent, path, &session_id) {
        reading.mention(Fact::Title(title));
    }
    Some(Survey {
        session_id,
        next_offset,
        folder: reading.folder.take()?,
        span: reading.span,
        facts: reading.into_facts(),
    })
}
