//! When a sync starts by itself. What is due is noted in files, and one short-lived process waits
//! for its time. Hooks ask here, so nothing in this file touches the network.

use std::time::{Duration, Instant};

use app::api::to_json;
use app::{Result, State, Timestamp};
use chrono::{DateTime, TimeDelta, Utc};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::health;
use super::lock::{self, Lock};
use crate::capture::spool;
use crate::system::data_dir;
use crate::{DataDir, Store};

/// A background sync is ended after this long, with all that it started.
pub(super) const DEADLINE: Duration = Duration::from_secs(45);
/// Seconds from a failure to the next try, by how many have failed in a row.
const BACK_OFF: [i64; 7] = [10, 10, 20, 40, 60, 120, 300];
const LONGEST_PAUSE: TimeDelta = TimeDelta::minutes(5);
/// Of one waiting process. After that, the next hook or command starts another.
const MAX_TRIES: usize = 12;
/// How long a process may take to begin a sync that is due.
const START_WAIT: TimeDelta = TimeDelta::seconds(3);
pub const BRIEF_WAIT: Duration = Duration::from_secs(5);

/// Holds the time at which a sync is wanted, until one begins.
const REQUESTED: &str = "requested";
const LAST_TRY: &str = "last-try";
/// Names the process that waits. An earlier one ends when it sees that.
const WAITER: &str = "waiter";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    Start,
    TurnFinished,
    Limit,
    End,
    Deletion,
    /// An agent is at work, and may have changed something.
    Work,
    /// A command has run, and may have changed something.
    Command,
    /// Work is about to be chosen, and another machine may have gone on with it.
    Choice,
}

impl Occasion {
    /// How long after the last sync this one may begin.
    fn pause(self) -> TimeDelta {
        TimeDelta::seconds(match self {
            Self::Start | Self::Limit | Self::End | Self::Deletion => 0,
            Self::TurnFinished | Self::Command => 15,
            Self::Work => 60,
            Self::Choice => 120,
        })
    }
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Try {
    at: Timestamp,
    /// In a row. One that is under way counts, since a killed process notes nothing.
    failures: usize,
}

fn read<T: DeserializeOwned>(dir: &DataDir, name: &str) -> Option<T> {
    serde_json::from_slice(&std::fs::read(dir.sync().join(name)).ok()?).ok()
}

fn write(dir: &DataDir, name: &str, value: &impl Serialize) -> bool {
    data_dir::replace_private_file(&dir.sync().join(name), to_json(value).as_bytes()).is_ok()
}

fn last_try(dir: &DataDir) -> Try {
    read(dir, LAST_TRY).unwrap_or_default()
}

/// A time that a wrong clock noted holds nothing up.
fn after(at: &Timestamp, pause: TimeDelta, now: DateTime<Utc>) -> DateTime<Utc> {
    let due = at.datetime().map(|at| at + pause);
    due.filter(|due| *due <= now + LONGEST_PAUSE)
        .unwrap_or_default()
}

fn requested(dir: &DataDir, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
    read(dir, REQUESTED).map(|at| after(&at, TimeDelta::zero(), now))
}

/// When the next sync is due, for a request or after a failure.
fn due_at(dir: &DataDir, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
    let Try { at, failures } = last_try(dir);
    let pause = BACK_OFF.iter().take(failures).next_back();
    let retry = pause.map(|seconds| after(&at, TimeDelta::seconds(*seconds), now));
    retry.into_iter().chain(requested(dir, now)).min()
}

pub fn is_set_up(dir: &DataDir) -> bool {
    dir.sync_settings().exists()
}

/// Says whether the caller is to start a process for [`when_due`].
pub fn request(store: &Store, occasion: Occasion) -> bool {
    let (dir, now) = (store.dir(), store.now());
    if !store.config().auto_sync || !is_set_up(dir) {
        return false;
    }
    let (planned, allowed) = (
        due_at(dir, now),
        after(&last_try(dir).at, occasion.pause(), now),
    );
    let is_overdue =
        || planned.is_some_and(|planned| planned + START_WAIT < now) && !is_running(dir);
    let has_unsent =
        || spool::has_events(dir) || store.read(|view| view.unsent_count()).unwrap_or(0) > 0;
    let due = match occasion {
        Occasion::Work | Occasion::Command if is_overdue() => now,
        Occasion::Work if planned.is_some() => return false,
        Occasion::Work | Occasion::Command if !has_unsent() => return false,
        Occasion::Choice if allowed > now => return false,
        _ => allowed.min(requested(dir, now).unwrap_or(allowed)),
    };
    let due = due.clamp(now, now + occasion.pause());
    write(dir, REQUESTED, &Timestamp::from(due))
}

/// Calls `sync` whenever one is due, and returns once none is. It reads the clock every second, so
/// the time counts while the machine sleeps.
pub fn when_due(store: &Store, sync: impl Fn()) {
    let (dir, own_name) = (store.dir(), uuid::Uuid::new_v4().to_string());
    write(dir, WAITER, &own_name);
    let mut tries = 0;
    while tries < MAX_TRIES
        && read::<String>(dir, WAITER).as_ref() == Some(&own_name)
        && let Some(due) = due_at(dir, store.now())
    {
        if let Ok(left) = (due - store.now()).to_std() {
            std::thread::sleep(left.min(Duration::from_secs(1)));
        } else if is_running(dir) {
            std::thread::sleep(lock::POLL);
        } else {
            let before = last_try(dir);
            sync();
            // One that did not even begin would do no better next time.
            tries += if last_try(dir) == before {
                MAX_TRIES
            } else {
                1
            };
        }
    }
}

/// Longer after each failure, so that a slow line or a large store gets through in the end.
pub fn deadline(dir: &DataDir) -> Duration {
    DEADLINE * (1 << last_try(dir).failures.min(4))
}

/// The caller holds the lock. All that was requested until now is this sync's to do.
pub(super) fn note_start(store: &Store) {
    let (dir, at) = (store.dir(), store.now().into());
    let failures = last_try(dir).failures.saturating_add(1);
    write(dir, LAST_TRY, &Try { at, failures });
    // One that stays only costs another sync.
    let _ = std::fs::remove_file(dir.sync().join(REQUESTED));
}

pub(super) fn note_sent(store: &Store) {
    let at = store.now().into();
    write(store.dir(), LAST_TRY, &Try { at, failures: 0 });
}

pub fn is_running(dir: &DataDir) -> bool {
    Lock::is_held(dir, lock::SYNCING)
}

/// Whether a sync may be about to bring news.
pub fn is_fetching(dir: &DataDir) -> bool {
    let now = Utc::now();
    let is_starting = |due: DateTime<Utc>| (due..due + START_WAIT).contains(&now);
    is_set_up(dir)
        && (requested(dir, now).is_some_and(is_starting) || Lock::is_held(dir, lock::FETCHING))
}

/// Whether a fetch is under way, or [`Occasion::Choice`] would start one.
pub fn may_be_behind(store: &Store) -> bool {
    let (dir, now) = (store.dir(), store.now());
    let is_stale = || after(&last_try(dir).at, Occasion::Choice.pause(), now) <= now;
    is_fetching(dir) || (store.config().auto_sync && is_set_up(dir) && is_stale())
}

/// Says whether the fetch, if there was one, has ended.
pub fn wait_for_fetch_until(dir: &DataDir, deadline: Instant) -> bool {
    while is_fetching(dir) {
        if Instant::now() >= deadline {
            return false;
        }
        std::thread::sleep(lock::POLL);
    }
    true
}

/// For a command that is about to choose among sessions. It waits only briefly for a remote that
/// failed the last time, so that a machine that is offline stays usable.
pub fn wait_for_fetch(dir: &DataDir) {
    let wait = match health::has_failed(dir) {
        true => BRIEF_WAIT,
        false => DEADLINE,
    };
    wait_for_fetch_until(dir, Instant::now() + wait);
}

/// The recent sessions whose transcript shows a usage limit, each with the time of its last hook.
/// Some agents fire none at a limit.
pub fn limits_without_hook(store: &Store) -> Result<Vec<(String, Timestamp)>> {
    store.read(|view| {
        let mut found = Vec::new();
        for id in view.ids_to_watch()? {
            let session = crate::capture::current(view, view.get(&id)?)?;
            found.extend((session.state == State::Limit).then_some((id, session.updated_at)));
        }
        Ok(found)
    })
}
