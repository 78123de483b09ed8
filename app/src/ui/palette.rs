//! One field that finds both sessions and actions.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::actions::{self, Action};
use super::icons::{Icon, icon};
use super::state::{Query, Ui, aria};
use super::{browser, client, dialogs, format, navigation};
use crate::api::List;
use crate::{Lang, Session};

const SESSIONS: usize = 6;
const TYPING_PAUSE: i32 = 90;

#[derive(Clone, PartialEq)]
enum Entry {
    Session(Box<Session>),
    Action(Action),
}

pub fn palette(ui: Ui) -> AnyView {
    let (words, active) = (RwSignal::new(String::new()), RwSignal::new(0_usize));
    let sessions = RwSignal::new(ui.list.read_untracked().items.clone());
    Effect::new(move || {
        let query = Query {
            words: words.get(),
            ..Query::default()
        };
        leptos::task::spawn_local(async move {
            // The palette may have closed meanwhile.
            let is_current = || words.try_get_untracked().as_ref() == Some(&query.words);
            browser::pause(TYPING_PAUSE).await;
            if is_current()
                && let Ok(List { items, .. }) =
                    client::get::<List<Session>>(&client::list_path(&query)).await
                && is_current()
            {
                sessions.set(items);
            }
        });
    });
    let entries = Memo::new(move |_| {
        let typed = words.get().to_lowercase();
        let is_named = |action: &Action| {
            let names = [Lang::En, Lang::Ko]
                .map(|lang| action.label_in(lang).to_lowercase())
                .join(" ");
            *action != Action::Palette
                && action.is_possible(ui)
                && typed.split_whitespace().all(|word| names.contains(word))
        };
        let actions: Vec<Entry> = actions::all(ui)
            .into_iter()
            .filter(is_named)
            .map(Entry::Action)
            .collect();
        let found: Vec<Entry> = sessions
            .read()
            .iter()
            .take(SESSIONS)
            .map(|session| Entry::Session(Box::new(session.clone())))
            .collect();
        // Actions match at once and sessions a moment later, so this order keeps Enter predictable.
        if typed.trim().is_empty() {
            [found, actions]
        } else {
            [actions, found]
        }
        .concat()
    });
    let choose = move |index: usize| {
        let Some(entry) = entries.read_untracked().get(index).cloned() else {
            return;
        };
        dialogs::close(ui);
        match entry {
            Entry::Action(action) => action.run(ui),
            Entry::Session(session) => navigation::open(ui, session.id),
        }
    };
    let on_key = move |event: KeyboardEvent| {
        let count = entries.read_untracked().len().max(1);
        let step = match event.key().as_str() {
            _ if browser::is_composing(&event) => return,
            "Enter" => {
                event.prevent_default();
                return choose(active.get_untracked());
            }
            "ArrowDown" => 1,
            "ArrowUp" => count - 1,
            _ => return,
        };
        event.prevent_default();
        active.update(|index| *index = (*index + step) % count);
        browser::reveal(&format!("#entry-{}", active.get_untracked()));
    };
    let option = move |(index, entry): (usize, Entry)| {
        let (mark, label, aside) = match entry {
            Entry::Action(action) => (
                icon(Icon::Chevron),
                action.label(ui),
                action.key().unwrap_or("").to_owned(),
            ),
            Entry::Session(session) => (
                format::badge(&session.provider, &session.agent),
                session.display_name().to_owned(),
                session.project_name().to_owned(),
            ),
        };
        view! {
            <li id=format!("entry-{index}") role="option" aria-selected=move || aria(active.get() == index) on:pointermove=move |_| active.set(index) on:click=move |_| choose(index)>
                {mark}<span class="grow">{label}</span><small>{aside}</small>
            </li>
        }
    };
    let prompt = ui.t("Find a session or an action", "세션이나 동작 찾기");
    view! {
        <div class="palette">
            <label>
                {icon(Icon::Search)}
                <input
                    role="combobox"
                    aria-label=prompt
                    placeholder=prompt
                    aria-expanded="true"
                    aria-controls="entries"
                    aria-activedescendant=move || (active.get() < entries.read().len()).then(|| format!("entry-{}", active.get()))
                    autocomplete="off"
                    maxlength="200"
                    on:input=move |event| { words.set(event_target_value(&event)); active.set(0) }
                    on:keydown=on_key
                />
            </label>
            <ul id="entries" role="listbox" aria-label=prompt>{move || entries.get().into_iter().enumerate().map(option).collect_view()}</ul>
            <p>{move || match entries.read().is_empty() {
                true => ui.t("Nothing matches. Try fewer words.", "일치하는 항목이 없습니다. 단어를 줄여 보세요."),
                false => ui.t("↑ ↓ to move · Enter to choose · Esc to close", "↑ ↓ 이동 · Enter 선택 · Esc 닫기"),
            }}</p>
        </div>
    }
    .into_any()
}
