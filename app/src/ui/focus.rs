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

/// The first candidate that can take it does.
fn to_front(ui: Ui, keeps_scroll: bool) {
    let front = ui.layout.read_untracked().front();
    let page = format!("#window-{} .page", front.map_or("", App::key));
    let candidates: &[&str] = match front {
        Some(App::Sessions) => &[SELECTED_ROW, DETAIL, ROW, "#search"],
        Some(_) => &[&page],
        None => &[DOCK],
    };
    let _ = (candidates.iter()).any(|selector| browser::take_focus(selector, keeps_scroll));
}

pub fn front_now(ui: Ui) {
    to_front(ui, false);
}

pub fn front(ui: Ui) {
    browser::move_focus_soon(move || front_now(ui));
}

/// For after something has closed: scrolls nothing, and leaves the focus alone if it is in the front window.
pub fn front_if_lost(ui: Ui) {
    browser::move_focus_soon(move || {
        if !browser::has_focus_within(".window.front *, dialog, .dock") {
            to_front(ui, true);
        }
    });
}

/// For a window that comes back as it was left.
pub fn front_in_place(ui: Ui) {
    browser::move_focus_soon(move || to_front(ui, true));
}

pub fn front_if_nowhere(ui: Ui) {
    browser::move_focus_soon(move || {
        if !browser::has_focus_within("body *") {
            front_now(ui);
        }
    });
}
