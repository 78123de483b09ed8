//! The browser desktop. The server renders it once from a [`Boot`], and the WASM bundle hydrates the
//! same tree from the same value. What only a browser knows is applied afterwards, in effects.

mod actions;
mod apps;
mod browser;
mod client;
mod copy;
mod desktop;
mod dialogs;
mod dock;
mod format;
mod icons;
mod keyboard;
mod layout;
mod menubar;
mod navigation;
mod palette;
mod photos;
mod preferences;
mod state;
mod window;

use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use crate::api::{Chain, Detail, Facets, History, List};
use crate::{Lang, Session, Shell};

/// What the first paint needs.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Boot {
    pub lang: Lang,
    pub shell: Shell,
    pub data_directory: String,
    pub database_path: String,
    /// The URL of the static files, without a closing slash.
    pub assets: String,
    pub has_wasm: bool,
    pub now_millis: i64,
    pub utc_offset_minutes: i32,
    /// The Relay ID in the address.
    pub opened: Option<String>,
    /// Or why the store cannot be read.
    pub content: Result<Content, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Content {
    pub list: List<Session>,
    pub facets: Facets,
    pub selected: Option<Dossier>,
}

/// All that the detail shows of one session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dossier {
    pub detail: Detail,
    pub history: History,
    pub chain: Chain,
}

pub fn document(boot: Boot) -> impl IntoView {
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
    view! {
        <!DOCTYPE html>
        <html lang=boot.lang.tag() data-theme="dark" data-wallpaper="default" class=if boot.has_wasm { "" } else { "static" }>
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover" />
                <meta name="relay-boot" content=data />
                <title>"Relay"</title>
                <link rel="icon" href=asset("icons/relay.svg") />
                <link rel="stylesheet" href=asset("app.css") />
                {scripts}
            </head>
            <body>{desktop::desktop(boot.clone())}</body>
        </html>
    }
}

#[cfg(feature = "hydrate")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    let data =
        browser::find("meta[name=relay-boot]").and_then(|meta| meta.get_attribute("content"));
    if let Some(boot) = data.and_then(|data| serde_json::from_str::<Boot>(&data).ok()) {
        leptos::mount::hydrate_body(move || desktop::desktop(boot));
    }
}
