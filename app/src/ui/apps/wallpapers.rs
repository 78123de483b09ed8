//! Choosing a wallpaper, and adding or removing photos.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::MouseEvent;

use crate::t;
use crate::ui::icons::{Icon, icon};
use crate::ui::layout::App;
use crate::ui::parts::{all, drawn, keyed, live, paragraph};
use crate::ui::photos::{self, Refusal};
use crate::ui::state::Ui;
use crate::ui::text::plain;
use crate::ui::{appearance, browser, copy};

/// `style/3-wallpapers.css` draws each.
const BUILT_IN: [(&str, &str, &str); 10] = [
    ("default", "Day and Night", "낮과 밤"),
    ("aurora", "Aurora", "오로라"),
    ("dunes", "Dunes", "모래 언덕"),
    ("waves", "Glass Waves", "유리 물결"),
    ("forest", "Misty Forest", "안개 숲"),
    ("graphite", "Graphite", "그래파이트"),
    ("midnight", "Midnight", "미드나이트"),
    ("lavender", "Lavender", "라벤더"),
    ("sunset", "Sunset", "노을"),
    ("mint", "Mint", "민트"),
];

#[component]
pub fn Wallpapers() -> AnyView {
    let ui = Ui::get();
    let built_in = BUILT_IN.map(|(id, en, ko)| {
        let picture = view! { <span class="thumbnail" data-wallpaper=id></span> };
        choice(
            ui,
            id.to_owned(),
            ui.say(en, ko).into_any(),
            picture.into_any(),
        )
    });
    let ids = live(move || {
        ui.photos
            .read()
            .iter()
            .map(|photo| photo.id.clone())
            .collect()
    });
    let told = move || {
        let refused = ui.refused_photos.get();
        all(refused
            .iter()
            .map(|it| paragraph("", plain(&reason(ui, it)))))
    };
    // After the first click of two has removed a photo, something else lies under the pointer.
    let ignore_second_click = |event: MouseEvent| {
        if event.detail() > 1 {
            event.prevent_default();
        }
    };
    view! {
        <div class="wallpapers" on:click=ignore_second_click>
            {all(built_in)}
            {keyed(ids, Arc::new(move |id| own(ui, &id).into_any()))}
            {adder(ui)}
        </div>
        <div class="problems" role="alert">{drawn(told)}</div>
        {paragraph("quiet", ui.say("Up to 20 photos: JPG, PNG or WebP of 25 MB or less. They stay in this browser.", "JPG, PNG, WebP 사진을 25 MB 이하로 20장까지 추가할 수 있습니다. 사진은 이 브라우저에만 보관됩니다."))}
    }
    .into_any()
}

fn reason(ui: Ui, (name, (en, ko)): &(String, Refusal)) -> String {
    format!("{name}: {}", ui.t(en, ko))
}

fn report(ui: Ui, name: String, outcome: Result<(), Refusal>) {
    if let Some(refused) = outcome.err().map(|why| (name, why)) {
        if ui.layout.read_untracked().front() != Some(App::Settings) {
            copy::refuse(ui, untrack(|| reason(ui, &refused)));
        }
        ui.refused_photos.write().push(refused);
    }
    // Also after a success, whose tile pushes an earlier refusal down.
    browser::after_render(|| browser::reveal(".problems:has(p)"));
}

fn choice(ui: Ui, id: String, name: AnyView, picture: AnyView) -> AnyView {
    let chosen = id.clone();
    let is_chosen = live(move || {
        ui.preferences
            .read()
            .wallpaper
            .as_deref()
            .unwrap_or("default")
            == id
    });
    view! {
        <label>
            <input type="radio" name="wallpaper" prop:checked=is_chosen on:change=move |_| appearance::choose_wallpaper(ui, Some(chosen.clone())) />
            {picture}
            <span class="name">{name}</span>
        </label>
    }
    .into_any()
}

fn own(ui: Ui, id: &str) -> Option<AnyView> {
    let photo = ui
        .photos
        .get_untracked()
        .into_iter()
        .find(|photo| photo.id == id)?;
    let picture = view! { <img class="thumbnail" src=photo.thumbnail_url.clone() alt="" /> };
    let name = plain(&photo.name);
    let tile = choice(
        ui,
        photo.id.clone(),
        name.clone().into_any(),
        picture.into_any(),
    );
    let remove = move |event: MouseEvent| {
        let photo = photo.clone();
        if event.detail() <= 1 {
            ui.refused_photos.set(Vec::new());
            spawn_local(async move {
                report(
                    ui,
                    photo.name,
                    appearance::remove_photo(ui, &photo.id).await,
                );
                browser::focus_soon(".front .wallpapers input:checked");
            });
        }
    };
    let label = live(move || t!(ui.lang(), "Remove {name}", "{name} 삭제"));
    Some(view! { <div class="photo">{tile}<button aria-label=label on:click=remove>{icon(Icon::Cross)}</button></div> }.into_any())
}

fn adder(ui: Ui) -> AnyView {
    let is_busy = RwSignal::new(false);
    let add = move |event| {
        let field = event_target::<web_sys::HtmlInputElement>(&event);
        let files: Vec<_> = field
            .files()
            .iter()
            .flat_map(|list| (0..list.length()).filter_map(|index| list.get(index)))
            .collect();
        // Otherwise the same file could not be chosen twice.
        field.set_value("");
        ui.refused_photos.set(Vec::new());
        is_busy.set(true);
        spawn_local(async move {
            for file in files {
                report(ui, file.name(), appearance::add_photo(ui, &file).await);
            }
            is_busy.try_set(false);
        });
    };
    let label = live(move || match is_busy.get() {
        true => ui.t("Adding…", "추가하는 중…"),
        false => ui.t("Add Photos…", "사진 추가…"),
    });
    view! {
        <label>
            <input type="file" multiple accept=photos::TYPES disabled=live(move || is_busy.get()) on:change=add />
            <span class="thumbnail add">{icon(Icon::Plus)}</span>
            <span class="name">{label}</span>
        </label>
    }
    .into_any()
}
