//! Events that could not get the write lock wait here, a file each, for the next write.

use std::io::Write;
use std::path::PathBuf;

use app::api::to_json;
use app::{Error, ErrorCode, Result, text};
use serde::{Deserialize, Serialize};

use super::apply::{self, Loaded};
use super::delivery::Decision;
use super::event::Event;
use super::log;
use crate::store::Writer;
use crate::{DataDir, data_dir};

/// Few enough for one hook to replay them all well within its time.
const MAX_EVENTS: usize = 500;
/// Names the files that are in the store already. They are removed only after the commit, and
/// another writer may get the lock before that.
const APPLIED_KEY: &str = "spool applied";

#[derive(Serialize, Deserialize)]
struct Kept {
    event: Event,
    decision: Decision,
}

fn files(dir: &DataDir) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(dir.spool())
        .into_iter()
        .flatten()
        .flatten();
    entries.map(|entry| entry.path()).collect()
}

pub(super) fn keep(dir: &DataDir, event: &Event, decision: &Decision) -> Result<()> {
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
    let unfinished = path.with_extension("part");
    let json = to_json(&Kept {
        event: event.clone(),
        decision: decision.clone(),
    });
    data_dir::create_private_folder(&dir.spool())
        .and_then(|()| {
            data_dir::private_file()
                .write(true)
                .open(&unfinished)?
                .write_all(json.as_bytes())
        })
        .and_then(|()| std::fs::rename(&unfinished, &path))
        .map_err(|error| Error::file(&path, error))
}

pub(crate) struct Replayed(Vec<PathBuf>);

impl Replayed {
    pub(crate) fn remove_files(self) {
        for path in self.0 {
            // One that stays is known to be applied, and the next write removes it.
            let _ = std::fs::remove_file(path);
        }
    }
}

/// Applies the waiting events, oldest first. A bad one is logged, and never blocks the write.
pub(crate) fn replay(writer: &Writer<'_>) -> Result<Replayed> {
    let dir = writer.store().dir();
    let (mut waiting, unfinished): (Vec<PathBuf>, Vec<PathBuf>) = files(dir)
        .into_iter()
        .partition(|path| path.extension().is_some_and(|ending| ending == "json"));
    let mut done: Vec<PathBuf> = unfinished
        .into_iter()
        .filter(|path| is_abandoned(path))
        .collect();
    if waiting.is_empty() {
        return Ok(Replayed(done));
    }
    waiting.sort();
    let applied = writer.meta(APPLIED_KEY)?.unwrap_or_default();
    let mut names = Vec::new();
    for path in waiting {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        if !applied.split('/').any(|known| known == name) {
            // A file that cannot be read just now is tried again by the next write.
            let Ok(bytes) = std::fs::read(&path) else {
                continue;
            };
            match serde_json::from_slice(&bytes) {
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
    Ok(Replayed(done))
}

fn apply_kept(writer: &Writer<'_>, Kept { event, decision }: &Kept) -> Result<()> {
    let outcome = writer.attempt(|| match Loaded::of(writer, event)? {
        Some(loaded) => apply::apply(writer, loaded, event, decision),
        None => Ok(()),
    })?;
    if let Err(error) = outcome {
        log::append(writer.store().dir(), "spool", &error.to_string());
    }
    Ok(())
}

/// Left by a hook that was killed while writing it.
fn is_abandoned(path: &std::path::Path) -> bool {
    let age = std::fs::metadata(path)
        .and_then(|file| file.modified())
        .ok()
        .and_then(|time| time.elapsed().ok());
    age.is_some_and(|age| age.as_secs() > 60)
}
