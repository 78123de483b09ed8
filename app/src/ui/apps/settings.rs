//! Appearance, language, shell and the facts about the store.

use leptos::prelude::*;

use super::wallpapers::Wallpapers;
use crate::ui::actions::Action;
use crate::ui::parts::{all, block, drawn, facts, live, section, span};
use crate::ui::preferences::{Preferences, Theme};
use crate::ui::remote::Failure;
use crate::ui::state::Ui;
use crate::{Lang, Shell};

/// In English and in Korean.
type Label = (&'static str, &'static str);
type Choice = (Label, fn(&mut Preferences));

const THEMES: &[Choice] = &[
    (("Dark", "다크"), |own| own.theme = Theme::Dark),
    (("Light", "라이트"), |own| own.theme = Theme::Light),
    (("System", "시스템"), |own| own.theme = Theme::System),
];
const LANGUAGES: &[Choice] = &[
    (("English", "English"), |own| own.lang = Some(Lang::En)),
    (("한국어", "한국어"), |own| own.lang = Some(Lang::Ko)),
];
const SHELLS: &[Choice] = &[
    (("PowerShell", "PowerShell"), |own| {
        own.shell = Some(Shell::PowerShell)
    }),
    (("Bash", "Bash"), |own| own.shell = Some(Shell::Bash)),
];

/// Radio buttons drawn as one control. `chosen` gives the index of the one that is on.
fn segments(
    ui: Ui,
    group: &'static str,
    label: Label,
    choices: &[Choice],
    chosen: fn(Ui) -> usize,
) -> AnyView {
    let option = move |(index, &((en, ko), choose)): (usize, &Choice)| {
        view! {
            <label>
                <input type="radio" name=group prop:checked=live(move || chosen(ui) == index) on:change=move |_| ui.preferences.update(choose) />
                {ui.say(en, ko)}
            </label>
        }
        .into_any()
    };
    view! { <div class="segments" role="radiogroup" aria-label=ui.say(label.0, label.1)>{all(choices.iter().enumerate().map(option))}</div> }.into_any()
}

pub fn shell_choice(ui: Ui, group: &'static str) -> AnyView {
    segments(ui, group, ("Shell", "셸"), SHELLS, |ui| {
        ui.shell.get() as usize
    })
}

pub fn setting(label: AnyView, control: AnyView) -> AnyView {
    view! { <div class="setting"><span class="grow">{label}</span>{control}</div> }.into_any()
}

#[component]
pub fn Settings() -> AnyView {
    let ui = Ui::get();
    let row = |(en, ko): Label, control: AnyView| setting(ui.say(en, ko).into_any(), control);
    let (theme, language) = (("Theme", "테마"), ("Language", "언어"));
    let reset = view! { <button class="button" on:click=move |_| Action::ResetLayout.run(ui)>{live(move || Action::ResetLayout.label(ui))}</button> };
    let general = [
        row(
            theme,
            segments(ui, "theme", theme, THEMES, |ui| {
                ui.preferences.read().theme as usize
            }),
        ),
        row(
            language,
            segments(ui, "language", language, LANGUAGES, |ui| ui.lang() as usize),
        ),
        row(
            ("Quote commands for", "명령을 붙여 넣을 셸"),
            shell_choice(ui, "shell"),
        ),
        row(("Windows", "윈도우"), reset.into_any()),
    ];
    all([
        section(ui, "General", "일반", block("card", general)),
        section(
            ui,
            "Wallpaper",
            "배경화면",
            view! { <Wallpapers /> }.into_any(),
        ),
        section(ui, "Store", "저장소", drawn(move || store(ui))),
    ])
}

fn store(ui: Ui) -> AnyView {
    let connection = match ui.trouble() {
        None => ui.t("Connected, read-only", "연결됨, 읽기 전용").to_owned(),
        Some(Failure::StoreUnreadable(why)) => why,
        Some(_) => ui.t("Reconnecting…", "다시 연결하는 중…").to_owned(),
    };
    let rows = [
        (
            ui.t("Path", "경로"),
            ui.store.get().unwrap_or_default().database_path.clone(),
        ),
        (ui.t("Version", "버전"), format!("Relay {}", crate::VERSION)),
        (ui.t("Connection", "연결"), connection),
    ];
    facts(
        "facts",
        rows.map(|(label, value)| (label.to_owned(), span("", &value)))
            .into(),
    )
}
