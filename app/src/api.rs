//! The bodies that the CLI's `--json`, the HTTP API and MCP share.

use serde::{Deserialize, Serialize};

use crate::session::{Brief, Update};
use crate::{Clues, Session, Timestamp};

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
            let mut units = [0; 2];
            let units = character.encode_utf16(&mut units).iter();
            ascii.extend(units.map(|unit| format!("\\u{unit:04x}")));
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
