//! A button with a menu of actions below it, and the closing of popovers.

use leptos::prelude::*;
use web_sys::{KeyboardEvent, PointerEvent};

use super::actions::{Action, Menu};
use super::copy::Copyable;
use super::icons::{Icon, icon};
use super::parts::{self, all, aria, maybe, span};
use super::state::{Ui, put};
use super::{browser, focus, format};

const ITEMS: &str = ".menu-items button:enabled";

/// Gives the focus back to the button that opened it.
pub fn close(ui: Ui) {
    if let Some(opener) = ui.popover.get_untracked() {
        browser::focus(&format!("#{opener}"));
        ui.popover.set(None);
    }
}

pub fn open(ui: Ui, opener: &'static str) {
    // Safari does not focus a button that is clicked.
    browser::focus(&format!("#{opener}"));
    put(ui.popover, Some(opener));
}

pub fn toggle(ui: Ui, opener: &'static str) {
    match ui.popover.get_untracked() == Some(opener) {
        true => close(ui),
        false => open(ui, opener),
    }
}

/// Lies under an open popover and takes the whole of a tap outside it. If it went at the first
/// touch, the click would land on what is beneath.
pub fn shield(ui: Ui) -> AnyView {
    let dismiss = move |_| {
        close(ui);
        focus::front_if_lost(ui);
    };
    view! { <div class="shield" on:click=dismiss></div> }.into_any()
}

#[component]
pub fn Dropdown(menu: &'static Menu, in_menubar: bool, is_first: bool) -> AnyView {
    let ui = Ui::get();
    let is_open = Memo::new(move |_| ui.popover.get() == Some(menu.id));
    let on_key = move |event: KeyboardEvent| match (event.key().as_str(), is_open.get_untracked()) {
        ("Tab", true) => close(ui),
        ("ArrowDown", false) => {
            event.prevent_default();
            open(ui, menu.id);
            browser::focus_soon(ITEMS);
        }
        _ => drop(browser::rove(ITEMS, &event, ["ArrowUp", "ArrowDown"])),
    };
    let on_hover = move |event: PointerEvent| {
        if in_menubar && ui.popover.read_untracked().is_some() && event.pointer_type() == "mouse" {
            open(ui, menu.id);
        }
    };
    view! {
        <div class="menu" role="none" on:keydown=on_key>
            <button
                id=menu.id
                class=if in_menubar { "menu-title" } else { "button" }
                role=in_menubar.then_some("menuitem")
                aria-haspopup="menu"
                tabindex=if is_first || !in_menubar { "0" } else { "-1" }
                aria-expanded=aria(move || is_open.get())
                on:click=move |_| toggle(ui, menu.id)
                on:pointerenter=on_hover
            >
                {is_first.then(|| icon(Icon::Relay))}
                {ui.say(menu.title.0, menu.title.1)}
                {(!in_menubar).then(|| icon(Icon::Down))}
            </button>
            {maybe(move || (browser::IS_HERE && is_open.get()).then(|| items(ui, menu, in_menubar)))}
        </div>
    }
    .into_any()
}

fn items(ui: Ui, menu: &'static Menu, in_menubar: bool) -> AnyView {
    let item = move |action: Action| {
        let choose = move |_| {
            close(ui);
            focus::front_if_lost(ui);
            action.run(ui);
        };
        let content = match action {
            Action::Copy(Copyable::Pass(kind)) if !in_menubar => taker(ui, kind.agent()),
            _ => {
                view! { {action.label(ui)}<kbd aria-hidden="true">{action.key()}</kbd> }.into_any()
            }
        };
        view! { <button role="menuitem" tabindex="-1" disabled=!action.is_possible(ui) on:click=choose>{content}</button> }.into_any()
    };
    let mut groups: Vec<AnyView> = ((menu.groups)(ui).into_iter())
        .filter(|group| !group.is_empty())
        .map(|group| {
            view! { <div role="group">{all(group.into_iter().map(item))}</div> }.into_any()
        })
        .collect();
    if groups.is_empty() {
        let none = ui.t(
            "No agent was found on this machine",
            "이 컴퓨터에서 에이전트를 찾지 못했습니다",
        );
        groups.push(view! { <button role="menuitem" disabled>{none}</button> }.into_any());
    }
    view! { {shield(ui)}<div class="menu-items" role="menu" aria-labelledby=menu.id>{all(groups)}</div> }.into_any()
}

fn taker(ui: Ui, agent: &'static crate::Agent) -> AnyView {
    let installed = ui.installed_agents();
    let status = installed.iter().find(|status| status.alias == agent.alias);
    let (quota, level) = status
        .map(|status| format::quota(ui, status))
        .unwrap_or_default();
    all([
        parts::badge(Some(agent), ""),
        span("grow", agent.name),
        span(level, &quota),
    ])
}
