//! The search field and the rows.

use std::sync::Arc;

use leptos::prelude::*;
use web_sys::{KeyboardEvent, MouseEvent};

use super::{FILTERS_BUTTON, no_sessions_yet, pager, rules, unread};
use crate::ui::address::Pane;
use crate::ui::browser::{self, Visit};
use crate::ui::icons::{Icon, icon};
use crate::ui::parts::{self, all, aria, blank, drawn, keyed, live, marked, maybe, span};
use crate::ui::remote::Failure;
use crate::ui::state::Ui;
use crate::ui::{focus, format, menu, navigation, text};
use crate::{Session, State};

/// A row has little room, and these say nothing that the reader would not assume.
const USUAL_BRANCHES: [&str; 2] = ["main", "master"];

#[component]
pub fn SessionList() -> AnyView {
    let ui = Ui::get();
    let list = ui.selection.list;
    let ids = live(move || {
        list.latest()
            .iter()
            .flat_map(|list| &list.items)
            .map(|session| session.id.clone())
            .collect()
    });
    let toggle_filters = move |_| {
        menu::toggle(ui, FILTERS_BUTTON);
        browser::focus_soon(".filtering .filter");
    };
    let filters_class = live(move || {
        if ui.selection.query.read().is_filtered() {
            "bare on"
        } else {
            "bare"
        }
    });
    let today = all([
        icon(Icon::Today),
        drawn(move || span("unseen", ui.t("Today", "오늘"))),
    ]);
    view! {
        <div class="list">
            <div class="toolbar">
                <button id=FILTERS_BUTTON class=filters_class aria-label=ui.say("Filters", "필터") aria-expanded=aria(move || ui.popover.get() == Some(FILTERS_BUTTON))
                    on:click=toggle_filters>{icon(Icon::Filter)}</button>
                <SearchField />
                {navigation::link(ui, Pane::Today, "bare to-today", today)}
            </div>
            {maybe(move || {
                let project = ui.selection.query.read().value("project").to_owned();
                (!project.is_empty()).then(|| rules::link(ui, &project))
            })}
            // While the next list loads, the last one stands in for it and takes no click or key.
            <div class="rows" inert=live(move || list.is_loading())>
                {keyed(ids, Arc::new(move |id| row(ui, id)))}
                {maybe(move || nothing(ui))}
            </div>
            {maybe(move || Some(pager(ui, list.latest()?.page, |ui, page| ui.selection.ask(&|query| query.page = page))))}
        </div>
    }
    .into_any()
}

#[component]
fn SearchField() -> AnyView {
    let (ui, node) = (Ui::get(), NodeRef::<leptos::html::Input>::new());
    let words = move || ui.selection.query.read().words.clone();
    let search = move |words: String| ui.selection.ask(&|query| query.words.clone_from(&words));
    Effect::new(move |is_running: Option<bool>| {
        let (words, Some(field)) = (words(), node.get()) else {
            return false;
        };
        match field.value() {
            // Writing to the field while it holds the same text would break off a syllable being composed.
            typed if typed == words => {}
            _ if is_running == Some(true) => field.set_value(&words),
            typed_before_the_bundle_loaded => search(typed_before_the_bundle_loaded),
        }
        true
    });
    let on_key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            _ if browser::is_composing(&event) => return,
            "Escape" if !words().is_empty() => search(String::new()),
            "Escape" => focus::front_now(ui),
            "ArrowDown" | "Enter" => navigation::step(ui, 0),
            _ => return,
        }
        event.prevent_default();
    };
    let on_input = move |event| search(event_target_value(&event));
    let label = ui.say("Search sessions", "세션 검색");
    view! {
        <label class="search">
            {icon(Icon::Search)}
            <input id="search" node_ref=node type="search" value=untrack(words) maxlength="200" autocomplete="off" spellcheck="false" aria-label=label placeholder=label
                on:input=on_input on:keydown=on_key />
            <kbd aria-hidden="true">"/"</kbd>
        </label>
    }
    .into_any()
}

fn row(ui: Ui, id: String) -> AnyView {
    let (selection, id) = (ui.selection, StoredValue::new(id));
    let session = Memo::new(move |_| {
        let list = selection.list.latest()?;
        list.items
            .iter()
            .find(|listed| listed.id == *id.read_value())
            .cloned()
    });
    let is_selected = move || selection.is_on(&id.read_value());
    let is_tab_stop = move || {
        selection
            .place_in_list()
            .is_some_and(|(_, place)| place == *id.read_value())
            || !ui.has_wasm()
    };
    let open = move |event: MouseEvent| {
        let pane = Pane::Session(id.get_value());
        match browser::takes_click(&event) {
            // A pointer leaves the arrows with the list; Enter goes on to the detail.
            true if event.detail() > 0 && navigation::has_room() => {
                selection.show(pane, Visit::New)
            }
            true => navigation::open(ui, pane),
            false => {}
        }
    };
    let class = live(move || {
        if session
            .read()
            .as_ref()
            .is_some_and(|session| session.waiting)
        {
            "row waiting"
        } else {
            "row"
        }
    });
    view! {
        <a class=class href=live(move || selection.url_showing(Pane::Session(id.get_value()))) draggable="false" aria-current=aria(is_selected)
            tabindex=live(move || if is_tab_stop() { "0" } else { "-1" }) on:click=open on:focus=move |_| selection.keep_place(&id.read_value())>
            {maybe(move || Some(row_content(ui, &session.get()?)))}
        </a>
    }
    .into_any()
}

fn row_content(ui: Ui, session: &Session) -> AnyView {
    let words = ui.selection.query.read().words.clone();
    let (headline_class, headline) = match &session.matched_line {
        Some(line) => ("headline found", text::near_first_hit(line, &words)),
        None => (
            "headline",
            session.headline(ui.lang()).chars().take(200).collect(),
        ),
    };
    let branch = session
        .branch()
        .filter(|branch| !USUAL_BRANCHES.contains(branch));
    let about = [
        Some(parts::agent_name(session.known_agent(), &session.agent)),
        Some(span("project", &ui.project_label(&session.project))),
        branch.map(|branch| parts::place(Icon::Branch, branch)),
        parts::machine(session),
        (session.state == State::Active || session.waiting || session.is_blocked())
            .then(|| parts::state(ui, session)),
    ];
    view! {
        {parts::badge_of(session)}
        <strong>{marked(session.display_name(), &words)}</strong>
        <time>{session.pinned.then(|| icon(Icon::Pin))}{format::age(ui, &session.updated_at)}</time>
        <span class="about">{all(about.into_iter().flatten())}</span>
        <span class=headline_class>{marked(&headline, &words)}</span>
    }
    .into_any()
}

fn nothing(ui: Ui) -> Option<AnyView> {
    let (list, failure) = (ui.selection.list.get(), ui.selection.list.failure());
    match (list, failure) {
        (Some(list), _) if !list.items.is_empty() => return None,
        (None, None) => return None,
        (Some(_), _) | (None, Some(Failure::NotFound)) => {}
        (None, failure) => return Some(unread(ui, failure)),
    }
    if !ui.selection.query.read().is_narrowed() {
        return Some(no_sessions_yet(ui));
    }
    let clear = view! { <button class="button" on:click=move |_| navigation::show_list(ui, &[])>{ui.t("Show All Sessions", "모든 세션 보기")}</button> };
    Some(blank(
        ui.t("No session matches", "일치하는 세션이 없습니다"),
        ui.t(
            "Try fewer words, or lift a filter.",
            "단어를 줄이거나 필터를 풀어 보세요.",
        ),
        Some(clear.into_any()),
    ))
}
