//! The keys that work anywhere on the desktop.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::KeyboardEvent;

use super::actions::{self, Action};
use super::layout::App;
use super::state::Ui;
use super::{browser, navigation};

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
    browser::listen(&window(), "keydown", move |event| {
        if let Ok(event) = event.dyn_into::<KeyboardEvent>()
            && !event.default_prevented()
            && untrack(|| handle(ui, &event))
        {
            event.prevent_default();
        }
    });
}

/// Says whether the key was ours.
fn handle(ui: Ui, event: &KeyboardEvent) -> bool {
    let key = name(event);
    if event.ctrl_key() || event.meta_key() || event.alt_key() {
        let opens_palette = key == "K" && !event.alt_key() && !event.shift_key();
        if opens_palette {
            Action::Palette.run(ui);
        }
        return opens_palette;
    }
    if ui.dialog.read().is_some()
        || browser::is_within(
            event,
            "input:not([type=radio], [type=file]), select, textarea, [role=menubar]",
        )
    {
        return false;
    }
    let in_sessions = ui.layout.read().front() == Some(App::Sessions);
    // There the arrows scroll.
    let moves = in_sessions && !browser::is_within(event, ".detail-page, .sidebar");
    let on_control = browser::is_within(event, "button, a");
    match key.as_str() {
        "J" if in_sessions => navigation::step(ui, 1),
        "K" if in_sessions => navigation::step(ui, -1),
        "ArrowDown" if moves => navigation::step(ui, 1),
        "ArrowUp" if moves => navigation::step(ui, -1),
        "Home" if moves => navigation::step(ui, isize::MIN),
        "End" if moves => navigation::step(ui, isize::MAX),
        "Enter" if moves && !on_control => Action::ShowTab(ui.tab.get()).run(ui),
        "Escape" if in_sessions && ui.is_opened.get() => navigation::back_to_list(ui),
        key => match actions::all(ui)
            .into_iter()
            .find(|action| action.key() == Some(key))
        {
            Some(action) => action.run(ui),
            None => return false,
        },
    }
    true
}
