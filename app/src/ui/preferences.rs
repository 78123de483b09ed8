//! What this browser remembers. `public/first-paint.js` reads the same keys.

use gloo_storage::{LocalStorage, SessionStorage, Storage};
use leptos::prelude::window;
use serde::{Deserialize, Serialize};

use super::layout::Layout;
use crate::{Lang, Shell};

const PREFERENCES_KEY: &str = "relay.preferences";
const LAYOUT_KEY: &str = "relay.layout";
const ADDRESS_KEY: &str = "relay.address";
const PHOTOS_KEY: &str = "relay.photos";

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
#[serde(default, rename_all = "camelCase")]
pub struct Preferences {
    pub theme: Theme,
    pub lang: Option<Lang>,
    pub shell: Option<Shell>,
    /// A built-in one's name, or a photo's ID.
    pub wallpaper: Option<String>,
    /// The chosen photo's average, which stands in for it until it has been read.
    pub photo_colour: Option<String>,
}

/// Does nothing where the browser blocks storage, at which gloo-storage would throw. With storage
/// full, a choice still holds until the page is left.
fn stored<T, E>(use_it: impl FnOnce() -> Result<T, E>) -> Option<T> {
    let stores = [window().local_storage(), window().session_storage()];
    let is_allowed = stores.iter().all(|store| matches!(store, Ok(Some(_))));
    is_allowed.then(|| use_it().ok())?
}

impl Preferences {
    pub fn load() -> Self {
        stored(|| LocalStorage::get(PREFERENCES_KEY)).unwrap_or_default()
    }

    pub fn save(&self) {
        stored(|| LocalStorage::set(PREFERENCES_KEY, self));
    }
}

/// Each tab has its own. A new one starts from the last that was changed in any.
pub fn load_layout() -> Layout {
    let layout =
        stored(|| SessionStorage::get(LAYOUT_KEY).or_else(|_| LocalStorage::get(LAYOUT_KEY)));
    layout.filter(Layout::is_sound).unwrap_or_default()
}

pub fn save_layout(layout: &Layout, for_new_tabs: bool) {
    stored(|| SessionStorage::set(LAYOUT_KEY, layout));
    if for_new_tabs {
        stored(|| LocalStorage::set(LAYOUT_KEY, layout));
    }
}

/// The address that this tab had last, by which a reload is told from a link.
pub fn load_address() -> Option<String> {
    stored(|| SessionStorage::raw().get_item(ADDRESS_KEY))?
}

pub fn save_address(url: &str) {
    stored(|| SessionStorage::raw().set_item(ADDRESS_KEY, url));
}

/// Gives other tabs a `storage` event, which IndexedDB does not.
pub fn announce_photos(change: &str) {
    stored(|| LocalStorage::raw().set_item(PHOTOS_KEY, change));
}
