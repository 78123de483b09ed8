//! What the four windows hold.

pub mod commands;
mod guide;
mod sessions;
mod settings;
mod wallpapers;

use leptos::prelude::*;

use super::browser;
use super::layout::App;
use super::state::Ui;

pub fn content(ui: Ui, app: App) -> AnyView {
    let page = |body: AnyView| {
        view! { <div class="pane page" tabindex="0" role="group" aria-label=app.name(ui.lang())>{body}</div> }.into_any()
    };
    match app {
        App::Sessions => sessions::sessions(ui),
        // The server opens only Sessions, so its binary need not hold the others.
        _ if !browser::IS_HERE => ().into_any(),
        App::Guide => page(guide::guide(ui)),
        App::Commands => page(commands::commands(ui)),
        App::Settings => page(settings::settings(ui)),
    }
}

fn section(title: &'static str, body: impl IntoAny) -> AnyView {
    view! { <section class="section"><h3>{title}</h3>{body.into_any()}</section> }.into_any()
}

/// Labelled values. A row without a value is left out.
fn facts(
    class: &'static str,
    rows: impl IntoIterator<Item = (&'static str, Option<String>)>,
) -> AnyView {
    let row = |(label, value): (&'static str, Option<String>)| {
        Some(view! { <div><dt>{label}</dt><dd>{value?}</dd></div> })
    };
    view! { <dl class=class>{rows.into_iter().filter_map(row).collect_view()}</dl> }.into_any()
}
