//! The selected session, and its place in the address and the browser's history.

use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::browser;
use super::layout::App;
use super::state::{Ui, put};

const SELECTED_ROW: &str = ".row[aria-current=true]";

pub fn path_of(relay_id: &str) -> String {
    format!(
        "/sessions/{}",
        relay_id.replace(
            |character: char| !character.is_ascii_alphanumeric() && !"_-".contains(character),
            ""
        )
    )
}

fn select(ui: Ui, relay_id: Option<String>) {
    if ui.selected.get_untracked() != relay_id {
        put(ui.history_offset, 0);
        ui.selected.set(relay_id);
        if let Some(page) = browser::find(".detail-page") {
            page.set_scroll_top(0);
        }
    }
}

fn set_address(path: &str, is_new_entry: bool) {
    let Ok(history) = window().history() else {
        return;
    };
    let _ = match window().location().pathname() {
        Ok(current) if current == path => Ok(()),
        _ if is_new_entry => history.push_state_with_url(&JsValue::NULL, "", Some(path)),
        _ => history.replace_state_with_url(&JsValue::NULL, "", Some(path)),
    };
}

pub fn open(ui: Ui, relay_id: String) {
    set_address(&path_of(&relay_id), true);
    put(ui.is_opened, true);
    select(ui, Some(relay_id));
    ui.layout.write().show(App::Sessions);
}

/// Selects without adding to the history, as moving through the list does.
pub fn rest_on(ui: Ui, relay_id: String) {
    if ui.is_opened.get_untracked() {
        set_address(&path_of(&relay_id), false);
    }
    select(ui, Some(relay_id));
}

pub fn back_to_list(ui: Ui) {
    set_address("/", true);
    put(ui.is_opened, false);
    browser::focus_soon(SELECTED_ROW);
}

pub fn step(ui: Ui, rows: isize) {
    let next = ui.list.with_untracked(|list| {
        let current = list.items.iter().position(|session| {
            ui.selected
                .with_untracked(|id| id.as_ref() == Some(&session.id))
        });
        let wanted = current
            .map_or(0, |at| at.saturating_add_signed(rows))
            .min(list.items.len().checked_sub(1)?);
        Some(list.items[wanted].id.clone())
    });
    if let Some(id) = next {
        browser::focus(&format!(".row[href='{}']", path_of(&id)));
        rest_on(ui, id);
    }
}

pub fn follow_address(ui: Ui) {
    browser::listen(&window(), "popstate", move |_| {
        let path = window().location().pathname().unwrap_or_default();
        let named = path.strip_prefix("/sessions/").map(str::to_owned);
        put(ui.is_opened, named.is_some());
        let first = || {
            ui.list
                .with_untracked(|list| list.items.first().map(|session| session.id.clone()))
        };
        select(
            ui,
            named.or_else(|| {
                if browser::is_narrow() {
                    ui.selected.get_untracked()
                } else {
                    first()
                }
            }),
        );
        ui.layout.write().show(App::Sessions);
        browser::after_render(|| browser::reveal(SELECTED_ROW));
    });
}
