//! The search field and the rows.

use leptos::prelude::*;
use web_sys::{KeyboardEvent, MouseEvent};

use super::{blank, pager};
use crate::ui::icons::{Icon, icon};
use crate::ui::state::{Connection, Query, Ui, aria};
use crate::ui::{browser, format, navigation};
use crate::{Session, State};

pub fn list(ui: Ui, shows_filters: RwSignal<bool>) -> AnyView {
    let rows = move || ui.list.read().items.clone();
    view! {
        <div class="list">
            <div class="toolbar">
                <button class="bare show-filters" aria-label=ui.t("Filters", "필터") aria-expanded=move || aria(shows_filters.get())
                    class:on=move || !ui.query.read().filters.is_empty() on:click=move |_| *shows_filters.write() ^= true>{icon(Icon::Filter)}</button>
                {search(ui)}
            </div>
            <div class="rows">
                <For each=rows key=|session| session.id.clone() children=move |session| row(ui, session) />
                {move || ui.list.read().items.is_empty().then(|| nothing(ui))}
            </div>
            {move || pager(ui, ui.list.read().page, |ui, offset| ui.query.write().offset = offset)}
        </div>
    }
    .into_any()
}

fn search(ui: Ui) -> AnyView {
    let node = NodeRef::<leptos::html::Input>::new();
    // Writing to the field while it holds the same text would break off a syllable being composed.
    Effect::new(move || {
        let words = ui.query.read().words.clone();
        if let Some(field) = node.get().filter(|field| field.value() != words) {
            field.set_value(&words);
        }
    });
    let set_words = move |words: String| {
        ui.query
            .update(|query| (query.words, query.offset) = (words, 0))
    };
    let on_key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            _ if browser::is_composing(&event) => return,
            "Escape" if !ui.query.read_untracked().words.is_empty() => set_words(String::new()),
            "ArrowDown" | "Enter" | "Escape" => navigation::step(ui, 0),
            _ => return,
        }
        event.prevent_default();
    };
    let label = ui.t("Search sessions", "세션 검색");
    view! {
        <label class="search">
            {icon(Icon::Search)}
            <input id="search" node_ref=node type="search" maxlength="200" autocomplete="off" spellcheck="false" aria-label=label placeholder=label
                on:input=move |event| set_words(event_target_value(&event)) on:keydown=on_key />
            <kbd aria-hidden="true">"/"</kbd>
        </label>
    }
    .into_any()
}

/// The element stays for as long as its session is listed, and with it focus and scroll.
fn row(ui: Ui, first: Session) -> AnyView {
    let (id, path) = (
        StoredValue::new(first.id.clone()),
        navigation::path_of(&first.id),
    );
    let session = Memo::new(move |_| {
        ui.list
            .read()
            .items
            .iter()
            .find(|listed| listed.id == first.id)
            .unwrap_or(&first)
            .clone()
    });
    let is_selected = Memo::new(move |_| ui.selected.read().as_ref() == Some(&*id.read_value()));
    let open = move |event: MouseEvent| {
        if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
            event.prevent_default();
            navigation::open(ui, id.get_value());
            // Enter goes on to the detail; a pointer leaves the arrows with the list.
            if event.detail() == 0 {
                browser::focus_soon(".detail .primary");
            }
        }
    };
    let content = move || {
        let session = session.get();
        let is_notable =
            session.state == State::Active || (session.state.is_cut_short() && !session.taken_up);
        view! {
            {format::badge(&session.provider, &session.agent)}
            <strong>{session.display_name().to_owned()}</strong>
            <time>{session.pinned.then(|| icon(Icon::Pin))}{format::age(ui, &session.updated_at)}</time>
            <span class="about">
                <span class="agent" data-provider=session.provider.clone()>{session.agent_label().to_owned()}</span>
                <span class="grow">{session.project_name().to_owned()}</span>
                {is_notable.then(|| format::state(ui, session.state))}
            </span>
            <span class="headline">{session.headline(ui.lang()).chars().take(200).collect::<String>()}</span>
        }
    };
    view! {
        <a class="row" class:waiting=move || session.read().is_waiting() href=path draggable="false" aria-current=move || aria(is_selected.get())
            tabindex=move || if is_selected.get() || !ui.has_wasm() { "0" } else { "-1" } on:click=open>{content}</a>
    }
    .into_any()
}

fn nothing(ui: Ui) -> AnyView {
    if ui.connection.get() != Connection::Live {
        return ().into_any();
    }
    if ui.query.read().is_narrowed() {
        let clear = view! { <button class="button" on:click=move |_| ui.query.set(Query::default())>{ui.t("Show All Sessions", "모든 세션 보기")}</button> };
        return blank(
            ui.t("No session matches", "일치하는 세션이 없습니다"),
            ui.t(
                "Try fewer words, or lift a filter.",
                "단어를 줄이거나 필터를 풀어 보세요.",
            ),
            clear,
        );
    }
    blank(
        ui.t("No sessions yet", "아직 세션이 없습니다"),
        ui.t("Connect your agents and add your earlier work. New sessions then appear here as they happen.", "에이전트를 연결하고 이전 작업을 가져오세요. 그 뒤로는 새 세션이 바로 여기에 나타납니다."),
        view! { <code>"relay install"</code><code>"relay scan"</code> },
    )
}
