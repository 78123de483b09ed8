//! Everything that the menus, the palette and the keys can do.

use leptos::prelude::*;

use super::copy::{self, Copyable};
use super::layout::App;
use super::preferences::{self, Theme};
use super::state::{Dialog, Query, Tab, Ui};
use super::{browser, navigation, window};
use crate::{Lang, t};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Open(App),
    OpenSettings,
    ChangeWallpaper,
    Palette,
    Keys,
    Search,
    ShowAll,
    ShowLimits,
    ShowTab(Tab),
    Copy(Copyable),
    SwitchTheme,
    SwitchLanguage,
    Minimise,
    Zoom,
    Close,
    NextWindow,
    ResetLayout,
}

use self::Action::*;

/// Each menu's name and its groups of items.
pub fn menus(ui: Ui) -> [(&'static str, Vec<Vec<Action>>); 5] {
    [
        (
            "Relay",
            vec![vec![OpenSettings, ChangeWallpaper], vec![Palette]],
        ),
        (
            ui.t("Session", "세션"),
            vec![
                vec![Search, ShowLimits, ShowAll],
                Copyable::OF_SESSION.map(Copy).into(),
                Copyable::passes().map(Copy).collect(),
            ],
        ),
        (
            ui.t("View", "보기"),
            vec![
                [Tab::Overview, Tab::History, Tab::Links]
                    .map(ShowTab)
                    .into(),
                vec![SwitchTheme, SwitchLanguage],
            ],
        ),
        (
            ui.t("Window", "윈도우"),
            vec![
                vec![Minimise, Zoom, Close],
                vec![NextWindow, ResetLayout],
                App::ALL.map(Open).into(),
            ],
        ),
        (
            ui.t("Help", "도움말"),
            vec![vec![Open(App::Guide), Open(App::Commands)], vec![Keys]],
        ),
    ]
}

/// Every action once.
pub fn all(ui: Ui) -> Vec<Action> {
    let mut all = Vec::new();
    for action in menus(ui)
        .into_iter()
        .flat_map(|(_, groups)| groups.concat())
    {
        if !all.contains(&action) && action != OpenSettings {
            all.push(action);
        }
    }
    all
}

impl Tab {
    pub fn name(self, lang: Lang) -> &'static str {
        lang.pick(["Overview", "History", "Links"], ["개요", "이력", "연결"])[self as usize]
    }
}

impl Action {
    pub fn label(self, ui: Ui) -> String {
        self.label_in(ui.lang())
    }

    pub fn label_in(self, lang: Lang) -> String {
        let label = match self {
            Open(app) => app.name(lang),
            OpenSettings => lang.pick("Settings…", "설정…"),
            ChangeWallpaper => lang.pick("Change Wallpaper…", "배경화면 변경…"),
            Palette => lang.pick("Command Palette…", "명령 팔레트…"),
            Keys => lang.pick("Keyboard Shortcuts", "키보드 단축키"),
            Search => lang.pick("Search Sessions", "세션 검색"),
            ShowAll => lang.pick("Show All Sessions", "모든 세션 보기"),
            ShowLimits => lang.pick("Show Sessions at a Limit", "한도에 걸린 세션 보기"),
            ShowTab(tab) => tab.name(lang),
            Copy(what) => {
                let what = what.name(lang);
                return t!(lang, "Copy {what}", "{what} 복사");
            }
            SwitchTheme => lang.pick("Switch Light or Dark", "라이트/다크 전환"),
            SwitchLanguage => lang.pick("한국어로 보기", "View in English"),
            Minimise => lang.pick("Minimise", "최소화"),
            Zoom => lang.pick("Maximise or Restore", "최대화/복원"),
            Close => lang.pick("Close Window", "윈도우 닫기"),
            NextWindow => lang.pick("Next Window", "다음 윈도우"),
            ResetLayout => lang.pick("Reset Window Layout", "윈도우 배치 초기화"),
        };
        label.to_owned()
    }

    /// Browsers keep Ctrl+W and its kind for themselves, so these are single keys.
    pub fn key(self) -> Option<&'static str> {
        Some(match self {
            Open(app) => ["1", "2", "3", "4"][app as usize],
            Keys => "?",
            Search => "/",
            Copy(Copyable::Context) => "C",
            Copy(Copyable::Handoff) => "H",
            Copy(Copyable::Resume) => "R",
            SwitchTheme => "T",
            Minimise => "M",
            Zoom => "F",
            Close => "W",
            NextWindow => "N",
            Palette => "Ctrl K",
            _ => return None,
        })
    }

    pub fn is_possible(self, ui: Ui) -> bool {
        match self {
            Copy(what) => what.text(ui).is_some(),
            Minimise | Zoom | Close | NextWindow => ui.layout.read().front().is_some(),
            _ => true,
        }
    }

    pub fn run(self, ui: Ui) {
        let front = ui.layout.read_untracked().front();
        let show_list = |query: Query| {
            ui.query.set(query);
            ui.layout.write().show(App::Sessions);
            navigation::back_to_list(ui);
        };
        match (self, front) {
            (Open(app), _) => ui.layout.write().show(app),
            (OpenSettings, _) => return Open(App::Settings).run(ui),
            (ChangeWallpaper, _) => {
                ui.layout.write().show(App::Settings);
                return browser::focus_soon(".wallpapers input:checked");
            }
            (Palette, _) => return ui.dialog.set(Some(Dialog::Palette)),
            (Keys, _) => return ui.dialog.set(Some(Dialog::Keys)),
            (Search, _) => {
                ui.layout.write().show(App::Sessions);
                if browser::find("#search").is_some_and(|field| field.offset_width() == 0) {
                    navigation::back_to_list(ui);
                }
                browser::focus("#search");
                return browser::focus_soon("#search");
            }
            (ShowAll, _) => return show_list(Query::default()),
            (ShowLimits, _) => {
                return show_list(Query {
                    filters: vec![("state", "limit".to_owned())],
                    ..Query::default()
                });
            }
            (ShowTab(tab), _) => {
                ui.tab.set(tab);
                ui.selected
                    .get_untracked()
                    .into_iter()
                    .for_each(|id| navigation::open(ui, id));
            }
            (Copy(what), _) => return copy::copy(ui, what),
            (SwitchTheme, _) => {
                let theme = if untrack(|| preferences::is_dark(ui)) {
                    Theme::Light
                } else {
                    Theme::Dark
                };
                return ui.preferences.write().theme = theme;
            }
            (SwitchLanguage, _) => {
                let other = ui.lang().pick(Lang::Ko, Lang::En);
                ui.preferences.write().lang = Some(other);
            }
            (ResetLayout, _) => return ui.layout.write().reset(),
            (_, None) => {}
            (Minimise, Some(app)) => ui.layout.write().frame_mut(app).minimised = true,
            (Zoom, Some(app)) => return ui.layout.write().frame_mut(app).zoomed ^= true,
            (Close, Some(app)) => ui.layout.write().close(app),
            (NextWindow, Some(app)) => ui
                .layout
                .update(|layout| layout.show(layout.back().unwrap_or(app))),
        }
        browser::after_render(move || {
            browser::focus(
                &ui.layout
                    .read_untracked()
                    .front()
                    .map_or(".dock button".to_owned(), window::selector),
            )
        });
    }
}
