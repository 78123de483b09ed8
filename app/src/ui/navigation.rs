//! Moving about in the Sessions app: what a change of selection does to windows, focus and scroll.

use leptos::prelude::*;
use web_sys::MouseEvent;

use super::address::{Address, Pane, Query};
use super::browser::{self, Visit};
use super::layout::App;
use super::state::{Ui, put};
use super::{focus, text};
use crate::{Lang, Session};

/// Whether the list and the detail fit side by side.
pub fn has_room() -> bool {
    match browser::find("#window-sessions").map(|window| window.offset_width()) {
        Some(width @ 1..) => width > browser::NARROW_WIDTH,
        _ => !browser::is_narrow(),
    }
}

pub fn title(pane: &Pane, session: Option<&Session>, lang: Lang) -> String {
    let name = match (pane, session) {
        (_, Some(session)) => session.display_name(),
        (Pane::Today, _) => lang.pick("Today", "오늘"),
        (Pane::Rules(_), _) => lang.pick("Rules", "규칙"),
        _ => App::Sessions.name(lang),
    };
    format!("{} — Relay", text::plain(name))
}

/// Shows it in front, with the keys on it.
pub fn open(ui: Ui, pane: Pane) {
    let is_list = pane == Pane::List;
    match pane {
        Pane::Today => ui.selection.go_to(Address::default(), Visit::New),
        pane => ui.selection.show(pane, Visit::New),
    }
    ui.layout.write().show(App::Sessions);
    match is_list {
        true => focus::front(ui),
        false => browser::focus_soon(focus::DETAIL),
    }
}

pub fn link(ui: Ui, pane: Pane, class: &'static str, content: AnyView) -> AnyView {
    let href = match &pane {
        Pane::Today => "/".to_owned(),
        pane => ui.selection.url_showing(pane.clone()),
    };
    let follow = move |event: MouseEvent| {
        if browser::takes_click(&event) {
            open(ui, pane.clone());
        }
    };
    view! { <a class=class href=href on:click=follow>{content}</a> }.into_any()
}

/// Lifts the search and every filter but these.
pub fn show_list(ui: Ui, filters: &[(&str, &str)]) {
    ui.selection.ask(&|query| {
        *query = Query::default();
        filters
            .iter()
            .for_each(|(name, value)| query.set(name, value));
    });
    if !has_room() {
        ui.selection.show(Pane::List, Visit::Same);
    }
    ui.layout.write().show(App::Sessions);
}

/// Through the rows. Where the detail would cover the list, only the focus moves.
pub fn step(ui: Ui, by: isize) {
    if ui.selection.list.is_loading() || !ui.selection.early_steps.read().is_empty() {
        return ui.selection.early_steps.write().push(by);
    }
    let Some(list) = ui
        .selection
        .list
        .get()
        .filter(|list| !list.items.is_empty())
    else {
        return;
    };
    let (rows, active) = (browser::find_all(".row"), document().active_element());
    let moves_only_focus = !has_room() && *ui.selection.pane.read() == Pane::List;
    let current = match moves_only_focus {
        true => rows.iter().position(|row| active.as_ref() == Some(row)),
        false => ui.selection.row(),
    };
    let from_nowhere = match ui.selection.place_in_list() {
        _ if by == isize::MAX => usize::MAX,
        Some((row, _)) if moves_only_focus || ui.selection.is_missing() => {
            row.saturating_add_signed(by.min(0))
        }
        _ => 0,
    };
    let next = current.map_or(from_nowhere, |row| row.saturating_add_signed(by));
    let next = next.min(list.items.len() - 1);
    if moves_only_focus {
        let _ = rows.get(next).map(|row| row.focus());
    } else {
        ui.selection
            .show(Pane::Session(list.items[next].id.clone()), Visit::Same);
        // At once if the row is drawn already, so that the next key finds the focus there.
        let _ = rows.get(next).map(|row| row.focus());
        focus::front_if_lost(ui);
    }
}

/// Unless the user has turned to something else meanwhile.
fn take_early_steps(ui: Ui) {
    let steps = std::mem::take(&mut *ui.selection.early_steps.write());
    if ui.layout.read().front() == Some(App::Sessions) && ui.dialog.read().is_none() {
        steps.into_iter().for_each(|by| step(ui, by));
    }
}

pub fn follow(ui: Ui) {
    let selection = ui.selection;
    browser::listen(&window(), "popstate", move |_| {
        selection.go_to(Address::parse(&browser::address()), Visit::Same);
        put(ui.popover, None);
        put(ui.dialog, None);
        ui.layout.write().show(App::Sessions);
        focus::front(ui);
    });
    // A smaller page may hide what had the focus.
    Effect::new(move |earlier: Option<[i32; 2]>| {
        let size = ui.viewport.get();
        if earlier.is_some_and(|earlier| earlier != size) {
            focus::front_if_nowhere(ui);
            browser::after_render(|| browser::reveal(".row:focus-visible"));
        }
        size
    });
    Effect::new(move || {
        ui.viewport.track();
        selection.settle(has_room());
    });
    // The row that had the focus may have been deleted.
    Effect::new(move |_: Option<()>| {
        if selection.is_missing() && selection.list.get().is_some() {
            browser::move_focus_soon(|| {
                let _ =
                    browser::has_focus_within("body *") || browser::take_focus(focus::ROW, true);
            });
        }
    });
    Effect::new(move || {
        if !selection.early_steps.read().is_empty() && !selection.list.is_loading() {
            browser::after_render(move || untrack(|| take_early_steps(ui)));
        }
    });
    Effect::new(move || {
        let (pane, session) = (selection.pane.get(), selection.session.get());
        document().set_title(&title(&pane, session.as_ref(), ui.lang()));
    });
    Effect::new(move |earlier: Option<()>| {
        selection.pane.track();
        earlier.inspect(|()| browser::scroll_to(focus::DETAIL, 0));
    });
    // Only when the question or the selection changes: a write leaves the scroll where it is.
    let answered = Memo::new(move |_| selection.list.get().map(|_| selection.query.get()));
    Effect::new(move |earlier: Option<Option<Query>>| {
        selection.pane.track();
        let query = answered.get();
        if query.is_some() && earlier.is_some_and(|earlier| earlier != query) {
            browser::scroll_to(".rows", 0);
            // The button that asked may have gone, or be disabled now.
            focus::front_if_nowhere(ui);
        }
        browser::after_render(|| browser::reveal(focus::SELECTED_ROW));
        query
    });
}
