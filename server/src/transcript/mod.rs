//! Reads facts from the agents' own transcripts.

use std::path::Path;

use app::AgentKind;

use crate::capture::Fact;

/// What one bounded read found.
#[derive(Debug, Default)]
pub struct Digest {
    /// In the order in which they happened.
    pub facts: Vec<Fact>,
    /// Where the next read should start.
    pub next_offset: u64,
}

/// The facts written since `offset`, or in the last part of the file if more than that has come.
pub fn read_since(_agent: AgentKind, _path: &Path, offset: u64) -> Digest {
    Digest {
        facts: Vec::new(),
        next_offset: offset,
    }
}

/// The first request that says more than "go on", from the start of the file.
pub fn first_request(_agent: AgentKind, _path: &Path) -> Option<String> {
    None
}

/// The session's title, for an agent that keeps it in a file beside the transcript.
pub fn title_beside(_agent: AgentKind, _path: &Path, _session_id: &str) -> Option<String> {
    None
}
