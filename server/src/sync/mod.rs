//! Sessions travel between machines through a git remote of the user's, encrypted. Each machine
//! appends files to a ref of its own and merges the files of the others, so git never has to merge.

mod background;
mod code;
mod fetch;
mod file;
mod health;
mod ledger;
mod lock;
mod problems;
mod remote;
mod send;
mod setup;
#[cfg(test)]
mod tests;

use app::{Error, Result};
use serde::Serialize;

pub use self::background::{
    BRIEF_WAIT, Occasion, deadline, is_fetching, is_running, is_set_up, limits_without_hook,
    may_be_behind, request, wait_for_fetch, wait_for_fetch_until, when_due,
};
pub use self::code::{applied_states, note_applied, snapshot_of, was_applied};
pub use self::health::{Health, health, note_timeout, unsendable};
use self::ledger::Ledger;
use self::lock::{FETCHING, Lock, SYNCING};
use self::remote::Remote;
use self::setup::Setup;
pub use self::setup::{Enrolment, Remains, init, join, key, leave};
use crate::Store;
use crate::session::Machine;
use crate::transfer::backup::{Checked, Kept};
use crate::transfer::machine;

/// What one sync moved.
#[derive(Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// With any password in it masked.
    pub remote: String,
    /// This machine's name.
    pub machine: String,
    pub other_machines: usize,
    pub sent: usize,
    pub deletions_sent: usize,
    pub added: usize,
    pub updated: usize,
    pub deleted: usize,
    /// In a folder that config `ignore` lists.
    pub ignored: usize,
    /// Older than this machine keeps.
    pub expired: usize,
    /// The Agent Session IDs of sessions that no other machine would accept.
    pub unsendable: Vec<String>,
    /// Of the work that waits here, with `syncCode`.
    pub code: Vec<crate::session::SentCode>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Connecting,
    /// A new remote has been found fit, and this many sessions are here.
    Starting(usize),
    /// Files done, and in all.
    Checking(usize, usize),
    Merging(usize, usize),
    /// Sessions done, and in all.
    Packing(usize, usize),
    Pushing,
    Finishing,
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// Whether git may ask the user for a password.
    pub may_prompt: bool,
    /// Whether to run `git status` for what stays uncommitted.
    pub asks_git: bool,
    /// `OLD=NEW` rules, which are kept for later syncs.
    pub map: &'a [String],
    pub progress: &'a dyn Fn(Step),
}

/// Fetches and sends, after any sync that is under way.
pub fn run(store: &Store, options: &Options<'_>) -> Result<Report> {
    Setup::load(store.dir())?;
    let _lock = Lock::wait(store.dir(), SYNCING)?;
    let outcome = Setup::load(store.dir())
        .and_then(|setup| setup.with_map(store.dir(), options.map))
        .and_then(|setup| Exchange::start(store, &setup, options)?.finish());
    health::note(store, outcome.as_ref().err());
    outcome
}

/// Puts a backup in the store's place so that no sync undoes it, neither one that is under way nor
/// one that brings an earlier deletion.
pub fn restore(store: &Store, backup: Checked<'_>) -> Result<Option<Kept>> {
    let dir = store.dir();
    let lock = is_set_up(dir).then(|| Lock::wait(dir, SYNCING));
    let _lock = lock.transpose()?;
    // A damaged store has none to give, and the remote has those that were sent.
    let deletions = store.read(|view| view.tombstones()).unwrap_or_default();
    let kept = backup.restore()?;
    store.keep_deletions(deletions).map(|()| kept)
}

/// One sync. Its fetching is in `fetch`, and its sending in `send`.
struct Exchange<'a> {
    store: &'a Store,
    setup: &'a Setup,
    options: &'a Options<'a>,
    here: Machine,
    remote: Remote<'a>,
    ledger: Ledger,
    /// What the remote has that is new here.
    news: fetch::News,
    fetching: Option<Lock>,
    report: Report,
}

impl<'a> Exchange<'a> {
    /// Fetches and checks, and changes neither the store nor the remote.
    fn start(store: &'a Store, setup: &'a Setup, options: &'a Options<'a>) -> Result<Self> {
        let dir = store.dir();
        let fetching = Some(Lock::wait(dir, FETCHING)?);
        background::note_start(store);
        (options.progress)(Step::Connecting);
        crate::capture::spool::drain(store)?;
        let here = machine::enrol(dir, None).map_err(|cause| Error::file(&dir.sync(), cause))?;
        let mut exchange = Self {
            remote: Remote::open(dir, &setup.settings.url, options.may_prompt)?,
            ledger: store.read(|view| Ledger::load(view, setup))?,
            news: fetch::News::default(),
            report: Report {
                remote: remote::shown(&setup.settings.url),
                machine: here.name.clone(),
                ..Report::default()
            },
            store,
            setup,
            options,
            here,
            fetching,
        };
        exchange.look()?;
        Ok(exchange)
    }

    /// One machine's bad files keep neither the others' out nor ours in, but are still an error.
    fn finish(mut self) -> Result<Report> {
        self.take_in()?;
        // It may have been killed half-way.
        crate::transfer::forget::finish(self.store)?;
        self.fetching = None;
        self.send()?;
        background::note_sent(self.store);
        self.remote.tidy()?;
        self.news.problem.map_or(Ok(self.report), Err)
    }

    fn step(&self, step: Step) {
        (self.options.progress)(step);
    }
}
