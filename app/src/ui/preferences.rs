//! What this browser remembers. `public/first-paint.js` reads the same keys.

use gloo_storage::{LocalStorage, Storage};
use leptos::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::browser;
use super::layout::{App, Layout};
use super::state::{Ui, put};
use crate::{Lang, Shell};

const PREFERENCES_KEY: &str = "relay.preferences";
const LAYOUT_KEY: &str = "relay.layout";
const DARK_SYSTEM: &str = "(prefers-color-scheme: dark)";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    Dark,
    Light,
    System,
}

/// None leaves the choice to the server, or for the wallpaper to the theme.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub theme: Theme,
    pub lang: Option<Lang>,
    pub shell: Option<Shell>,
    /// A built-in one's name, or a photo's ID.
    pub wallpaper: Option<String>,
}

pub fn is_dark(ui: Ui) -> bool {
    match ui.preferences.with(|preferences| preferences.theme) {
        Theme::System => ui.system_is_dark.get(),
        chosen => chosen == Theme::Dark,
    }
}

/// gloo-storage throws where the browser blocks storage.
fn has_storage() -> bool {
    matches!(window().local_storage(), Ok(Some(_)))
}

fn load<T: DeserializeOwned>(key: &str) -> Option<T> {
    has_storage().then(|| LocalStorage::get(key).ok())?
}

fn keep<T: Serialize + Send + Sync + 'static>(key: &'static str, signal: RwSignal<T>) {
    Effect::new(move |earlier: Option<()>| {
        let value = signal.read();
        if earlier.is_some() && has_storage() {
            // With storage full, the choice still holds until the page is left.
            let _ = LocalStorage::set(key, &*value);
        }
    });
}

pub fn restore(ui: Ui) {
    put(ui.preferences, load(PREFERENCES_KEY).unwrap_or_default());
    let mut layout = load(LAYOUT_KEY)
        .filter(Layout::is_sound)
        .unwrap_or_default();
    if ui.is_opened.get_untracked() {
        layout.show(App::Sessions);
    }
    put(ui.layout, layout);
    keep(PREFERENCES_KEY, ui.preferences);
    keep(LAYOUT_KEY, ui.layout);
    browser::listen(&window(), "storage", move |_| {
        put(ui.preferences, load(PREFERENCES_KEY).unwrap_or_default())
    });
    ui.system_is_dark.set(browser::matches_media(DARK_SYSTEM));
    if let Ok(Some(media)) = window().match_media(DARK_SYSTEM) {
        browser::listen(&media, "change", move |_| {
            ui.system_is_dark.set(browser::matches_media(DARK_SYSTEM))
        });
    }
    Effect::new(move || {
        let Some(root) = browser::find("html") else {
            return;
        };
        let wallpaper = ui
            .preferences
            .with(|preferences| preferences.wallpaper.clone());
        let photo = ui.photos.with(|photos| {
            photos
                .iter()
                .find(|photo| Some(&photo.id) == wallpaper.as_ref())
                .map(|photo| format!("url({})", photo.url))
        });
        browser::set_property(&root, "--photo", &photo.unwrap_or_default());
        let theme = if is_dark(ui) { "dark" } else { "light" };
        for (name, value) in [
            ("data-theme", theme),
            ("data-wallpaper", wallpaper.as_deref().unwrap_or("default")),
            ("lang", ui.lang().tag()),
        ] {
            let _ = root.set_attribute(name, value);
        }
    });
}
