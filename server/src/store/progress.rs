//! The bookkeeping of a session's hooks.

use app::{State, Timestamp};
use serde::{Deserialize, Serialize};

use super::Record;
use crate::agents::presence::LifeSign;
use crate::capture::{Bookmark, Turn};

/// What the hooks have done for a session so far. It holds no captured text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Progress {
    pub transcript_offset: u64,
    /// Only a hook or `scan` sets this, so a path that came in an import is never read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript: Option<Bookmark>,
    /// An event kept waiting must not undo a later one.
    pub last_event_at: Timestamp,
    /// Whether it has had a prompt, so that the next is not its first.
    pub prompted: bool,
    /// Whether a hook chose its parent, which an explicit `continue` may then replace.
    pub linked_automatically: bool,
    /// It has been told what its successors did up to this time.
    pub told_until: Timestamp,
    /// Context that waits for an event whose reply the agent reads.
    pub owed: Vec<Owed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub life_sign: Option<LifeSign>,
    /// The parent of an imported session, until a later import brings it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub awaited_parent: Option<Identity>,
}

/// Sessions are named by Relay ID.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Owed {
    /// Its own ID, how to leave a note, and the project's last sessions.
    Briefing,
    /// Its own clues, after a compaction.
    Recap,
    Handoff(String),
    /// The sessions that "continue" could mean.
    Choice(Vec<String>),
    /// What a session that continued it has done.
    Successor(String),
}

/// A session on any machine. Its Relay ID may differ between stores.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    pub provider: String,
    pub provider_session_id: String,
}

impl Record {
    /// Whether its process is known to have gone, though it may never have said so.
    pub fn has_died(&self) -> bool {
        let sign = self.progress.life_sign.as_ref();
        self.session.machine.is_none() && sign.is_some_and(LifeSign::has_died)
    }

    pub fn is_in_mid_turn(&self) -> bool {
        self.notebook.turn == Some(Turn::Open) && self.session.state == State::Active
    }
}
