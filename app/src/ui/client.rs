//! Keeps the signals in step with the server.

use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;

use super::state::{Connection, Query, Ui, put};
use super::{Dossier, browser};
use crate::Session;
use crate::api::{Handoff, List};

const TYPING_PAUSE: i32 = 90;
/// Typing 로그인 passes through 로긍, which matches nothing.
const NO_MATCH_PAUSE: i32 = 350;
const RETRY_PAUSE: i32 = 1000;
/// A state can change with no write: a session goes silent, or its transcript shows a limit.
const TICK: i32 = 10_000;

pub enum Failure {
    NotFound,
    Other(Connection),
}

/// The request starts at once, so several can be under way before the first is awaited.
pub fn get<T: DeserializeOwned>(path: &str) -> impl Future<Output = Result<T, Failure>> + use<T> {
    let text = get_text(path);
    async { serde_json::from_str(&text.await?).map_err(|_| Failure::Other(Connection::ServerGone)) }
}

fn get_text(path: &str) -> impl Future<Output = Result<String, Failure>> + use<> {
    #[derive(Deserialize)]
    struct Refusal {
        error: Reason,
    }
    #[derive(Deserialize)]
    struct Reason {
        message: String,
    }
    let request = JsFuture::from(window().fetch_with_str(&format!("/api/v1/{path}")));
    async {
        let gone = |_| Failure::Other(Connection::ServerGone);
        let response: web_sys::Response = request.await.map_err(gone)?.unchecked_into();
        let text = JsFuture::from(response.text().map_err(gone)?)
            .await
            .map_err(gone)?
            .as_string()
            .unwrap_or_default();
        match response.status() {
            200 => Ok(text),
            400 | 404 => Err(Failure::NotFound),
            _ => Err(Failure::Other(
                serde_json::from_str(&text).map_or(Connection::ServerGone, |Refusal { error }| {
                    Connection::StoreUnreadable(error.message)
                }),
            )),
        }
    }
}

pub fn list_path(
    Query {
        words,
        filters,
        offset,
    }: &Query,
) -> String {
    let words = words.replace(char::is_control, " ");
    let mut path = match words.trim() {
        "" => format!("sessions?offset={offset}"),
        words => format!("search?offset={offset}&q={}", browser::encode(words)),
    };
    path.extend(
        filters
            .iter()
            .map(|(name, value)| format!("&{name}={}", browser::encode(value))),
    );
    path
}

pub fn connect(ui: Ui) {
    spawn_local(listen(ui));
    spawn_local(async move {
        loop {
            ui.now_millis.set(js_sys::Date::now() as i64);
            browser::pause(TICK).await;
            if !document().hidden() && ui.connection.get_untracked() != Connection::ServerGone {
                *ui.revision.write() += 1;
            }
        }
    });
    follow_list(ui);
    follow_selection(ui);
}

/// Browsers allow six connections to a server, so a hidden tab gives its stream up.
async fn listen(ui: Ui) {
    loop {
        let Ok(stream) = web_sys::EventSource::new("/api/v1/events") else {
            return;
        };
        // The first event comes at once, which covers whatever was missed.
        browser::listen(&stream, "change", move |_| *ui.revision.write() += 1);
        let ended = js_sys::Promise::new(&mut |done, _| {
            stream.set_onerror(Some(&done));
            document().set_onvisibilitychange(Some(&done));
        });
        let event = JsFuture::from(ended).await;
        stream.close();
        if event.is_ok_and(|event| event.unchecked_into::<web_sys::Event>().type_() == "error") {
            put(ui.connection, Connection::ServerGone);
            browser::pause(RETRY_PAUSE).await;
        }
        if document().hidden() {
            let _ = JsFuture::from(js_sys::Promise::new(&mut |done, _| {
                document().set_onvisibilitychange(Some(&done))
            }))
            .await;
        }
    }
}

fn follow_list(ui: Ui) {
    // The answer to an older query is dropped. One to the same query is shown unless a later one
    // has been, or a steady run of writes would keep the list from ever changing.
    let (asked, shown) = (
        StoredValue::new(0_u32),
        StoredValue::new((0_u32, Query::default())),
    );
    Effect::new(move || {
        let (query, _) = (ui.query.get(), ui.revision.get());
        *asked.write_value() += 1;
        let turn = asked.get_value();
        spawn_local(async move {
            let is_stale =
                || ui.query.with_untracked(|now| *now != query) || shown.read_value().0 > turn;
            let is_typing = shown.read_value().1.words != query.words;
            if is_typing {
                browser::pause(TYPING_PAUSE).await;
            }
            if is_stale() {
                return;
            }
            let answer = get::<List<Session>>(&list_path(&query)).await;
            if is_typing && answer.as_ref().is_ok_and(|list| list.items.is_empty()) {
                browser::pause(NO_MATCH_PAUSE).await;
            }
            match answer {
                _ if is_stale() => {}
                Ok(list) => {
                    let is_new_query = shown.read_value().1 != query;
                    shown.set_value((turn, query));
                    show_list(ui, list, is_new_query);
                }
                Err(Failure::Other(connection)) => put(ui.connection, connection),
                Err(Failure::NotFound) => {}
            }
        });
    });
    Effect::new(move || {
        ui.revision.track();
        spawn_local(async move { drop(get("filters").await.map(|facets| put(ui.facets, facets))) });
    });
}

fn show_list(ui: Ui, list: List<Session>, is_new_query: bool) {
    put(ui.connection, Connection::Live);
    if list.items.is_empty() && list.page.offset > 0 {
        return ui.query.write().offset = 0;
    }
    let selected = ui.selected.get_untracked();
    let is_listed = list
        .items
        .iter()
        .any(|session| Some(&session.id) == selected.as_ref());
    if let Some(first) = list
        .items
        .first()
        .filter(|_| selected.is_none() || (is_new_query && !is_listed))
    {
        super::navigation::rest_on(ui, first.id.clone());
    }
    if let Some(rows) = browser::find(".rows").filter(|_| is_new_query) {
        rows.set_scroll_top(0);
    }
    put(ui.list, list);
}

fn follow_selection(ui: Ui) {
    let (asked, shown) = (StoredValue::new(0_u32), StoredValue::new(0_u32));
    Effect::new(move || {
        ui.revision.track();
        let (shell, offset) = (ui.shell().as_str(), ui.history_offset.get());
        let Some(id) = ui.selected.get() else {
            return put(ui.dossier, None);
        };
        *asked.write_value() += 1;
        let (turn, base) = (
            asked.get_value(),
            format!("sessions/{}", browser::encode(&id)),
        );
        let detail = get(&base);
        spawn_local(async move {
            let loaded = async {
                let detail = detail.await?;
                let (history, chain) = (
                    get(&format!("{base}/updates?offset={offset}")),
                    get(&format!("{base}/chain")),
                );
                let handoff = get::<Handoff>(&format!(
                    "{base}/handoff?lang={}&shell={shell}",
                    ui.lang().tag()
                ));
                Ok((
                    Dossier {
                        detail,
                        history: history.await?,
                        chain: chain.await?,
                    },
                    handoff.await?.markdown,
                ))
            };
            let (dossier, handoff) = match loaded.await {
                _ if ui.selected.get_untracked() != Some(id) || shown.get_value() > turn => return,
                Ok(found) => Some(found).unzip(),
                Err(Failure::NotFound) => (None, None),
                Err(Failure::Other(connection)) => return put(ui.connection, connection),
            };
            shown.set_value(turn);
            put(ui.dossier, dossier);
            put(ui.handoff, handoff);
        });
    });
}
