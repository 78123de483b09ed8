//! The browser desktop. The server renders it once from a [`FirstPaint`], and the WASM bundle hydrates the
//! same tree from the same value. What only a browser knows is applied afterwards, in effects.
//!
//! `state` holds what all views share, and knows none of them. Within it `selection` owns the
//! address, and whatever is fetched lies in a `remote`, which shows only the answer to the present
//! question.

mod actions;
mod address;
mod appearance;
mod apps;
mod bodies;
mod browser;
mod copy;
mod desktop;
mod dialogs;
mod dock;
mod focus;
mod format;
mod icons;
mod keyboard;
mod layout;
mod menu;
mod menubar;
mod navigation;
mod palette;
mod parts;
mod photos;
mod preferences;
mod remote;
mod selection;
mod state;
mod text;
mod updates;
mod window;

use leptos::prelude::*;

pub use self::address::{Address, Pane, Query, Tab};
pub use self::bodies::{
    Continuation, Family, FirstData, FirstPaint, Member, SessionData, StoreFacts, Story,
};
use self::desktop::Desktop;
use crate::Agent;

/// Where the server puts [`agent_colours`].
pub const AGENT_COLOURS_PATH: &str = "/agents.css";

/// The style sheet that gives each row of the table of agents its colours.
pub fn agent_colours() -> String {
    let rules = Agent::all().map(|agent| {
        let (selector, colours) = (format!("[data-agent=\"{}\"]", agent.alias), &agent.colours);
        format!(
            "{selector} {{ --agent: {}; --tile: {}; }}\n[data-theme=\"light\"] {selector} {{ --agent: {}; }}\n",
            colours.on_dark,
            colours.tile.join(", "),
            colours.on_light
        )
    });
    rules.collect()
}

pub fn page(boot: FirstPaint) -> impl IntoView {
    let asset = |name: &str| format!("{}/{name}", boot.assets);
    let data = crate::api::to_json(&boot);
    let scripts = boot.has_wasm.then(|| {
        view! {
            <link rel="modulepreload" href=asset("app.js") />
            <link rel="preload" href=asset("app_bg.wasm") r#as="fetch" crossorigin="anonymous" />
            <script src=asset("first-paint.js")></script>
            <script type="module" src=asset("start.js")></script>
        }
    });
    let content = boot.content.as_ref().ok();
    let selected = content.and_then(|content| content.selected.as_ref());
    let title = navigation::title(
        &Address::parse(&boot.address).pane,
        selected.map(|selected| &selected.detail.session),
        boot.lang,
    );
    view! {
        <!DOCTYPE html>
        <html lang=boot.lang.tag() data-theme="dark" data-wallpaper="default" class=if boot.has_wasm { "" } else { "static" }>
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover" />
                <meta name="relay-boot" content=data />
                <title>{title}</title>
                <link rel="icon" href=asset("icons/relay.svg") />
                <link rel="stylesheet" href=asset("app.css") />
                <link rel="stylesheet" href=AGENT_COLOURS_PATH />
                {scripts}
            </head>
            <body><Desktop boot=boot.clone() /></body>
        </html>
    }
}

#[cfg(feature = "hydrate")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    let data =
        browser::find("meta[name=relay-boot]").and_then(|meta| meta.get_attribute("content"));
    if let Some(boot) = data.and_then(|data| serde_json::from_str::<FirstPaint>(&data).ok()) {
        leptos::mount::hydrate_body(move || view! { <Desktop boot /> });
    }
}
