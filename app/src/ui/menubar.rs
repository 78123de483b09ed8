//! The menus, the theme button and the clock.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::actions::{Action, MENUBAR};
use super::icons::{Icon, icon};
use super::menu::{self, Dropdown};
use super::parts::{all, live};
use super::state::Ui;
use super::{browser, format};

#[component]
pub fn Menubar() -> AnyView {
    let ui = Ui::get();
    let menus = MENUBAR.iter().enumerate().map(|(index, menu)| {
        view! { <Dropdown menu in_menubar=true is_first=index == 0 /> }.into_any()
    });
    let on_key = move |event: KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowRight" => 1,
            "ArrowLeft" => MENUBAR.len() - 1,
            _ => return,
        };
        let has_focus = |id: &str| browser::has_focus_within(&format!("#{id}, #{id} ~ *"));
        let current = MENUBAR.iter().position(|menu| has_focus(menu.id));
        let next = MENUBAR[(current.unwrap_or(0) + step) % MENUBAR.len()].id;
        match ui.popover.get_untracked() {
            Some(_) => menu::open(ui, next),
            None => drop(browser::find(&format!("#{next}")).map(|title| title.focus())),
        }
    };
    let tool = |action: Action, content: AnyView| {
        let label = || live(move || action.label(ui));
        view! { <button class="tool" aria-label=label() title=label() on:click=move |_| action.run(ui)>{content}</button> }.into_any()
    };
    view! {
        <header class="menubar">
            <div class="menus" role="menubar" aria-label=ui.say("Menus", "메뉴") on:keydown=on_key>{all(menus)}</div>
            {tool(Action::Palette, icon(Icon::Search))}
            {tool(Action::SwitchTheme, all([icon(Icon::Sun), icon(Icon::Moon)]))}
            <time class="clock">{live(move || format::clock(ui))}</time>
        </header>
    }
    .into_any()
}
