//! The menus, the theme button and the clock.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::actions::{self, Action};
use super::icons::{Icon, icon};
use super::state::{Ui, aria};
use super::{browser, format};

const TITLES: &str = ".menu-title";
const ITEMS: &str = ".menu-items button:enabled";

pub fn menubar(ui: Ui) -> AnyView {
    let open = RwSignal::new(None::<usize>);
    let menus = actions::menus(ui)
        .into_iter()
        .enumerate()
        .map(|(index, (title, groups))| menu(ui, open, index, title, groups));
    let tool = |action: Action, content: AnyView| {
        view! { <button class="tool" aria-label=action.label(ui) title=action.label(ui) on:click=move |_| action.run(ui)>{content}</button> }
    };
    view! {
        <header class="menubar">
            {move || open.get().map(|_| view! { <div class="menu-shield" on:pointerdown=move |_| open.set(None)></div> })}
            <div class="menus" role="menubar" aria-label=ui.t("Menus", "메뉴")>{menus.collect_view()}</div>
            {tool(Action::Palette, icon(Icon::Search))}
            {tool(Action::SwitchTheme, (icon(Icon::Sun), icon(Icon::Moon)).into_any())}
            <time class="clock">{move || format::clock(ui)}</time>
        </header>
    }
    .into_any()
}

fn menu(
    ui: Ui,
    open: RwSignal<Option<usize>>,
    index: usize,
    title: &'static str,
    groups: Vec<Vec<Action>>,
) -> AnyView {
    let is_open = Memo::new(move |_| open.get() == Some(index));
    let focus_title = move |index: usize| {
        drop(
            browser::find_all(TITLES)
                .get(index)
                .map(|title| title.focus()),
        )
    };
    let close = move || {
        focus_title(index);
        open.set(None);
    };
    let on_key = move |event: KeyboardEvent| {
        let count = browser::find_all(TITLES).len();
        match event.key().as_str() {
            key @ ("ArrowLeft" | "ArrowRight") => {
                let next = (index + if key == "ArrowRight" { 1 } else { count - 1 }) % count;
                focus_title(next);
                open.update(|open| *open = open.and(Some(next)));
            }
            "Escape" | "Tab" if is_open.get_untracked() => close(),
            "Escape" => browser::focus(".window.front"),
            "ArrowDown" if !is_open.get_untracked() => {
                open.set(Some(index));
                browser::focus_soon(ITEMS);
            }
            _ => drop(browser::rove(ITEMS, &event, ["ArrowUp", "ArrowDown"])),
        }
    };
    let item = move |action: Action| {
        view! {
            <button role="menuitem" tabindex="-1" disabled=!action.is_possible(ui) on:click=move |_| { close(); action.run(ui) }>
                {action.label(ui)}
                <kbd aria-hidden="true">{action.key()}</kbd>
            </button>
        }
    };
    let items = move || {
        let groups = groups.iter().map(|group| view! { <div role="group">{group.iter().copied().map(item).collect_view()}</div> });
        view! { <div class="menu-items" role="menu" aria-label=title>{groups.collect_view()}</div> }
    };
    view! {
        <div class="menu" role="none" on:keydown=on_key>
            <button
                class="menu-title"
                role="menuitem"
                aria-haspopup="menu"
                tabindex=if index == 0 { "0" } else { "-1" }
                aria-expanded=move || aria(is_open.get())
                on:click=move |_| { focus_title(index); open.set((!is_open.get_untracked()).then_some(index)) }
                on:pointerenter=move |event| if open.get_untracked().is_some() && event.pointer_type() == "mouse" {
                    focus_title(index);
                    open.set(Some(index));
                }
            >
                {(index == 0).then(|| icon(Icon::Relay))}
                {title}
            </button>
            {move || is_open.get().then(&items)}
        </div>
    }
    .into_any()
}
