//! The signals that the whole desktop shares.

use leptos::prelude::*;

use super::address::{Address, Pane};
use super::bodies::{FirstPaint, StoreFacts};
use super::layout::Layout;
use super::photos::{Photo, Refusal};
use super::preferences::{Preferences, Theme};
use super::remote::{Failure, Remote, Server};
use super::selection::Selection;
use super::text;
use crate::api::{AgentStatus, Facets, Overview, Week};
use crate::session::folder_name;
use crate::{Lang, Shell};

#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    Palette,
    Keys,
    /// Text that the browser would not put on the clipboard.
    CopyByHand(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Copied(String),
    /// Why something was not copied or added.
    Refused(String),
}

#[derive(Clone, Copy)]
pub struct Ui {
    pub boot: StoredValue<FirstPaint>,
    pub is_hydrated: RwSignal<bool>,
    pub preferences: RwSignal<Preferences>,
    pub shell: Memo<Shell>,
    pub system_is_dark: RwSignal<bool>,
    pub photos: RwSignal<Vec<Photo>>,
    /// Each with the name of its file. Settings may be closed before one is known.
    pub refused_photos: RwSignal<Vec<(String, Refusal)>>,
    pub layout: RwSignal<Layout>,
    pub viewport: RwSignal<[i32; 2]>,
    pub dialog: RwSignal<Option<Dialog>>,
    /// The open menu or popover, by the `id` of the button that opens it.
    pub popover: RwSignal<Option<&'static str>>,
    pub notice: RwSignal<Option<Notice>>,
    /// A session whose handoff was asked for before it had arrived.
    pub handoff_to_copy: RwSignal<Option<Pane>>,
    pub now_millis: RwSignal<i64>,
    pub server: Server,
    pub is_connected: RwSignal<bool>,
    pub selection: Selection,
    pub store: Remote<StoreFacts>,
    pub facets: Remote<Facets>,
    pub status: Remote<Overview>,
    pub week: Remote<Week>,
    /// Paths, and labels that tell them apart.
    projects: Memo<Vec<(String, String)>>,
}

impl Ui {
    pub fn new(boot: FirstPaint) -> Self {
        let preferences = RwSignal::new(Preferences::default());
        let (first_lang, first_shell) = (boot.lang, boot.shell);
        let shell = Memo::new(move |_| preferences.read().shell.unwrap_or(first_shell));
        let server = Server {
            revision: RwSignal::default(),
            lang: Memo::new(move |_| preferences.read().lang.unwrap_or(first_lang)),
        };
        let (list, facets, status, week, selected) = match boot.content.clone() {
            Ok(content) => (
                Ok(content.list),
                Some(content.facets),
                Some(content.status),
                content.week,
                content.selected,
            ),
            Err(why) => (Err(Failure::StoreUnreadable(why)), None, None, None, None),
        };
        let selection =
            Selection::new(server, shell, Address::parse(&boot.address), list, selected);
        let always = |route: &'static str| move || Some(route.to_owned());
        let facets = Remote::new(server, always("filters"), facets.map(Ok));
        let for_today = move || (*selection.pane.read() == Pane::Today).then(|| "week".to_owned());
        Self {
            is_hydrated: RwSignal::default(),
            preferences,
            shell,
            system_is_dark: RwSignal::new(true),
            photos: RwSignal::default(),
            refused_photos: RwSignal::default(),
            layout: RwSignal::default(),
            viewport: RwSignal::default(),
            dialog: RwSignal::default(),
            popover: RwSignal::default(),
            notice: RwSignal::default(),
            handoff_to_copy: RwSignal::default(),
            now_millis: RwSignal::new(boot.now_millis),
            server,
            is_connected: RwSignal::new(true),
            selection,
            store: Remote::new(server, always("store"), Some(Ok(boot.store.clone()))),
            facets,
            status: Remote::new(server, always("status"), status.map(Ok)),
            week: Remote::new(server, for_today, week.map(Ok)),
            projects: Memo::new(move |_| {
                let facets = facets.get().unwrap_or_default();
                text::project_labels(facets.projects.iter().map(|facet| &*facet.value).collect())
            }),
            boot: StoredValue::new(boot),
        }
    }

    /// Inside a component.
    pub fn get() -> Self {
        expect_context()
    }

    pub fn lang(self) -> Lang {
        self.server.lang.get()
    }

    /// For use inside a closure, which then runs again when the language changes.
    pub fn t(self, en: &'static str, ko: &'static str) -> &'static str {
        self.lang().pick(en, ko)
    }

    /// Words that follow the language by themselves, so that what surrounds them is never redrawn.
    pub fn say(
        self,
        en: &'static str,
        ko: &'static str,
    ) -> impl Fn() -> &'static str + Copy + Send + Sync + 'static {
        let lang = self.server.lang;
        move || lang.get().pick(en, ko)
    }

    pub fn is_dark(self) -> bool {
        match self.preferences.read().theme {
            Theme::System => self.system_is_dark.get(),
            chosen => chosen == Theme::Dark,
        }
    }

    pub fn asset(self, name: &str) -> String {
        format!("{}/{name}", self.boot.read_value().assets)
    }

    pub fn has_wasm(self) -> bool {
        self.boot.read_value().has_wasm
    }

    /// The store's folder, if a command has to be told it.
    pub fn data_dir(self) -> Option<String> {
        let store = self.store.get().filter(|store| !store.is_default)?;
        Some(store.data_directory.clone())
    }

    /// That as a flag, with a space ahead of it.
    pub fn data_dir_flag(self) -> String {
        let flag = |dir: String| format!(" --data-dir {}", self.shell.get().quote(&dir));
        self.data_dir().map(flag).unwrap_or_default()
    }

    pub fn installed_agents(self) -> Vec<AgentStatus> {
        let status = self.status.get();
        status
            .map(|status| status.agents.clone())
            .unwrap_or_default()
    }

    pub fn project_label(self, path: &str) -> String {
        let projects = self.projects.read();
        let known = projects.iter().find(|(known, _)| known == path);
        text::plain(known.map_or(folder_name(path), |(_, label)| label))
    }

    /// Why the page cannot keep up with the store.
    pub fn trouble(self) -> Option<Failure> {
        match self.is_connected.get() {
            true => self
                .selection
                .list
                .failure()
                .filter(|failure| *failure != Failure::NotFound),
            false => Some(Failure::ServerGone),
        }
    }
}

/// Leaves the signal alone if it holds this already, so that nothing is redrawn for it.
pub fn put<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if signal.with_untracked(|old| *old != value) {
        signal.set(value);
    }
}
