//! Applying what the browser remembers: theme, language, window layout and wallpaper.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::address::Pane;
use super::browser;
use super::layout::App;
use super::photos::{self, Photo, Refusal};
use super::preferences::{self, Preferences};
use super::state::{Ui, put};

const RETRY_PAUSE: i32 = 1000;
const DARK_SYSTEM: &str = "(prefers-color-scheme: dark)";

pub fn restore(ui: Ui) {
    let load = move || {
        put(ui.preferences, Preferences::load());
        spawn_local(read_photos(ui));
    };
    load();
    browser::listen(&window(), "storage", move |_| load());
    Effect::new(move |earlier: Option<()>| {
        let chosen = ui.preferences.get();
        // What came from another tab is not written back, where it might undo a later choice.
        earlier
            .filter(|()| chosen != Preferences::load())
            .inspect(|()| chosen.save());
    });
    let follow_system = move || put(ui.system_is_dark, browser::matches_media(DARK_SYSTEM));
    follow_system();
    if let Ok(Some(media)) = window().match_media(DARK_SYSTEM) {
        browser::listen(&media, "change", move |_| follow_system());
    }
    restore_layout(ui);
    Effect::new(move || paint(ui));
}

fn restore_layout(ui: Ui) {
    let mut layout = preferences::load_layout();
    let is_reload = preferences::load_address() == Some(ui.selection.url());
    if !is_reload && *ui.selection.pane.read() != Pane::Today {
        layout.show(App::Sessions);
    }
    put(ui.layout, layout);
    Effect::new(move |earlier: Option<()>| {
        preferences::save_layout(&ui.layout.read(), earlier.is_some())
    });
    Effect::new(move || preferences::save_address(&ui.selection.url()));
    ui.viewport.set(browser::viewport());
    browser::listen(&window(), "resize", move |_| {
        // A popover may have become the sidebar. A phone's keyboard changes only the height.
        if ui.viewport.get_untracked()[0] != browser::viewport()[0] {
            put(ui.popover, None);
        }
        ui.viewport.set(browser::viewport());
    });
}

fn paint(ui: Ui) {
    let Some(root) = browser::find("html") else {
        return;
    };
    let (chosen, photos) = (ui.preferences.get(), ui.photos.get());
    let photo = photos
        .iter()
        .find(|photo| Some(&photo.id) == chosen.wallpaper.as_ref());
    let picture = photo.map(|photo| format!("url({})", photo.url));
    browser::set_property(&root, "--photo", &picture.unwrap_or_default());
    let colour = photo
        .map(|photo| &photo.colour)
        .or(chosen.photo_colour.as_ref());
    browser::set_property(&root, "--photo-colour", colour.map_or("", String::as_str));
    for (name, value) in [
        ("data-theme", if ui.is_dark() { "dark" } else { "light" }),
        (
            "data-wallpaper",
            chosen.wallpaper.as_deref().unwrap_or("default"),
        ),
        ("lang", ui.lang().tag()),
    ] {
        let _ = root.set_attribute(name, value);
    }
}

/// None is the default one.
pub fn choose_wallpaper(ui: Ui, id: Option<String>) {
    let photos = ui.photos.get_untracked();
    let photo = photos
        .into_iter()
        .find(|photo| Some(&photo.id) == id.as_ref());
    let chosen = Preferences {
        wallpaper: id,
        photo_colour: photo.map(|photo| photo.colour),
        ..ui.preferences.get_untracked()
    };
    put(ui.preferences, chosen);
}

/// Takes in what any tab has added or removed.
async fn read_photos(ui: Ui) {
    let chosen = || ui.preferences.get_untracked().wallpaper;
    let (before, known) = (chosen(), ui.photos.get_untracked());
    let mut found = photos::all(&known).await;
    if found.is_none() {
        browser::pause(RETRY_PAUSE).await;
        found = photos::all(&known).await;
    }
    // A read that failed says nothing of what is there, so the choice stays.
    let Some(found) = found else { return };
    // A read that began later has finished meanwhile.
    if *ui.photos.read_untracked() != known {
        return Box::pin(read_photos(ui)).await;
    }
    known
        .iter()
        .filter(|photo| !found.contains(photo))
        .for_each(Photo::release);
    let is_there = |id: &String| !photos::is_id(id) || found.iter().any(|photo| photo.id == *id);
    let kept = before.clone().filter(is_there);
    put(ui.photos, found);
    if chosen() == before {
        choose_wallpaper(ui, kept);
    }
}

/// Makes it the wallpaper too.
pub async fn add_photo(ui: Ui, file: &web_sys::File) -> Result<(), Refusal> {
    let id = photos::add(file).await?;
    read_photos(ui).await;
    preferences::announce_photos(&format!("added {id}"));
    choose_wallpaper(ui, Some(id));
    Ok(())
}

pub async fn remove_photo(ui: Ui, id: &str) -> Result<(), Refusal> {
    photos::remove(id).await?;
    read_photos(ui).await;
    preferences::announce_photos(&format!("removed {id}"));
    Ok(())
}
