//! Finding an agent's transcripts, and reading one that no hook has told us about.

use std::path::{Path, PathBuf};

use app::AgentKind;
use chrono::{DateTime, Utc};

use super::{HEAD_BYTES, TAIL_BYTES, read_part, regular_length, title_beside};
use crate::agents;
use crate::capture::Fact;
use crate::capture::reading::Reading;

pub struct Survey {
    pub session_id: String,
    pub folder: String,
    /// When its first and its last work happened.
    pub span: Option<(DateTime<Utc>, DateTime<Utc>)>,
    pub facts: Vec<Fact>,
    pub next_offset: u64,
}

/// The transcripts under an agent's settings folder. Subagents' own files lie deeper.
pub fn files(agent: AgentKind, settings: &Path) -> impl Iterator<Item = PathBuf> {
    agents::of(agent).files(settings).into_iter()
}

/// Reads a long file's start and end only. None for a subagent, or a file that does not say whose it is.
pub fn survey(agent: AgentKind, path: &Path) -> Option<Survey> {
    let length = regular_length(path)?;
    let mut reading = Reading::default();
    let mut start = 0;
    if length > HEAD_BYTES + TAIL_BYTES {
        read_part(agent, path, 0..HEAD_BYTES, &mut reading, |_| false)?;
        // What settled these may lie in the part that is skipped.
        reading.forget_unsettled();
        start = length - TAIL_BYTES;
    }
    let end = read_part(agent, path, start..length, &mut reading, |_| false)?;
    agents::of(agent).read_beside(path, &mut reading);
    let session_id = reading.session_id.take().filter(|_| !reading.is_subagent)?;
    reading
        .facts
        .extend(title_beside(agent, path, &session_id).map(Fact::Title));
    Some(Survey {
        session_id,
        next_offset: reading.earliest_open_call().unwrap_or(end),
        folder: reading.folder?,
        span: reading.span,
        facts: reading.facts,
    })
}
