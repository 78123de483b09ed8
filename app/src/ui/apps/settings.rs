//! Appearance, language, shell and the facts about the store.

use leptos::prelude::*;

use super::{facts, section, wallpapers};
use crate::ui::actions::Action;
use crate::ui::browser;
use crate::ui::preferences::{Preferences, Theme};
use crate::ui::state::{Connection, Ui};
use crate::{Lang, Shell};

type Choose = fn(&mut Preferences);

/// Radio buttons drawn as one control. `chosen` gives the index of the one that is on.
fn segments(
    ui: Ui,
    group: &'static str,
    label: &'static str,
    options: Vec<(&'static str, Choose)>,
    chosen: fn(Ui) -> usize,
) -> AnyView {
    let option = move |(index, (text, choose)): (usize, (&'static str, Choose))| {
        let change = move |_| {
            ui.preferences.update(choose);
            // A change of language draws the control anew.
            browser::focus_soon(format!("input[name={group}]:checked"));
        };
        view! { <label><input type="radio" name=group prop:checked=move || chosen(ui) == index on:change=change />{text}</label> }
    };
    view! { <div class="segments" role="radiogroup" aria-label=label>{options.into_iter().enumerate().map(option).collect_view()}</div> }.into_any()
}

pub fn shell_choice(ui: Ui, group: &'static str) -> AnyView {
    let options: Vec<(_, Choose)> = vec![
        ("PowerShell", |own| own.shell = Some(Shell::PowerShell)),
        ("Bash", |own| own.shell = Some(Shell::Bash)),
    ];
    segments(ui, group, ui.t("Shell", "셸"), options, |ui| {
        ui.shell() as usize
    })
}

pub fn settings(ui: Ui) -> AnyView {
    let row = |label: &'static str, control: AnyView| view! { <div class="setting"><span class="grow">{label}</span>{control}</div> };
    let (theme, language) = (ui.t("Theme", "테마"), ui.t("Language", "언어"));
    let themes: Vec<(_, Choose)> = vec![
        (ui.t("Dark", "다크"), |own| own.theme = Theme::Dark),
        (ui.t("Light", "라이트"), |own| own.theme = Theme::Light),
        (ui.t("System", "시스템"), |own| own.theme = Theme::System),
    ];
    let languages: Vec<(_, Choose)> = vec![
        ("English", |own| own.lang = Some(Lang::En)),
        ("한국어", |own| own.lang = Some(Lang::Ko)),
    ];
    let reset = view! { <button class="button" on:click=move |_| Action::ResetLayout.run(ui)>{Action::ResetLayout.label(ui)}</button> };
    let general = [
        row(
            theme,
            segments(ui, "theme", theme, themes, |ui| {
                ui.preferences.read().theme as usize
            }),
        ),
        row(
            language,
            segments(ui, "language", language, languages, |ui| ui.lang() as usize),
        ),
        row(
            ui.t("Quote commands for", "명령을 붙여 넣을 셸"),
            shell_choice(ui, "shell"),
        ),
        row(ui.t("Windows", "윈도우"), reset.into_any()),
    ];
    let store = move || {
        let connection = match ui.connection.get() {
            Connection::Live => ui.t("Connected, read-only", "연결됨, 읽기 전용").to_owned(),
            Connection::ServerGone => ui.t("Reconnecting…", "다시 연결하는 중…").to_owned(),
            Connection::StoreUnreadable(why) => why,
        };
        facts(
            "facts",
            [
                (
                    ui.t("Path", "경로"),
                    Some(ui.boot.with_value(|boot| boot.database_path.clone())),
                ),
                (
                    ui.t("Version", "버전"),
                    Some(format!("Relay {}", crate::VERSION)),
                ),
                (ui.t("Connection", "연결"), Some(connection)),
            ],
        )
    };
    view! {
        {section(ui.t("General", "일반"), view! { <div class="card">{general}</div> })}
        {section(ui.t("Wallpaper", "배경화면"), wallpapers::wallpapers(ui))}
        {section(ui.t("Store", "저장소"), store)}
    }
    .into_any()
}
