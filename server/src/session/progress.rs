//! The bookkeeping of a session's hooks.

use app::{Session, Timestamp};
use serde::{Deserialize, Serialize};

use super::Bookmark;
use crate::system::life_sign::LifeSign;

/// What the hooks have done for a session so far. It holds no captured text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Progress {
    /// Format 1 of the store has this in place of the bookmark.
    #[serde(skip_serializing)]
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
    /// It has been told what the other sessions of its chain did up to this time.
    pub told_until: Timestamp,
    /// Context that waits for an event whose reply the agent reads.
    #[serde(alias = "owed")]
    pub pending: Vec<PendingMessage>,
    #[serde(alias = "outlook")]
    pub window: WindowState,
    /// The parent of an imported session, until a later import brings it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub awaited_parent: Option<Identity>,
}

/// What one hook leaves for the later ones of the agent's window to act on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct WindowState {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub life_sign: Option<LifeSign>,
    /// Whether its prompts have only asked about earlier work, so that the next is as good as its first.
    pub is_blank: bool,
    /// Work of its chain that it has been told of, and that its next edit takes back.
    pub takes_on_edit: Vec<Takeover>,
    /// Whether it has had a prompt since it was marked `handoff` or `done`.
    pub resumes_on_edit: bool,
    /// Whether it was `done` until this turn, and is so again if the turn finishes with no edit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub was_done: bool,
    /// The Relay IDs of the sessions that the user has just been asked to choose from, in that order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub offered: Vec<String>,
    /// Whether it began with `/clear`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub was_cleared: bool,
    pub quota_warned_until: Timestamp,
    /// Stands for the mistake in config.json that it has been told of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub told_mistake: Option<u32>,
    /// The IDs of the project's rules that it has been told since it started or was compacted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules_told: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule_receipt: Option<RuleReceipt>,
}

/// What became of a `rule:` prompt, until the user has been told.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum RuleReceipt {
    /// With its ID.
    Added(String),
    TooLong,
    NoRoom,
    NotTheUsers,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Takeover {
    /// A Relay ID.
    pub from: String,
    pub at: Timestamp,
}

/// Something that a session is yet to be told. Sessions are named by Relay ID.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum PendingMessage {
    /// Its own ID, how to leave a note, and the project's last sessions.
    Briefing,
    /// Its own clues, after a compaction.
    Recap,
    Handoff(String),
    /// A handoff with the message of `relay pass`.
    Passed(String),
    /// A handoff that is only to be looked at.
    Reference(String),
    /// The sessions that "continue" could mean.
    Choice(Vec<String>),
    /// What waits in other worktrees.
    Elsewhere(Vec<String>),
    /// One line about work that the user may have meant.
    Mention(Vec<String>),
    /// What another session of its chain has done.
    News {
        session: String,
        since: Timestamp,
        is_taken_back: bool,
    },
    /// [`Self::News`] in format 1 of the store and the spool.
    Successor(String),
    /// The percentage used.
    QuotaWarning(u8),
    /// That a sync is under way, and may bring the work that the user means.
    Fetching,
}

impl PendingMessage {
    pub(crate) fn replaces(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::News { session, .. }, Self::News { session: other, .. }) => session == other,
            _ => std::mem::discriminant(self) == std::mem::discriminant(earlier),
        }
    }

    /// False for the answer to one prompt, which would mislead after the next.
    pub(crate) fn outlasts_its_turn(&self) -> bool {
        !matches!(
            self,
            Self::Reference(_)
                | Self::Choice(_)
                | Self::Elsewhere(_)
                | Self::Mention(_)
                | Self::Fetching
        )
    }

    /// Whether it gives way when a reply has no room for everything.
    pub(crate) fn can_wait(&self) -> bool {
        matches!(self, Self::Briefing | Self::Recap | Self::QuotaWarning(_))
    }
}

/// A session on any machine. Its Relay ID may differ between stores.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    pub provider: String,
    pub provider_session_id: String,
}

impl Identity {
    pub fn new(provider: &str, session_id: &str) -> Self {
        Self {
            provider: provider.to_owned(),
            provider_session_id: session_id.to_owned(),
        }
    }
}

impl From<&Session> for Identity {
    fn from(session: &Session) -> Self {
        Self::new(&session.provider, &session.provider_session_id)
    }
}
