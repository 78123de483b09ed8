//! What the four windows hold.

mod commands;
mod guide;
mod sessions;
mod settings;
mod wallpapers;

use leptos::prelude::*;

use self::commands::Commands;
use self::guide::Guide;
use self::sessions::Sessions;
use self::settings::Settings;
use super::browser;
use super::layout::App;
use super::parts::live;
use super::state::Ui;

pub fn content(ui: Ui, app: App) -> AnyView {
    let body = match app {
        App::Sessions => return view! { <Sessions /> }.into_any(),
        // The server opens only Sessions, so its binary need not hold the others.
        _ if !browser::IS_HERE => return ().into_any(),
        App::Guide => view! { <Guide /> }.into_any(),
        App::Commands => view! { <Commands /> }.into_any(),
        App::Settings => view! { <Settings /> }.into_any(),
    };
    view! { <div class="pane page" tabindex="0" role="group" aria-label=live(move || app.name(ui.lang()))>{body}</div> }.into_any()
}
