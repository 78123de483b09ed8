//! Reads what the screen needs, and reads it again when the store changes.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use app::api::{Chain, Detail, History, List, Paging};
use app::story::Entry;
use app::{Error, Result, Session};
use server::store::{Filter, View, Watcher};
use server::{Store, work};

use super::Message;

const WATCH_INTERVAL: Duration = Duration::from_millis(100);
/// A state can change with no write: a session goes silent, or its transcript shows a limit.
const REFRESH_INTERVAL: Duration = Duration::from_secs(5);
const HISTORY_ENTRIES: u32 = 500;

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub filter: Filter,
    pub paging: Paging,
    /// The Relay ID of the session to preview or show.
    pub focus: Option<String>,
    /// Whether its story is wanted, which may take a look at its transcript.
    pub with_story: bool,
}

pub struct Full {
    pub detail: Detail,
    pub history: History,
    pub chain: Chain,
    pub story: Option<Vec<Entry>>,
}

#[derive(Default)]
pub struct Loaded {
    /// With the filter that it answers. None if the last list still stands.
    pub list: Option<(Filter, List<Session>)>,
    /// None if the session has gone.
    pub full: Option<Full>,
    pub focus: Option<String>,
    pub error: Option<Error>,
}

fn full(view: &View<'_>, relay_id: Option<&str>, with_story: bool) -> Result<Option<Full>> {
    let Some(session) = relay_id.map(|id| view.try_get(id)).transpose()?.flatten() else {
        return Ok(None);
    };
    Ok(Some(Full {
        history: view.history(&session.id, Paging::first(HISTORY_ENTRIES))?,
        chain: work::chain(view, &session)?,
        story: with_story
            .then(|| work::story(view, &session))
            .transpose()?,
        detail: work::detail(view, session)?,
    }))
}

pub fn load(store: &Store, request: &Request) -> Result<Loaded> {
    store.read(|view| {
        let list = work::list(view, &request.filter, request.paging)?;
        let focus = request
            .focus
            .clone()
            .or(list.items.first().map(|first| first.id.clone()));
        Ok(Loaded {
            full: full(view, focus.as_deref(), request.with_story)?,
            focus,
            list: Some((request.filter.clone(), list)),
            error: None,
        })
    })
}

pub struct Loader(Sender<Request>);

impl Loader {
    /// `shown` has been answered already.
    pub fn start(store: Store, mut shown: Request, sender: Sender<Message>) -> Self {
        let (asker, requests) = mpsc::channel::<Request>();
        let mut watcher = Watcher::new(&store);
        std::thread::spawn(move || {
            let store = store.pooled();
            let mut listed_at = Instant::now();
            loop {
                // Of several keystrokes, only the last is searched for.
                let request = match requests.recv_timeout(WATCH_INTERVAL) {
                    Ok(first) => requests.try_iter().last().unwrap_or(first),
                    Err(RecvTimeoutError::Timeout) => shown.clone(),
                    Err(RecvTimeoutError::Disconnected) => return,
                };
                let is_stale = watcher.changed() || listed_at.elapsed() > REFRESH_INTERVAL;
                let loaded = if is_stale
                    || (&request.filter, request.paging) != (&shown.filter, shown.paging)
                {
                    listed_at = Instant::now();
                    load(&store, &request)
                } else if request != shown {
                    let focus = request.focus.clone();
                    store.read(|view| {
                        Ok(Loaded {
                            full: full(view, focus.as_deref(), request.with_story)?,
                            focus,
                            ..Loaded::default()
                        })
                    })
                } else {
                    continue;
                };
                shown = request;
                let loaded = loaded.unwrap_or_else(|error| Loaded {
                    error: Some(error),
                    ..Loaded::default()
                });
                let _ = sender.send(Message::Loaded(Box::new(loaded)));
            }
        });
        Self(asker)
    }

    pub fn ask(&self, request: Request) {
        // The thread ends only when this sender is dropped.
        let _ = self.0.send(request);
    }
}
