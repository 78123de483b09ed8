//! The one owner of the address, and of the data that follows from it.

use leptos::prelude::*;

use super::address::{Address, Pane, Query, Tab, segment};
use super::bodies::{Continuation, Family, SessionData, Story};
use super::browser::{self, Visit};
use super::remote::{Failure, Remote, Server};
use crate::api::{Detail, Handoff, History, List, Paging};
use crate::{Session, Shell};

/// How firmly the selection stays where it is.
#[derive(Clone, Copy, PartialEq)]
enum Hold {
    /// The user, or the address, named it.
    Chosen,
    /// The query has changed, so it stays only if the new list has it.
    UntilListed,
    /// Nobody chose it, so it gives way without a word if it is deleted.
    Offered,
}

#[derive(Clone, Copy)]
pub struct Selection {
    address: RwSignal<Address>,
    hold: RwSignal<Hold>,
    pub pane: Memo<Pane>,
    pub query: Memo<Query>,
    pub tab: Memo<Tab>,
    pub list: Remote<List<Session>>,
    /// Known from its row until its detail arrives.
    pub session: Memo<Option<Session>>,
    pub detail: Remote<Detail>,
    pub history: Remote<History>,
    pub family: Remote<Family>,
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
        let absence = first_list
            .as_ref()
            .err()
            .cloned()
            .unwrap_or(Failure::NotFound);
        let first_detail = data.as_ref().map(|data| data.detail.clone()).ok_or(absence);
        let (history, family, continuation, story) = match data {
            Some(data) => (
                Some(data.history),
                Some(data.family),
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
            hold: RwSignal::new(Hold::Chosen),
            pane: Memo::new(move |_| address.read().pane.clone()),
            query,
            tab,
            list,
            session,
            detail,
            history: Remote::new(server, notes, history.map(Ok)),
            family: Remote::new(server, move || about("/family"), family.map(Ok)),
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

    /// The store lacks a session that somebody asked for.
    pub fn is_missing(self) -> bool {
        self.hold.get() == Hold::Chosen && self.detail.failure() == Some(Failure::NotFound)
    }

    fn go(self, address: Address, visit: Visit, hold: Hold) {
        browser::set_address(&address.url(), visit);
        if self.hold.get_untracked() != hold {
            self.hold.set(hold);
        }
        if *self.address.read_untracked() != address {
            self.address.set(address);
        }
    }

    /// For an address that the browser has gone to, or one that starts afresh.
    pub fn go_to(self, address: Address, visit: Visit) {
        self.go(address, visit, Hold::Chosen);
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
        self.go(address, Visit::Same, self.hold.get_untracked());
    }

    pub fn show_tab(self, tab: Tab) {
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
        if address.pane == Pane::Today {
            address.pane = Pane::List;
        }
        let words = [&before, &address].map(|address| address.query.words.as_str());
        let is_typing_on = words[0] != words[1] && !words.contains(&"");
        let visit = if is_typing_on {
            Visit::Same
        } else {
            Visit::New
        };
        self.go(address, visit, Hold::UntilListed);
    }

    /// Keeps the selection in step with the list. `has_room` is whether a detail fits beside it.
    pub fn settle(self, has_room: bool) {
        let (address, hold) = (self.address.get(), self.hold.get());
        let Some(list) = self.list.get() else {
            return;
        };
        if list.items.is_empty() && address.query.page > 0 {
            return self.amend(|address| address.query.page = 0);
        }
        let is_gone = self.detail.failure() == Some(Failure::NotFound);
        let moves = match (&address.pane, hold) {
            (Pane::Today, _) | (Pane::Session(_), Hold::Chosen) => return,
            (Pane::List, _) => true,
            (Pane::Session(_), Hold::UntilListed) => self.row().is_none(),
            (Pane::Session(_), Hold::Offered) => self.row().is_none() && is_gone,
        };
        let pane = match list.items.first() {
            _ if !moves => address.pane.clone(),
            Some(first) if has_room => Pane::Session(first.id.clone()),
            _ => Pane::List,
        };
        self.go(address.showing(pane), Visit::Same, Hold::Offered);
    }
}
