//! When a sync starts by itself. Hooks ask here, so nothing in this file touches the network.

use std::path::Path;
use std::time::{Duration, Instant};

use app::{Result, State, Timestamp};
use chrono::{DateTime, TimeDelta, Utc};

use super::setup::{LOCK_FILE, LOCK_POLL, Lock};
use crate::system::data_dir;
use crate::{DataDir, Store};

/// A background sync is ended after this long, with all that it started.
pub const DEADLINE: Duration = Duration::from_secs(45);
const BETWEEN_TURNS: TimeDelta = TimeDelta::minutes(3);
/// Holds the time of the last sync for a finished turn.
const LAST_TURN: &str = "last-turn";
/// Exists from a request until its process holds the lock.
const REQUESTED: &str = "requested";
const START_WAIT: TimeDelta = TimeDelta::seconds(3);
const FETCH_WAIT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    Start,
    TurnFinished,
    Limit,
    End,
    Deletion,
}

pub fn is_set_up(dir: &DataDir) -> bool {
    dir.sync_settings().exists()
}

/// Says whether the caller is to start a background sync.
pub fn request(store: &Store, occasion: Occasion) -> bool {
    if !store.config().auto_sync || !is_set_up(store.dir()) {
        return false;
    }
    let (folder, now) = (store.dir().sync(), store.now());
    let note_time = |name: &str| {
        let time = Timestamp::from(now);
        data_dir::replace_private_file(&folder.join(name), time.as_str().as_bytes()).is_ok()
    };
    if occasion == Occasion::TurnFinished
        && (is_within(&folder.join(LAST_TURN), now, BETWEEN_TURNS) || !note_time(LAST_TURN))
    {
        return false;
    }
    note_time(REQUESTED)
}

pub(super) fn take_request(dir: &DataDir) {
    // One that stays is soon too old to count.
    let _ = std::fs::remove_file(dir.sync().join(REQUESTED));
}

/// Either way, so that a time noted by a wrong clock holds nothing up.
fn is_within(path: &Path, now: DateTime<Utc>, span: TimeDelta) -> bool {
    let noted = std::fs::read_to_string(path).ok();
    let noted = noted.and_then(|time| Timestamp(time).datetime());
    noted.is_some_and(|noted| (now - noted).abs() < span)
}

/// Whether a sync is running or about to.
pub fn is_fetching(dir: &DataDir) -> bool {
    is_set_up(dir)
        && (is_within(&dir.sync().join(REQUESTED), Utc::now(), START_WAIT)
            || matches!(Lock::try_file(dir, LOCK_FILE), Ok(None)))
}

/// For a command that is about to choose among sessions. It is never for a hook.
pub fn wait_for_fetch(dir: &DataDir) {
    let deadline = Instant::now() + FETCH_WAIT;
    while is_fetching(dir) && Instant::now() < deadline {
        std::thread::sleep(LOCK_POLL);
    }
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
