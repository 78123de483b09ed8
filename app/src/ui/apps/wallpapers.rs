//! Choosing a wallpaper, and adding or removing photos.

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::t;
use crate::ui::browser;
use crate::ui::icons::{Icon, icon};
use crate::ui::photos::{self, Photo};
use crate::ui::state::Ui;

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

fn choice(ui: Ui, id: String, name: String, picture: AnyView) -> AnyView {
    let chosen = id.clone();
    let is_chosen = move || {
        ui.preferences
            .read()
            .wallpaper
            .as_deref()
            .unwrap_or("default")
            == id
    };
    view! {
        <label>
            <input type="radio" name="wallpaper" prop:checked=is_chosen on:change=move |_| ui.preferences.write().wallpaper = Some(chosen.clone()) />
            {picture}
            <span class="name">{name}</span>
        </label>
    }
    .into_any()
}

pub fn wallpapers(ui: Ui) -> AnyView {
    // These outlive the window, which may be closed while photos are still being read.
    let (problems, pending) = (
        ArcRwSignal::new(Vec::<String>::new()),
        ArcRwSignal::new(0_usize),
    );
    let (shown_problems, shown_pending) = (
        RwSignal::from(problems.clone()),
        RwSignal::from(pending.clone()),
    );
    let built_in = BUILT_IN.map(|(id, en, ko)| {
        choice(
            ui,
            id.to_owned(),
            ui.t(en, ko).to_owned(),
            view! { <span class="thumbnail" data-wallpaper=id></span> }.into_any(),
        )
    });
    let own = move |photo: Photo| {
        let name = photo.name.clone();
        let picture =
            view! { <img class="thumbnail" src=photo.thumbnail_url.clone() alt="" /> }.into_any();
        let tile = choice(ui, photo.id.clone(), name.clone(), picture);
        let remove = move |_| {
            let photo = photo.clone();
            spawn_local(async move {
                let problem = photos::remove(ui, &photo)
                    .await
                    .err()
                    .map(|why| format!("{}: {why}", photo.name));
                shown_problems.try_set(Vec::from_iter(problem));
                browser::focus_soon(".wallpapers input:checked");
            });
        };
        view! { <div class="photo">{tile}<button aria-label=t!(ui.lang(), "Remove {name}", "{name} 삭제") on:click=remove>{icon(Icon::Cross)}</button></div> }
    };
    let add = move |event| {
        let field = event_target::<web_sys::HtmlInputElement>(&event);
        let files: Vec<_> = field
            .files()
            .iter()
            .flat_map(|list| (0..list.length()).filter_map(|index| list.get(index)))
            .collect();
        // Otherwise the same file could not be chosen twice.
        field.set_value("");
        let (problems, pending) = (problems.clone(), pending.clone());
        problems.set(Vec::new());
        pending.set(files.len());
        spawn_local(async move {
            for file in files {
                let problem = photos::add(ui, &file).await.err();
                problems
                    .write()
                    .extend(problem.map(|why| format!("{}: {why}", file.name())));
                *pending.write() -= 1;
            }
        });
    };
    let is_busy = move || shown_pending.get() > 0;
    view! {
        <div class="wallpapers">
            {built_in}
            <For each=move || ui.photos.get() key=|photo| photo.id.clone() children=own />
            <label>
                <input type="file" multiple accept=photos::TYPES disabled=is_busy on:change=add />
                <span class="thumbnail add">{icon(Icon::Plus)}</span>
                <span class="name">{move || if is_busy() { ui.t("Adding…", "추가하는 중…") } else { ui.t("Add Photos…", "사진 추가…") }}</span>
            </label>
        </div>
        <div class="problems" role="alert">{move || shown_problems.get().into_iter().map(|problem| view! { <p>{problem}</p> }).collect_view()}</div>
        <p class="quiet">{ui.t("Up to 20 photos: JPG, PNG or WebP of 25 MB or less. They stay in this browser.", "JPG, PNG, WebP 사진을 25 MB 이하로 20장까지 추가할 수 있습니다. 사진은 이 브라우저에만 보관됩니다.")}</p>
    }
    .into_any()
}
