//! Everything that the menus, the palette and the keys can do.

use leptos::prelude::*;

use super::address::{Pane, Query, Tab};
use super::browser::{self, Visit};
use super::copy::{self, Copyable};
use super::layout::App;
use super::preferences::Theme;
use super::state::{Dialog, Ui, put};
use super::{focus, navigation};
use crate::{Lang, t};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Open(App),
    OpenSettings,
    ChangeWallpaper,
    Palette,
    Keys,
    Search,
    ShowToday,
    ShowAll,
    ShowLimits,
    ShowRules,
    ShowTab(Tab),
    Copy(Copyable),
    SwitchTheme,
    SwitchLanguage,
    Minimise,
    Zoom,
    Close,
    NextWindow,
    GoToDock,
    ResetLayout,
}

use self::Action::*;

pub type Groups = Vec<Vec<Action>>;

pub struct Menu {
    /// Of its button.
    pub id: &'static str,
    pub title: (&'static str, &'static str),
    pub groups: fn(Ui) -> Groups,
}

pub static MENUBAR: [Menu; 5] = [
    Menu {
        id: "menu-relay",
        title: ("Relay", "Relay"),
        groups: |_| vec![vec![OpenSettings, ChangeWallpaper], vec![Palette]],
    },
    Menu {
        id: "menu-session",
        title: ("Session", "세션"),
        groups: |ui| {
            let copies = [Copyable::Context, Copyable::Handoff]
                .into_iter()
                .chain(Copyable::LESSER);
            vec![
                vec![ShowToday, Search, ShowLimits, ShowAll, ShowRules],
                copies.map(Copy).collect(),
                passes(ui),
            ]
        },
    },
    Menu {
        id: "menu-view",
        title: ("View", "보기"),
        groups: |_| {
            vec![
                Tab::ALL.map(ShowTab).into(),
                vec![SwitchTheme, SwitchLanguage],
            ]
        },
    },
    Menu {
        id: "menu-window",
        title: ("Window", "윈도우"),
        groups: |_| {
            vec![
                vec![Minimise, Zoom, Close],
                vec![NextWindow, GoToDock, ResetLayout],
                App::ALL.map(Open).into(),
            ]
        },
    },
    Menu {
        id: "menu-help",
        title: ("Help", "도움말"),
        groups: |_| vec![vec![Open(App::Guide), Open(App::Commands)], vec![Keys]],
    },
];

pub static PASS_MENU: Menu = Menu {
    id: "menu-pass",
    title: ("Pass to", "넘기기"),
    groups: |ui| vec![passes(ui)],
};

pub static COPY_MENU: Menu = Menu {
    id: "menu-copy",
    title: ("More", "더 보기"),
    groups: |ui| {
        vec![
            Copyable::LESSER
                .into_iter()
                .filter(|what| what.is_possible(ui))
                .map(Copy)
                .collect(),
        ]
    },
};

fn passes(ui: Ui) -> Vec<Action> {
    let installed = ui.installed_agents();
    let startable = installed.iter().filter(|status| status.can_start);
    startable
        .filter_map(|status| status.agent())
        .map(|agent| Copy(Copyable::Pass(agent.kind)))
        .collect()
}

/// Every action once.
pub fn all(ui: Ui) -> Vec<Action> {
    let mut all = Vec::new();
    for action in MENUBAR.iter().flat_map(|menu| (menu.groups)(ui).concat()) {
        if !all.contains(&action) && action != OpenSettings {
            all.push(action);
        }
    }
    all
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
            ShowToday => lang.pick("Show Today", "오늘 보기"),
            ShowAll => lang.pick("Show All Sessions", "모든 세션 보기"),
            ShowLimits => lang.pick("Show Sessions at a Limit", "한도에 걸린 세션 보기"),
            ShowRules => lang.pick("Show the Project's Rules", "프로젝트 규칙 보기"),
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
            GoToDock => lang.pick("Go to the Dock", "Dock으로 이동"),
            ResetLayout => lang.pick("Reset Window Layout", "윈도우 배치 초기화"),
        };
        label.to_owned()
    }

    /// What else somebody would type into the palette for it.
    pub fn other_names(self) -> &'static str {
        match self {
            SwitchTheme => {
                "change toggle theme mode appearance colour color 테마 변경 바꾸기 다크모드 라이트모드 화면 색"
            }
            SwitchLanguage => {
                "change switch toggle language korean english 언어 변경 바꾸기 전환 한글 영어"
            }
            Open(App::Guide) => "help manual docs 도움말 설명서",
            Open(App::Commands) => "help cli terminal 도움말 터미널",
            Open(App::Settings) => "preferences options shell 환경설정 옵션 셸",
            Keys => "help keys hotkeys 도움말",
            ChangeWallpaper => "background photo picture 바탕화면 사진",
            Search => "find 찾기",
            ShowToday => "home status waiting quota 대기 사용량",
            ShowRules => "rule",
            Minimise => "minimize hide window 창 숨기기",
            Zoom => "maximize zoom fullscreen window 창 전체화면",
            Close | NextWindow | ResetLayout => "창",
            _ => "",
        }
    }

    /// Browsers keep Ctrl+W and its kind for themselves, so these are single keys.
    pub fn key(self) -> Option<&'static str> {
        Some(match self {
            Open(app) => ["1", "2", "3", "4"][app as usize],
            ShowToday => "0",
            GoToDock => "D",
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
            Copy(what) => what.is_possible(ui),
            ShowTab(_) | ShowRules => ui.selection.session.read().is_some(),
            Minimise | Zoom | Close | NextWindow => ui.layout.read().front().is_some(),
            _ => true,
        }
    }

    pub fn run(self, ui: Ui) {
        put(ui.popover, None);
        untrack(|| match self {
            OpenSettings => Open(App::Settings).run(ui),
            ChangeWallpaper => {
                Open(App::Settings).run(ui);
                browser::focus_soon(".wallpapers input:checked");
            }
            Palette => ui.dialog.set(Some(Dialog::Palette)),
            Keys => ui.dialog.set(Some(Dialog::Keys)),
            Search => {
                ui.layout.write().show(App::Sessions);
                if !navigation::has_room() {
                    ui.selection.show(Pane::List, Visit::New);
                }
                browser::focus("#search");
                browser::focus_soon("#search");
            }
            ShowToday => navigation::open(ui, Pane::Today),
            ShowRules => {
                if let Some(session) = ui.selection.session.get() {
                    navigation::open(ui, Pane::Rules(session.project));
                }
            }
            ShowAll | ShowLimits => {
                navigation::show_list(
                    ui,
                    if self == ShowAll {
                        &[]
                    } else {
                        Query::AT_A_LIMIT
                    },
                );
                focus::front(ui);
            }
            ShowTab(tab) => {
                ui.selection.show_tab(tab);
                ui.layout.write().show(App::Sessions);
                browser::focus_soon(focus::DETAIL);
            }
            Copy(what) => copy::copy(ui, what),
            SwitchTheme => {
                let theme = if ui.is_dark() {
                    Theme::Light
                } else {
                    Theme::Dark
                };
                ui.preferences.write().theme = theme;
            }
            SwitchLanguage => {
                let other = ui.lang().pick(Lang::Ko, Lang::En);
                ui.preferences.write().lang = Some(other);
            }
            GoToDock => {
                browser::focus(focus::DOCK);
            }
            Open(_) | Minimise | Zoom | Close | NextWindow | ResetLayout => self.arrange(ui),
        });
    }

    fn arrange(self, ui: Ui) {
        let mut layout = ui.layout.get();
        match (self, layout.front()) {
            (Open(app), _) => {
                layout.show(app);
                layout.frame_mut(app).bring_into_view(browser::viewport());
            }
            (ResetLayout, _) => layout.reset(),
            (Minimise, Some(app)) => layout.frame_mut(app).minimised = true,
            (Zoom, Some(app)) => layout.frame_mut(app).zoomed ^= true,
            (Close, Some(app)) => layout.close(app),
            (NextWindow, Some(app)) => layout.show(layout.back().unwrap_or(app)),
            _ => {}
        }
        put(ui.layout, layout);
        match self {
            Zoom | ResetLayout => focus::front_if_nowhere(ui),
            _ => focus::front_in_place(ui),
        }
    }
}
