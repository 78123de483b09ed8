//! Putting the focus where it can be seen, and where the scrolling keys act on the front window.

use leptos::prelude::*;

use super::browser;
use super::layout::App;
use super::state::Ui;

pub const SELECTED_ROW: &str = ".row[aria-current=true]";
pub const DETAIL: &str = ".detail-page";
/// The one row that Tab stops at.
pub const ROW: &str = ".row[tabindex='0']";
pub const DOCK: &str = ".dock button";

/// The first of these that can take it does.
fn first_of(selectors: &[&str]) {
    let _ = selectors.iter().any(|selector| browser::focus(selector));
}

pub fn front_now(ui: Ui) {
    let front = ui.layout.read_untracked().front();
    match front {
        Some(App::Sessions) => first_of(&[SELECTED_ROW, DETAIL, ROW, "#search"]),
        Some(app) => first_of(&[&format!("#window-{} .page", app.key())]),
        None => first_of(&[DOCK]),
    }
}

pub fn front(ui: Ui) {
    browser::move_focus_soon(move || front_now(ui));
}

/// For after something has closed: leaves the focus alone if it is in the front window.
pub fn front_if_lost(ui: Ui) {
    browser::move_focus_soon(move || {
        if !browser::has_focus_within(".window.front *, dialog, .dock") {
            front_now(ui);
        }
    });
}
