//! The bodies that the CLI's `--json`, the HTTP API and MCP share.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use crate::session::{Brief, Update};
use crate::{Agent, Clues, Session, State, Timestamp};

pub const SCHEMA_VERSION: u32 = 1;

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("Relay's types have only string keys")
}

/// For readers that may decode it in a console's code page.
pub fn to_ascii_json(value: &impl Serialize) -> String {
    let mut ascii = String::new();
    for character in to_json(value).chars() {
        if (' '..='~').contains(&character) {
            ascii.push(character);
        } else {
            for unit in character.encode_utf16(&mut [0; 2]) {
                let _ = write!(ascii, "\\u{unit:04x}");
            }
        }
    }
    ascii
}

/// A success body with `schemaVersion` as its first key.
pub fn versioned_json(body: &impl Serialize) -> String {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Versioned<T> {
        schema_version: u32,
        #[serde(flatten)]
        body: T,
    }
    to_json(&Versioned {
        schema_version: SCHEMA_VERSION,
        body,
    })
}

/// The part of a list that a caller asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Paging {
    pub limit: u32,
    pub offset: u64,
}

impl Paging {
    pub const MAX_LIMIT: u32 = 100;

    pub const fn first(limit: u32) -> Self {
        Self { limit, offset: 0 }
    }

    pub fn of(self, total: u64) -> Page {
        Page {
            limit: self.limit,
            offset: self.offset,
            total,
        }
    }
}

impl Default for Paging {
    fn default() -> Self {
        Self::first(50)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Page {
    pub limit: u32,
    pub offset: u64,
    pub total: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct List<T> {
    pub items: Vec<T>,
    pub page: Page,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Detail {
    pub session: Session,
    pub parent_session: Option<Brief>,
    pub children: Vec<Brief>,
    pub children_page: Page,
    pub clues: Clues,
}

pub type History = List<Update>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ChainItem {
    #[serde(flatten)]
    pub brief: Brief,
    pub pinned: bool,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub ended_at: Option<Timestamp>,
    pub parent_session_id: Option<String>,
    /// The root is 0.
    pub depth: u32,
    pub current: bool,
}

/// Ancestors from the root, the session, then its descendants depth-first and oldest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chain {
    pub items: Vec<ChainItem>,
    pub truncated: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Handoff {
    pub session_id: String,
    pub markdown: String,
}

/// The values that the filters can take, most recently used first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facets {
    pub providers: Vec<Facet>,
    pub agents: Vec<Facet>,
    pub projects: Vec<Facet>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Facet {
    pub value: String,
    pub count: u64,
}

/// What `relay status` answers. Sessions are newest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub waiting: Vec<Session>,
    pub running: Vec<Session>,
    pub agents: Vec<AgentStatus>,
    /// How many there are, of which the lists hold the latest.
    pub waiting_total: u64,
    pub running_total: u64,
}

/// How much an installed agent can still do, as far as its own files tell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AgentStatus {
    pub alias: String,
    pub at_limit: bool,
    /// When the limit lifts, or the quota of `used_percent` starts anew.
    pub limit_resets_at: Option<Timestamp>,
    pub used_percent: Option<u8>,
    /// False for one that has run here but has no program on `PATH`, as inside an editor.
    pub can_start: bool,
}

impl AgentStatus {
    pub const NEARLY_SPENT_PERCENT: u8 = 90;

    pub fn agent(&self) -> Option<&'static Agent> {
        Agent::by_alias(&self.alias)
    }

    pub fn is_nearly_spent(&self) -> bool {
        !self.at_limit && self.used_percent >= Some(Self::NEARLY_SPENT_PERCENT)
    }

    pub fn is_free(&self) -> bool {
        self.can_start && !self.at_limit
    }

    /// The agent to pass `session` to: a free one, and if possible another one with room.
    pub fn best_for(session: &Session, agents: &[Self]) -> Option<&'static Agent> {
        let free = agents.iter().filter(|status| status.is_free());
        let is_own = |status: &Self| status.agent() == session.known_agent();
        free.min_by_key(|status| (is_own(status), status.is_nearly_spent()))?
            .agent()
    }
}

/// The past seven days, for a timeline.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Week {
    pub since: Timestamp,
    pub until: Timestamp,
    /// Newest first.
    pub sessions: Vec<Span>,
    /// Oldest first, as are the handovers. Both name only these sessions.
    pub limits: Vec<Limit>,
    pub handovers: Vec<Handover>,
    /// Whether older sessions of the week were left out.
    pub truncated: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Span {
    pub id: String,
    pub provider: String,
    pub agent: String,
    pub display_name: String,
    pub state: State,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub limit_resets_at: Option<Timestamp>,
}

/// A usage limit that a session hit, even if it has gone on since.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Limit {
    pub session_id: String,
    pub at: Timestamp,
    pub resets_at: Option<Timestamp>,
}

impl Limit {
    /// The one that the session stands at.
    pub fn of(session: &Session) -> Option<Self> {
        (session.state == State::Limit).then(|| Self {
            session_id: session.id.clone(),
            at: session.updated_at.clone(),
            resets_at: session.limit_resets_at.clone(),
        })
    }
}

/// Work that went from one session to another, both by Relay ID.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handover {
    pub from: String,
    pub to: String,
    pub at: Timestamp,
}
