//! Sessions travel between machines through a git remote of the user's, encrypted. Each machine
//! appends files to a ref of its own and merges the files of the others, so git never has to merge.

mod background;
mod fetch;
mod file;
mod health;
mod ledger;
mod problems;
mod remote;
mod send;
mod setup;
#[cfg(test)]
mod tests;

use app::Result;
use serde::Serialize;

pub use self::background::{
    DEADLINE, Occasion, is_fetching, is_set_up, limits_without_hook, request, wait_for_fetch,
};
pub use self::health::{Health, health, note_timeout};
use self::ledger::Ledger;
use self::remote::Remote;
pub use self::setup::{Enrolment, init, join, key, leave};
use self::setup::{Lock, Setup};
use crate::Store;
use crate::session::Machine;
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
    let _lock = Lock::wait(store.dir())?;
    run_locked(store, options)
}

/// For the process that a hook starts. It leaves the work to one that is waiting its turn already.
pub fn run_in_background(store: &Store, options: &Options<'_>) -> Result<Option<Report>> {
    let Some(_lock) = Lock::queue(store.dir())? else {
        return Ok(None);
    };
    background::take_request(store.dir());
    run_locked(store, options).map(Some)
}

fn run_locked(store: &Store, options: &Options<'_>) -> Result<Report> {
    let outcome = Setup::load(store.dir())
        .and_then(|setup| setup.with_map(store.dir(), options.map))
        .and_then(|setup| Exchange::start(store, &setup, options)?.finish());
    health::note(store, outcome.as_ref().err());
    outcome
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
    report: Report,
}

impl<'a> Exchange<'a> {
    /// Fetches and checks, and changes neither the store nor the remote.
    fn start(store: &'a Store, setup: &'a Setup, options: &'a Options<'a>) -> Result<Self> {
        (options.progress)(Step::Connecting);
        crate::capture::spool::drain(store)?;
        let here = machine::here(store.dir());
        let mut exchange = Self {
            remote: Remote::open(store.dir(), &setup.settings.url, options.may_prompt)?,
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
        };
        exchange.look()?;
        Ok(exchange)
    }

    /// One machine's bad files keep neither the others' out nor ours in, but are still an error.
    fn finish(mut self) -> Result<Report> {
        self.take_in()?;
        self.send()?;
        self.remote.tidy()?;
        self.news.problem.map_or(Ok(self.report), Err)
    }

    fn step(&self, step: Step) {
        (self.options.progress)(step);
    }
}
