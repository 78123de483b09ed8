//! The signals that the whole desktop shares.

use leptos::prelude::*;

use super::copy::Copyable;
use super::layout::Layout;
use super::photos::Photo;
use super::preferences::Preferences;
use super::{Boot, Dossier};
use crate::api::{Facets, List};
use crate::{Lang, Session, Shell};

/// What narrows the list, as the parameters of the request.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    pub words: String,
    pub filters: Vec<(&'static str, String)>,
    pub offset: u64,
}

impl Query {
    pub fn value(&self, name: &str) -> &str {
        let found = self.filters.iter().find(|(known, _)| *known == name);
        found.map_or("", |(_, value)| value)
    }

    /// An empty value lifts the filter.
    pub fn set(&mut self, name: &'static str, value: String) {
        self.filters.retain(|(known, _)| *known != name);
        self.filters
            .extend((!value.is_empty()).then_some((name, value)));
        self.offset = 0;
    }

    pub fn is_narrowed(&self) -> bool {
        !self.words.trim().is_empty() || !self.filters.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Connection {
    Live,
    ServerGone,
    /// The server's own words on why.
    StoreUnreadable(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Overview,
    History,
    Links,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    Palette,
    Keys,
    /// Text that the browser would not put on the clipboard.
    CopyByHand(String),
}

#[derive(Clone, Copy)]
pub struct Ui {
    pub boot: StoredValue<Boot>,
    pub preferences: RwSignal<Preferences>,
    pub system_is_dark: RwSignal<bool>,
    pub photos: RwSignal<Vec<Photo>>,
    pub layout: RwSignal<Layout>,
    pub dialog: RwSignal<Option<Dialog>>,
    pub now_millis: RwSignal<i64>,
    pub connection: RwSignal<Connection>,
    /// Counts the times that the store may have changed.
    pub revision: RwSignal<u32>,
    pub query: RwSignal<Query>,
    pub list: RwSignal<List<Session>>,
    pub facets: RwSignal<Facets>,
    /// A Relay ID.
    pub selected: RwSignal<Option<String>>,
    /// Whether the address names the selection, which in a narrow window shows its detail.
    pub is_opened: RwSignal<bool>,
    /// None if nothing is selected, or the selected session has gone.
    pub dossier: RwSignal<Option<Dossier>>,
    /// Fetched ahead, since Safari allows a copy only during the click.
    pub handoff: RwSignal<Option<String>>,
    pub history_offset: RwSignal<u64>,
    pub tab: RwSignal<Tab>,
    pub copied: RwSignal<Option<Copyable>>,
}

impl Ui {
    pub fn new(boot: Boot) -> Self {
        let (connection, list, facets, dossier) = match boot.content.clone() {
            Ok(content) => (
                Connection::Live,
                content.list,
                content.facets,
                content.selected,
            ),
            Err(why) => (
                Connection::StoreUnreadable(why),
                List {
                    items: Vec::new(),
                    page: Default::default(),
                },
                Facets::default(),
                None,
            ),
        };
        let shown = dossier
            .as_ref()
            .map(|dossier| dossier.detail.session.id.clone());
        Self {
            preferences: RwSignal::default(),
            system_is_dark: RwSignal::new(true),
            photos: RwSignal::default(),
            layout: RwSignal::default(),
            dialog: RwSignal::default(),
            now_millis: RwSignal::new(boot.now_millis),
            connection: RwSignal::new(connection),
            revision: RwSignal::default(),
            query: RwSignal::default(),
            list: RwSignal::new(list),
            facets: RwSignal::new(facets),
            selected: RwSignal::new(boot.opened.clone().or(shown)),
            is_opened: RwSignal::new(boot.opened.is_some()),
            dossier: RwSignal::new(dossier),
            handoff: RwSignal::default(),
            history_offset: RwSignal::default(),
            tab: RwSignal::new(Tab::Overview),
            copied: RwSignal::default(),
            boot: StoredValue::new(boot),
        }
    }

    /// Untracked: a change of language draws the whole desktop again.
    pub fn lang(self) -> Lang {
        let chosen = self
            .preferences
            .with_untracked(|preferences| preferences.lang);
        chosen.unwrap_or_else(|| self.boot.with_value(|boot| boot.lang))
    }

    pub fn t(self, en: &'static str, ko: &'static str) -> &'static str {
        self.lang().pick(en, ko)
    }

    pub fn shell(self) -> Shell {
        let chosen = self.preferences.with(|preferences| preferences.shell);
        chosen.unwrap_or_else(|| self.boot.with_value(|boot| boot.shell))
    }

    pub fn asset(self, name: &str) -> String {
        self.boot
            .with_value(|boot| format!("{}/{name}", boot.assets))
    }

    pub fn has_wasm(self) -> bool {
        self.boot.with_value(|boot| boot.has_wasm)
    }

    pub fn session(self) -> Option<Session> {
        self.dossier.with(|dossier| {
            dossier
                .as_ref()
                .map(|dossier| dossier.detail.session.clone())
        })
    }
}

/// Leaves the signal alone if it holds this already, so that a refresh redraws only what changed.
pub fn put<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if signal.with_untracked(|old| *old != value) {
        signal.set(value);
    }
}

/// For an ARIA state, which wants the word and not the presence of the attribute.
pub fn aria(is_so: bool) -> &'static str {
    if is_so { "true" } else { "false" }
}
