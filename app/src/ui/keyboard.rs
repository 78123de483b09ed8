//! The keys that work anywhere on the desktop.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::KeyboardEvent;

use super::actions::{self, Action};
use super::address::Pane;
use super::layout::App;
use super::state::Ui;
use super::{browser, focus, menu, navigation};

const SCROLLING_PANES: &str = ".front :is(.page, .detail-page, .rows, .sidebar)";
/// Letters that follow a stray one within this many milliseconds are a word, not shortcuts.
const TYPING_PAUSE: f64 = 1000.0;

/// In a Korean layout `j` arrives as ㅓ, so a key that is not Latin is named by its place.
fn name(event: &KeyboardEvent) -> String {
    let key = event.key();
    match event.code().strip_prefix("Key") {
        Some(letter) if !key.is_ascii() || key == "Process" => letter.to_owned(),
        _ if key.len() == 1 => key.to_ascii_uppercase(),
        _ => key,
    }
}

pub fn listen(ui: Ui) {
    let mut typed_at = f64::MIN;
    browser::listen(&window(), "keydown", move |event| {
        if let Ok(event) = event.dyn_into::<KeyboardEvent>()
            && !event.default_prevented()
            && untrack(|| handle(ui, &event, &mut typed_at))
        {
            event.prevent_default();
        }
    });
}

/// Says whether the key was ours. `typed_at` is when a letter last looked like part of a word.
fn handle(ui: Ui, event: &KeyboardEvent, typed_at: &mut f64) -> bool {
    let key = name(event);
    if event.ctrl_key() || event.meta_key() || event.alt_key() {
        let opens_palette = key == "K" && !event.alt_key() && !event.shift_key();
        if opens_palette {
            Action::Palette.run(ui);
        }
        return opens_palette;
    }
    if ui.dialog.read().is_some() {
        return false;
    }
    if ui.popover.read().is_some() {
        if key == "Escape" {
            menu::close(ui);
        }
        return key == "Escape";
    }
    if browser::is_within(
        event,
        "input:not([type=radio], [type=file]), select, textarea",
    ) {
        return false;
    }
    if ["PageUp", "PageDown"].contains(&&*key) && !browser::has_focus_within(SCROLLING_PANES) {
        // The browser then scrolls what has the focus.
        focus::front_now(ui);
        return false;
    }
    let is_letter = key.len() == 1 && key.starts_with(char::is_alphabetic);
    if is_letter && event.time_stamp() - *typed_at < TYPING_PAUSE {
        *typed_at = event.time_stamp();
        return false;
    }
    let in_sessions = ui.layout.read().front() == Some(App::Sessions);
    if in_sessions && move_in_sessions(ui, &key, event) {
        return true;
    }
    if key == "Escape" && browser::is_within(event, ".menubar, .dock") {
        focus::front_now(ui);
    }
    let action = actions::all(ui)
        .into_iter()
        .find(|action| action.key() == Some(&key))
        // Someone who types Hangul means text, so it rearranges nothing.
        .filter(|action| {
            matches!(action, Action::Copy(_)) || event.key().eq_ignore_ascii_case(&key)
        });
    if is_letter && action.is_none() {
        *typed_at = event.time_stamp();
    }
    if let Some(action) = action.filter(|_| !event.repeat()) {
        action.run(ui);
    }
    action.is_some()
}

fn move_in_sessions(ui: Ui, key: &str, event: &KeyboardEvent) -> bool {
    let is_outside = browser::is_within(event, ".menubar, .dock");
    // There the arrows scroll, or move among the filters.
    let moves = !is_outside && !browser::is_within(event, ".detail-page, .sidebar");
    match key {
        "J" => navigation::step(ui, 1),
        "K" => navigation::step(ui, -1),
        "ArrowDown" if moves => navigation::step(ui, 1),
        "ArrowUp" if moves => navigation::step(ui, -1),
        "Home" if moves => navigation::step(ui, isize::MIN),
        "End" if moves => navigation::step(ui, isize::MAX),
        "Enter" if moves && !browser::is_within(event, "button, a") => {
            browser::focus_soon(focus::DETAIL)
        }
        "Escape" if is_outside => return false,
        "Escape" if navigation::has_room() => {
            drop(browser::find(focus::ROW).map(|row| row.focus()))
        }
        "Escape" => navigation::open(ui, Pane::List),
        _ => return false,
    }
    true
}
