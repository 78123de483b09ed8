//! The one owner of the address, and of the data that follows from it.

use leptos::prelude::*;

use super::address::{Address, Pane, Query, Tab, segment};
use super::bodies::{Continuation, Family, SessionData, Story};
use super::browser::{self, Visit};
use super::remote::{Failure, Remote, Server};
use super::state::put;
use crate::api::{Detail, Handoff, History, List, Paging};
use crate::rules::Rules;
use crate::{Session, Shell};

#[derive(Clone, Copy)]
pub struct Selection {
    address: RwSignal<Address>,
    /// The query has changed, so the selection gives way if the new list has only others.
    is_query_new: RwSignal<bool>,
    /// Steps through the rows that were asked for before the rows had come.
    pub early_steps: RwSignal<Vec<isize>>,
    /// The session that was shown or had the focus last, where the keys go on from.
    place: RwSignal<Option<String>>,
    /// Its place in the list when it was last there.
    place_index: StoredValue<usize>,
    /// The session that a search has closed. It comes back unless the user chooses another.
    displaced: StoredValue<Option<String>>,
    pub pane: Memo<Pane>,
    pub query: Memo<Query>,
    pub tab: Memo<Tab>,
    pub list: Remote<List<Session>>,
    /// Known from its row until its detail arrives.
    pub session: Memo<Option<Session>>,
    pub detail: Remote<Detail>,
    pub history: Remote<History>,
    pub family: Remote<Family>,
    /// Of the session, or of the project whose page is shown.
    pub rules: Remote<Rules>,
    pub continuation: Remote<Continuation>,
    pub story: Remote<Story>,
    /// The notes that stand among the story's entries.
    pub story_notes: Remote<History>,
    /// Fetched ahead, since Safari allows a copy only during the click.
    pub handoff: Remote<Handoff>,
}

impl Selection {
    pub fn new(
        server: Server,
        shell: Memo<Shell>,
        first: Address,
        first_list: Result<List<Session>, Failure>,
        data: Option<SessionData>,
    ) -> Self {
        let place = RwSignal::new(first.session_id().map(str::to_owned));
        let address = RwSignal::new(first);
        let query = Memo::new(move |_| address.read().query.clone());
        let tab = Memo::new(move |_| address.read().tab);
        let about = move |rest: &str| {
            let id = segment(address.read().session_id()?);
            Some(format!("sessions/{id}{rest}"))
        };
        let for_story = move |rest: &str| about(rest).filter(|_| tab.get() == Tab::Story);
        let notes = move || {
            about(&format!(
                "/updates?offset={}",
                address.read().notes_paging().offset
            ))
        };
        let handoff = move || {
            let (lang, shell) = (server.lang.get().tag(), shell.get().as_str());
            about(&format!("/handoff?lang={lang}&shell={shell}"))
        };
        let rules_route = move || match address.get().pane {
            Pane::Rules(project) => Some(format!("rules?project={}", segment(&project))),
            _ => about("/rules"),
        };
        let absence = first_list
            .as_ref()
            .err()
            .cloned()
            .unwrap_or(Failure::NotFound);
        let first_detail = data.as_ref().map(|data| data.detail.clone()).ok_or(absence);
        let (history, family, rules, continuation, story) = match data {
            Some(data) => (
                Some(data.history),
                Some(data.family),
                Some(data.rules),
                Some(data.continuation),
                data.story,
            ),
            None => Default::default(),
        };
        let list = Remote::new(server, move || Some(query.read().route()), Some(first_list));
        let detail = Remote::new(server, move || about(""), Some(first_detail));
        let session = Memo::new(move |_| {
            if let Some(detail) = detail.get() {
                return Some(detail.session.clone());
            }
            let list = list
                .get()
                .filter(|_| detail.failure() != Some(Failure::NotFound))?;
            let address = address.read();
            let is_named = |listed: &&Session| Some(&*listed.id) == address.session_id();
            list.items.iter().find(is_named).cloned()
        });
        Self {
            address,
            is_query_new: RwSignal::default(),
            early_steps: RwSignal::default(),
            place,
            place_index: StoredValue::new(0),
            displaced: StoredValue::new(None),
            pane: Memo::new(move |_| address.read().pane.clone()),
            query,
            tab,
            list,
            session,
            detail,
            history: Remote::new(server, notes, history.map(Ok)),
            family: Remote::new(server, move || about("/family"), family.map(Ok)),
            rules: Remote::new(server, rules_route, rules.map(Ok)),
            continuation: Remote::new(server, move || about("/continuation"), continuation.map(Ok)),
            story: Remote::new(server, move || for_story("/story"), story.map(Ok)),
            story_notes: Remote::new(
                server,
                move || for_story(&format!("/updates?limit={}", Paging::MAX_LIMIT)),
                None,
            ),
            handoff: Remote::new(server, handoff, None),
        }
    }

    pub fn url(self) -> String {
        self.address.read().url()
    }

    /// Where [`Self::show`] would lead.
    pub fn url_showing(self, pane: Pane) -> String {
        self.address.read().showing(pane).url()
    }

    pub fn is_on(self, relay_id: &str) -> bool {
        matches!(&*self.pane.read(), Pane::Session(id) if id == relay_id)
    }

    /// The selected session's place in the list.
    pub fn row(self) -> Option<usize> {
        let list = self.list.get()?;
        list.items.iter().position(|listed| self.is_on(&listed.id))
    }

    /// The row that Tab stops at, with its Relay ID. The one after a deleted row takes its place.
    pub fn place_in_list(self) -> Option<(usize, String)> {
        let (place, list) = (self.place.get(), self.list.get()?);
        let found = list
            .items
            .iter()
            .position(|it| Some(&it.id) == place.as_ref());
        let last = list.items.len().checked_sub(1)?;
        let index = found.unwrap_or(self.place_index.get_value().min(last));
        self.place_index.set_value(index);
        Some((index, list.items[index].id.clone()))
    }

    pub fn keep_place(self, relay_id: &str) {
        put(self.place, Some(relay_id.to_owned()));
    }

    pub fn is_missing(self) -> bool {
        self.detail.failure() == Some(Failure::NotFound)
    }

    fn go(self, address: Address, visit: Visit, is_query_new: bool) {
        browser::set_address(&address.url(), visit);
        if self.is_query_new.get_untracked() != is_query_new {
            self.is_query_new.set(is_query_new);
        }
        address.session_id().inspect(|id| self.keep_place(id));
        if *self.address.read_untracked() != address {
            self.address.set(address);
        }
    }

    /// For an address that the browser has gone to, or one that starts afresh.
    pub fn go_to(self, address: Address, visit: Visit) {
        put(self.early_steps, Vec::new());
        self.displaced.set_value(None);
        self.go(address, visit, false);
    }

    pub fn show(self, pane: Pane, visit: Visit) {
        let address = self.address.get_untracked();
        // Back should always find Today again.
        let visit = if address.pane == Pane::Today {
            Visit::New
        } else {
            visit
        };
        self.go_to(address.showing(pane), visit);
    }

    fn amend(self, change: impl FnOnce(&mut Address)) {
        let mut address = self.address.get_untracked();
        change(&mut address);
        self.go(address, Visit::Same, self.is_query_new.get_untracked());
    }

    pub fn show_tab(self, tab: Tab) {
        self.displaced.set_value(None);
        self.amend(|address| address.tab = tab);
    }

    pub fn turn_notes(self, page: u32) {
        self.amend(|address| address.notes_page = page);
    }

    /// Starts from the first page, unless the change names another.
    pub fn ask(self, change: &dyn Fn(&mut Query)) {
        let before = self.address.get_untracked();
        let mut address = before.clone();
        address.query.page = 0;
        change(&mut address.query);
        if address.session_id().is_none() {
            address.pane = Pane::List;
        }
        let words = [&before, &address].map(|address| address.query.words.as_str());
        let is_typing_on = words[0] != words[1] && !words.contains(&"");
        let visit = if is_typing_on {
            Visit::Same
        } else {
            Visit::New
        };
        put(self.early_steps, Vec::new());
        self.place_index.set_value(0);
        self.go(address, visit, true);
    }

    /// Keeps the selection in step with the list. `has_room` is whether a detail fits beside it.
    /// A deleted session never gives way, or a command that was copied next would be another's.
    pub fn settle(self, has_room: bool) {
        let (address, is_query_new) = (self.address.get(), self.is_query_new.get());
        if let Some(notes) = self.history.get()
            && notes.items.is_empty()
            && address.notes_page > 0
        {
            let last = notes.page.total.saturating_sub(1) / u64::from(notes.page.limit.max(1));
            return self.turn_notes((last as u32).min(address.notes_page - 1));
        }
        let Some(list) = self.list.get() else {
            return;
        };
        if list.items.is_empty() && address.query.page > 0 {
            return self.amend(|address| address.query.page = 0);
        }
        let is_back = |id: &String| {
            list.items.is_empty()
                || !address.query.is_narrowed()
                || list.items.iter().any(|it| it.id == *id)
        };
        let first = list.items.first().map(|it| it.id.clone());
        let pane = if let Some(id) = self
            .displaced
            .get_value()
            .filter(|id| is_query_new && is_back(id))
        {
            self.displaced.set_value(None);
            Pane::Session(id)
        } else if address.pane == Pane::List {
            let place = untrack(|| self.place_in_list()).map(|(_, id)| id);
            let row = if is_query_new { first } else { place };
            row.filter(|_| has_room).map_or(Pane::List, Pane::Session)
        } else if let Some(first) =
            first.filter(|_| is_query_new && self.row().is_none() && !self.is_missing())
        {
            if has_room && !address.query.words.is_empty() && self.displaced.read_value().is_none()
            {
                self.displaced
                    .set_value(address.session_id().map(str::to_owned));
            }
            if has_room {
                Pane::Session(first)
            } else {
                Pane::List
            }
        } else {
            address.pane.clone()
        };
        self.go(address.showing(pane), Visit::Same, false);
    }
}
