//! One field that finds both sessions and actions.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::actions::{self, Action};
use super::address::{Pane, Query};
use super::icons::{Icon, icon};
use super::parts::{self, all, aria, drawn, live, span};
use super::remote::Remote;
use super::state::Ui;
use super::{browser, navigation};
use crate::api::List;
use crate::{Lang, Session};

const SESSIONS: usize = 6;

#[derive(Clone, PartialEq)]
enum Entry {
    Session(Box<Session>),
    Action(Action),
}

#[derive(Clone, Copy)]
struct Finder {
    ui: Ui,
    close: Callback<()>,
    found: Remote<List<Session>>,
    entries: Memo<Vec<Entry>>,
    active: RwSignal<usize>,
    /// Enter came before the sessions did.
    is_choosing: RwSignal<bool>,
}

#[component]
pub fn Palette(close: Callback<()>) -> AnyView {
    let (ui, words) = (Ui::get(), RwSignal::new(String::new()));
    let route = move || {
        let mut query = Query::default();
        query.words = words.get();
        Some(query.route())
    };
    let found = Remote::new(ui.server, route, None);
    let finder = Finder {
        ui,
        close,
        found,
        entries: Memo::new(move |_| entries(ui, &words.read(), found)),
        active: RwSignal::new(0),
        is_choosing: RwSignal::new(false),
    };
    Effect::new(move || {
        if finder.is_choosing.get() && !found.is_loading() {
            finder.is_choosing.set(false);
            untrack(|| finder.choose(finder.active.get()));
        }
    });
    let on_input = move |event| {
        words.set(event_target_value(&event));
        finder.active.set(0);
        finder.is_choosing.set(false);
    };
    let active_id = live(move || {
        let active = finder.active.get();
        (active < finder.entries.read().len()).then(|| format!("entry-{active}"))
    });
    let options = move || {
        all(finder
            .entries
            .get()
            .into_iter()
            .enumerate()
            .map(|(index, entry)| finder.option(index, entry)))
    };
    let prompt = ui.say("Find a session or an action", "세션이나 동작 찾기");
    view! {
        <div class="palette">
            <label>
                {icon(Icon::Search)}
                <input role="combobox" aria-label=prompt placeholder=prompt aria-expanded="true" aria-controls="entries" aria-activedescendant=active_id
                    autocomplete="off" maxlength="200" on:input=on_input on:keydown=move |event| untrack(|| finder.on_key(&event)) />
            </label>
            <ul id="entries" role="listbox" aria-label=prompt>{drawn(options)}</ul>
            <p>{live(move || finder.advice())}</p>
        </div>
    }
    .into_any()
}

fn entries(ui: Ui, words: &str, found: Remote<List<Session>>) -> Vec<Entry> {
    let typed = words.to_lowercase();
    let is_named = |action: &Action| {
        let names = [Lang::En, Lang::Ko]
            .map(|lang| action.label_in(lang).to_lowercase())
            .join(" ")
            + " "
            + action.other_names();
        *action != Action::Palette
            && action.is_possible(ui)
            && typed.split_whitespace().all(|word| names.contains(word))
    };
    let actions: Vec<Entry> = actions::all(ui)
        .into_iter()
        .filter(is_named)
        .map(Entry::Action)
        .collect();
    let list = found.get();
    let sessions = list.iter().flat_map(|list| &list.items).take(SESSIONS);
    let sessions = sessions
        .map(|session| Entry::Session(Box::new(session.clone())))
        .collect();
    // Actions match at once and sessions a moment later, so either order keeps Enter predictable.
    match typed.trim() {
        "" if found.is_loading() && ui.trouble().is_none() => Vec::new(),
        "" => [sessions, actions].concat(),
        _ => [actions, sessions].concat(),
    }
}

impl Finder {
    fn choose(self, index: usize) {
        let Some(entry) = self.entries.read_untracked().get(index).cloned() else {
            return self.is_choosing.set(self.found.is_loading());
        };
        self.close.run(());
        match entry {
            Entry::Action(action) => action.run(self.ui),
            Entry::Session(session) => navigation::open(self.ui, Pane::Session(session.id)),
        }
    }

    fn on_key(self, event: &KeyboardEvent) {
        let count = self.entries.read().len().max(1);
        let step = match event.key().as_str() {
            _ if browser::is_composing(event) => return,
            "Enter" => {
                event.prevent_default();
                return self.choose(self.active.get());
            }
            "ArrowDown" => 1,
            "ArrowUp" => count - 1,
            _ => return,
        };
        event.prevent_default();
        self.active.update(|index| *index = (*index + step) % count);
        browser::reveal(&format!("#entry-{}", self.active.get()));
    }

    fn option(self, index: usize, entry: Entry) -> AnyView {
        let (mark, label, aside) = match entry {
            Entry::Action(action) => (
                icon(Icon::Chevron),
                action.label(self.ui),
                action.key().unwrap_or("").to_owned(),
            ),
            Entry::Session(session) => (
                parts::badge_of(&session),
                session.display_name().to_owned(),
                self.ui.project_label(&session.project),
            ),
        };
        view! {
            <li id=format!("entry-{index}") role="option" aria-selected=aria(move || self.active.get() == index)
                on:pointermove=move |_| self.active.set(index) on:click=move |_| self.choose(index)>
                {mark}{span("grow", &label)}<small>{aside}</small>
            </li>
        }
        .into_any()
    }

    fn advice(self) -> &'static str {
        let (en, ko) = match self.entries.read().is_empty() {
            _ if self.found.failure().is_some() => (
                "Sessions cannot be searched just now.",
                "지금은 세션을 검색할 수 없습니다.",
            ),
            true if self.found.is_loading() => ("Searching…", "찾는 중…"),
            true => (
                "Nothing matches. Try fewer words.",
                "일치하는 항목이 없습니다. 단어를 줄여 보세요.",
            ),
            false => (
                "↑ ↓ to move · Enter to choose · Esc to close",
                "↑ ↓ 이동 · Enter 선택 · Esc 닫기",
            ),
        };
        self.ui.t(en, ko)
    }
}
