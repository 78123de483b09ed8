//! What the server sends that only the page asks for.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::api::{Detail, Facets, History, List, Overview, Week};
use crate::rules::Rules;
use crate::story::Entry;
use crate::{Lang, Session, Shell};

/// What the first paint needs.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FirstPaint {
    pub lang: Lang,
    pub shell: Shell,
    pub store: StoreFacts,
    /// The URL of the static files, without a closing slash.
    pub assets: String,
    pub has_wasm: bool,
    pub port: u16,
    pub now_millis: i64,
    pub utc_offset_minutes: i32,
    /// The page's path and query.
    pub address: String,
    /// Or why the store cannot be read.
    pub content: Result<FirstData, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FirstData {
    pub list: List<Session>,
    pub facets: Facets,
    pub status: Overview,
    /// Only for Today.
    pub week: Option<Week>,
    pub selected: Option<SessionData>,
}

/// What the detail shows of one session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SessionData {
    pub detail: Detail,
    pub history: History,
    pub family: Family,
    pub rules: Rules,
    pub continuation: Continuation,
    /// Only where its tab is shown.
    pub story: Option<Story>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StoreFacts {
    pub data_directory: String,
    pub database_path: String,
    /// Whether `relay` finds it without `--data-dir`.
    pub is_default: bool,
    pub is_demo: bool,
}

/// Every session that is linked to one, depth-first and oldest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Family {
    pub items: Vec<Member>,
    pub truncated: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Member {
    pub session: Session,
    /// One line.
    pub last_request: Option<String>,
    /// The Relay IDs of those that took its work up, which need not be its children.
    pub taken_by: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Continuation {
    /// Whether "continue", typed to a new agent in the session's folder, would take this one.
    pub is_next: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Story {
    pub items: Vec<Entry>,
    /// By ID, the parts of each entry that has a paste, and whether each was pasted.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub pastes: BTreeMap<String, Vec<(String, bool)>>,
}
