//! Events that could not get the write lock wait here, a file each, for the next write, which
//! calls [`drain`] first.

use std::path::{Path, PathBuf};

use app::api::to_json;
use app::{Error, ErrorCode, Result, text};
use serde::{Deserialize, Serialize};

use super::decision::Decision;
use super::event::Event;
use super::{apply, log};
use crate::store::{View, Writer};
use crate::system::data_dir;
use crate::{DataDir, Store};

/// Few enough for one hook to replay them all well within its time.
const MAX_EVENTS: usize = 500;
/// Names the files that are in the store already. They are removed only after the commit, and
/// another writer may get the lock before that.
const APPLIED_KEY: &str = "spool applied";

const VERSION: u32 = 3;

#[derive(Serialize, Deserialize)]
pub(crate) struct Kept {
    /// Missing in version 1.
    #[serde(default)]
    version: u32,
    pub event: Event,
    pub decision: Decision,
}

impl Kept {
    fn parse(bytes: &[u8]) -> serde_json::Result<Self> {
        let mut kept: serde_json::Value = serde_json::from_slice(bytes)?;
        // Version 1 also said what a prompt asked for, which its decision has settled.
        if let Some(moment) = kept
            .pointer_mut("/event/moment")
            .filter(|moment| moment.get("prompt").is_some())
        {
            *moment = "prompt".into();
        }
        serde_json::from_value(kept)
    }
}

pub(crate) fn has_events(dir: &DataDir) -> bool {
    files(dir).iter().any(|path| is_event(path))
}

fn is_event(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "json")
}

fn name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The events of the same session that the store does not have yet, oldest first.
pub(crate) fn events_of(view: &View<'_>, event: &Event) -> Result<Vec<Kept>> {
    let mut waiting = files(view.store().dir());
    if waiting.is_empty() {
        return Ok(Vec::new());
    }
    let applied = view.meta(APPLIED_KEY)?.unwrap_or_default();
    waiting.retain(|path| is_event(path) && !applied.contains(&name(path)));
    waiting.sort();
    let read = waiting
        .iter()
        .filter_map(|path| Kept::parse(&std::fs::read(path).ok()?).ok());
    Ok(read
        .filter(|kept| {
            (kept.event.agent, &kept.event.session_id) == (event.agent, &event.session_id)
        })
        .collect())
}

fn files(dir: &DataDir) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(dir.spool())
        .into_iter()
        .flatten()
        .flatten();
    entries.map(|entry| entry.path()).collect()
}

pub(crate) fn keep(dir: &DataDir, event: &Event, decision: &Decision) -> Result<()> {
    if files(dir).len() >= MAX_EVENTS {
        let message = text!(
            "The store is locked and {MAX_EVENTS} events are waiting already; this one was dropped",
            "저장소가 잠겨 있고 이미 이벤트 {MAX_EVENTS}개가 대기 중이라 이 이벤트는 버렸습니다"
        );
        return Err(Error::new(ErrorCode::DbBusy, message));
    }
    let time: String = event.at.as_str().matches(char::is_numeric).collect();
    let path = dir
        .spool()
        .join(format!("{time}-{}.json", uuid::Uuid::new_v4().simple()));
    let json = to_json(&Kept {
        version: VERSION,
        event: event.clone(),
        decision: decision.clone(),
    });
    data_dir::create_private_folder(&dir.spool())
        .and_then(|()| data_dir::replace_private_file(&path, json.as_bytes()))
        .map_err(|error| Error::file(&path, error))
}

/// Stores the waiting events, so that the write which follows builds on them.
pub fn drain(store: &Store) -> Result<()> {
    if has_events(store.dir()) {
        remove(store.write(replay)?);
    }
    Ok(())
}

/// [`Store::write`], after [`drain`].
pub fn write<T>(store: &Store, write: impl FnOnce(&Writer<'_>) -> Result<T>) -> Result<T> {
    drain(store).and_then(|()| store.write(write))
}

pub(crate) fn remove(replayed: Vec<PathBuf>) {
    for path in replayed {
        // One that stays is known to be applied, and the next write removes it.
        let _ = std::fs::remove_file(path);
    }
}

/// Applies the waiting events, oldest first. A bad one is logged, and never blocks the write.
/// Returns the files to remove after the commit.
pub(crate) fn replay(writer: &Writer<'_>) -> Result<Vec<PathBuf>> {
    let dir = writer.store().dir();
    let (mut waiting, unfinished): (Vec<PathBuf>, Vec<PathBuf>) =
        files(dir).into_iter().partition(|path| is_event(path));
    let mut done: Vec<PathBuf> = unfinished
        .into_iter()
        .filter(|path| is_abandoned(path))
        .collect();
    if waiting.is_empty() {
        return Ok(done);
    }
    waiting.sort();
    let applied = writer.meta(APPLIED_KEY)?.unwrap_or_default();
    let mut names = Vec::new();
    for path in waiting {
        let name = name(&path);
        if !applied.split('/').any(|known| known == name) {
            // A file that cannot be read just now is tried again by the next write.
            let Ok(bytes) = std::fs::read(&path) else {
                continue;
            };
            match Kept::parse(&bytes) {
                Ok(kept) => apply_kept(writer, &kept)?,
                Err(error) => log::append(
                    dir,
                    "spool",
                    &format!("{name} is unreadable and was dropped: {error}"),
                ),
            }
        }
        names.push(name);
        done.push(path);
    }
    writer.set_meta(APPLIED_KEY, &names.join("/"))?;
    Ok(done)
}

fn apply_kept(
    writer: &Writer<'_>,
    Kept {
        event, decision, ..
    }: &Kept,
) -> Result<()> {
    let outcome = writer.attempt(|| match apply::record_of(writer, event)? {
        Some(record) => apply::save(writer, record, event, decision),
        None => Ok(()),
    })?;
    if let Err(error) = outcome {
        log::append(writer.store().dir(), "spool", &error.to_string());
    }
    Ok(())
}

/// Left by a hook that was killed while writing it.
fn is_abandoned(path: &Path) -> bool {
    let age = std::fs::metadata(path)
        .and_then(|file| file.modified())
        .ok()
        .and_then(|time| time.elapsed().ok());
    age.is_some_and(|age| age.as_secs() > 60)
}
