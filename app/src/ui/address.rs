//! All that the Sessions app is showing, as the page's address holds it.

use form_urlencoded::Serializer;

use crate::api::Paging;
use crate::{Lang, State, Status};

/// The API's own names for them.
const FILTERS: [&str; 7] = [
    "agent", "project", "provider", "state", "status", "pinned", "waiting",
];
const MAX_WORDS_LENGTH: usize = 200;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Address {
    pub pane: Pane,
    pub query: Query,
    pub tab: Tab,
    /// The History tab's page, from 0.
    pub notes_page: u32,
}

/// What stands beside the list, or in a narrow window in its place.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Pane {
    #[default]
    Today,
    /// The list alone.
    List,
    /// By Relay ID.
    Session(String),
    /// Of the project at this path.
    Rules(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Overview,
    Story,
    History,
    Links,
}

/// What narrows the list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    pub words: String,
    /// The values of [`FILTERS`], empty for one that is off.
    filters: [String; FILTERS.len()],
    /// From 0.
    pub page: u32,
}

impl Tab {
    pub const ALL: [Self; 4] = [Self::Overview, Self::Story, Self::History, Self::Links];

    fn key(self) -> &'static str {
        ["overview", "story", "history", "links"][self as usize]
    }

    pub fn name(self, lang: Lang) -> &'static str {
        lang.pick(
            ["Overview", "Story", "History", "Links"],
            ["개요", "이야기", "이력", "연결"],
        )[self as usize]
    }
}

impl Query {
    /// Work that stopped at a limit and still waits.
    pub const AT_A_LIMIT: &[(&str, &str)] = &[("state", "limit"), ("waiting", "true")];

    pub fn value(&self, name: &str) -> &str {
        let index = FILTERS.iter().position(|known| *known == name);
        index.map_or("", |index| &self.filters[index])
    }

    /// An empty value lifts the filter. So does one that the filter cannot take.
    pub fn set(&mut self, name: &str, value: &str) {
        let is_possible = match name {
            "state" => State::parse(value).is_some(),
            "status" => Status::parse(value).is_some(),
            "pinned" | "waiting" => value == "true",
            _ => true,
        };
        if let Some(index) = FILTERS.iter().position(|known| *known == name) {
            self.filters[index] = if is_possible { value } else { "" }.to_owned();
        }
    }

    fn filters(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let named = FILTERS.into_iter().zip(&self.filters);
        named.filter(|(_, value)| !value.is_empty())
    }

    pub fn is_filtered(&self) -> bool {
        self.filters().next().is_some()
    }

    pub fn is_narrowed(&self) -> bool {
        !self.words.trim().is_empty() || self.is_filtered()
    }

    /// The request for it, below `/api/v1/`.
    pub fn route(&self) -> String {
        let words = self.words.replace(char::is_control, " ");
        let mut parameters = Serializer::new(String::new());
        parameters.append_pair("offset", &page_of(self.page).offset.to_string());
        let route = match words.trim() {
            "" => "sessions",
            words => {
                parameters.append_pair("q", words);
                "search"
            }
        };
        for (name, value) in self.filters() {
            parameters.append_pair(name, value);
        }
        format!("{route}?{}", parameters.finish())
    }
}

fn page_of(number: u32) -> Paging {
    let first = Paging::default();
    Paging {
        offset: u64::from(number) * u64::from(first.limit),
        ..first
    }
}

/// A Relay ID or a folder as one part of a path.
pub fn segment(id: &str) -> String {
    String::from_iter(form_urlencoded::byte_serialize(id.as_bytes())).replace('+', "%20")
}

fn from_segment(segment: &str) -> String {
    // In a path these three stand for themselves.
    let escaped = [('+', "%2B"), ('&', "%26"), ('=', "%3D")]
        .iter()
        .fold(segment.to_owned(), |text, (sign, escape)| {
            text.replace(*sign, escape)
        });
    let decoded = form_urlencoded::parse(escaped.as_bytes()).next();
    decoded.map(|(id, _)| id.into_owned()).unwrap_or_default()
}

impl Address {
    /// Reads a path and its query, passing over whatever makes no sense.
    pub fn parse(url: &str) -> Self {
        let (path, parameters) = url.split_once('?').unwrap_or((url, ""));
        let mut address = Self::default();
        for (name, value) in form_urlencoded::parse(parameters.as_bytes()) {
            let page = || value.parse::<u32>().unwrap_or(1).saturating_sub(1);
            match &*name {
                "q" => address.query.words = value.chars().take(MAX_WORDS_LENGTH).collect(),
                "page" => address.query.page = page(),
                "notes" => address.notes_page = page(),
                "tab" => {
                    let named = Tab::ALL.into_iter().find(|tab| tab.key() == value);
                    address.tab = named.unwrap_or_default();
                }
                filter => address.query.set(filter, &value),
            }
        }
        let mut parts = path.split('/').filter(|part| !part.is_empty());
        address.pane = match (parts.next(), parts.next()) {
            (Some("rules"), Some(project)) => Pane::Rules(from_segment(project)),
            (_, Some(id)) => Pane::Session(from_segment(id)),
            (None, _) if address.query == Query::default() => Pane::Today,
            _ => Pane::List,
        };
        address
    }

    pub fn url(&self) -> String {
        let mut parameters = Serializer::new(String::new());
        if !self.query.words.is_empty() {
            parameters.append_pair("q", &self.query.words);
        }
        for (name, value) in self.query.filters() {
            parameters.append_pair(name, value);
        }
        for (name, page) in [("page", self.query.page), ("notes", self.notes_page)] {
            if page > 0 {
                parameters.append_pair(name, &(u64::from(page) + 1).to_string());
            }
        }
        if self.tab != Tab::default() {
            parameters.append_pair("tab", self.tab.key());
        }
        let path = match &self.pane {
            Pane::Today => "/".to_owned(),
            Pane::List => "/sessions".to_owned(),
            Pane::Session(id) => format!("/sessions/{}", segment(id)),
            Pane::Rules(project) => format!("/rules/{}", segment(project)),
        };
        match parameters.finish() {
            parameters if parameters.is_empty() => path,
            parameters => format!("{path}?{parameters}"),
        }
    }

    /// The same list and tab, with something else beside it.
    pub fn showing(&self, pane: Pane) -> Self {
        Self {
            notes_page: if pane == self.pane {
                self.notes_page
            } else {
                0
            },
            pane,
            ..self.clone()
        }
    }

    pub fn session_id(&self) -> Option<&str> {
        match &self.pane {
            Pane::Session(id) => Some(id),
            _ => None,
        }
    }

    pub fn notes_paging(&self) -> Paging {
        page_of(self.notes_page)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn an_untidy_address_leads_somewhere_sensible() {
        for (typed, meant) in [
            ("/", "/"),
            ("/?utm=1", "/"),
            ("/?q=cart", "/sessions?q=cart"),
            ("/sessions/", "/sessions"),
            ("/rules/%2fwork%2fshop", "/rules/%2Fwork%2Fshop"),
            ("/sessions/ses_1/", "/sessions/ses_1"),
            ("/sessions/a+b=c", "/sessions/a%2Bb%3Dc"),
            (
                "/sessions?state=asleep&page=-3&tab=none&pinned=no",
                "/sessions",
            ),
            (
                "/sessions/x?tab=links&page=2&state=limit",
                "/sessions/x?state=limit&page=2&tab=links",
            ),
        ] {
            assert_eq!(Address::parse(typed).url(), meant, "{typed}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn an_address_reads_back_whole(id in "[a /?#&=+%한]{1,8}", words in "[a /?#&=+%한]{0,8}", page in 0..u32::MAX, tab in 0..4_usize) {
            let mut address = Address { pane: Pane::Session(id), tab: Tab::ALL[tab], notes_page: page / 2, ..Address::default() };
            address.query.set("project", &words);
            (address.query.words, address.query.page) = (words, page);
            prop_assert_eq!(Address::parse(&address.url()), address);
        }
    }
}
