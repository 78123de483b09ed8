//! The page as release 1 asked for it, drawn by today's views.

use leptos::IntoView;
use serde::{Deserialize, Serialize};

use super::{
    Address, Continuation, Family, FirstData, FirstPaint, Member, Pane, SessionData, StoreFacts,
};
use crate::api::{Chain, Detail, Facets, History, List, Overview};
use crate::{Lang, Session, Shell};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Boot {
    pub lang: Lang,
    pub shell: Shell,
    pub data_directory: String,
    pub database_path: String,
    pub assets: String,
    pub has_wasm: bool,
    pub now_millis: i64,
    pub utc_offset_minutes: i32,
    pub opened: Option<String>,
    pub content: Result<Content, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Content {
    pub list: List<Session>,
    pub facets: Facets,
    pub selected: Option<Dossier>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dossier {
    pub detail: Detail,
    pub history: History,
    pub chain: Chain,
}

/// What release 1 did not send is fetched once the page is live.
pub fn document(boot: Boot) -> impl IntoView {
    let session_data = |Dossier {
                            detail, history, ..
                        }| SessionData {
        family: Family {
            items: vec![Member {
                session: detail.session.clone(),
                last_request: None,
            }],
            truncated: false,
        },
        continuation: Continuation { is_next: false },
        story: None,
        detail,
        history,
    };
    let pane = boot.opened.map_or(Pane::List, Pane::Session);
    super::page(FirstPaint {
        lang: boot.lang,
        shell: boot.shell,
        store: StoreFacts {
            data_directory: boot.data_directory,
            database_path: boot.database_path,
            ..StoreFacts::default()
        },
        assets: boot.assets,
        has_wasm: boot.has_wasm,
        now_millis: boot.now_millis,
        utc_offset_minutes: boot.utc_offset_minutes,
        address: Address::default().showing(pane).url(),
        content: boot.content.map(|content| FirstData {
            list: content.list,
            facets: content.facets,
            status: Overview::default(),
            week: None,
            selected: content.selected.map(session_data),
        }),
    })
}
