//! The outline of what was said in a session.

use serde::{Deserialize, Serialize};

use crate::{Lang, Timestamp};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    /// The same in every store that has the entry.
    pub id: String,
    pub at: Timestamp,
    pub kind: EntryKind,
    pub text: String,
    /// What the turn that it ended had edited.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// Whether a full story has dropped entries just ahead of it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub follows_gap: bool,
}

impl Entry {
    pub fn new(id: String, at: Timestamp, kind: EntryKind, text: String) -> Self {
        Self {
            id,
            at,
            kind,
            text,
            files: Vec::new(),
            follows_gap: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    /// A prompt, also one that was queued in mid-turn.
    Request,
    /// The agent's question, an arrow, and the user's answer.
    Choice,
    /// What the user said when refusing a tool.
    Refusal,
    Goal,
    /// A plan that the user approved.
    Plan,
    /// A turn's final answer.
    Answer,
    /// What the agent said on the way of something that it tried and dropped.
    #[serde(rename = "dropped")]
    DeadEnd,
    /// What the agent said on the way, in a turn that has no final answer.
    Narration,
    /// The agent's own latest recap or compaction summary.
    Recap,
    /// The short hash and subject of a commit that the agent made, or the address of its pull request.
    Commit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    User,
    Agent,
}

impl EntryKind {
    pub const ALL: [Self; 10] = [
        Self::Request,
        Self::Choice,
        Self::Refusal,
        Self::Goal,
        Self::Plan,
        Self::Answer,
        Self::DeadEnd,
        Self::Narration,
        Self::Recap,
        Self::Commit,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Request => "request",
            Self::Choice => "choice",
            Self::Refusal => "refusal",
            Self::Goal => "goal",
            Self::Plan => "plan",
            Self::Answer => "answer",
            Self::DeadEnd => "dropped",
            Self::Narration => "narration",
            Self::Recap => "recap",
            Self::Commit => "commit",
        }
    }

    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.as_str() == name)
    }

    pub fn speaker(self) -> Speaker {
        match self {
            Self::Request | Self::Choice | Self::Refusal | Self::Goal => Speaker::User,
            Self::Plan
            | Self::Answer
            | Self::DeadEnd
            | Self::Narration
            | Self::Recap
            | Self::Commit => Speaker::Agent,
        }
    }

    pub fn label(self, lang: Lang) -> &'static str {
        match self {
            Self::Request => lang.pick("Request", "요청"),
            Self::Choice => lang.pick("Choice", "선택"),
            Self::Refusal => lang.pick("Refusal", "거절"),
            Self::Goal => lang.pick("Goal", "목표"),
            Self::Plan => lang.pick("Approved plan", "승인된 계획"),
            Self::Answer => lang.pick("Answer", "답변"),
            Self::DeadEnd => lang.pick("Tried and dropped", "시도했다가 접음"),
            Self::Narration => lang.pick("In progress", "작업 중 설명"),
            Self::Recap => lang.pick("Recap", "요약"),
            Self::Commit => lang.pick("Commit", "커밋"),
        }
    }
}

impl Speaker {
    pub fn label(self, lang: Lang) -> &'static str {
        match self {
            Self::User => lang.pick("User", "사용자"),
            Self::Agent => lang.pick("Agent", "에이전트"),
        }
    }
}
