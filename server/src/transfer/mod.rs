//! `export` and `import`: JSON Lines in which each line is one whole session, so that lines can
//! come in any order and files can be joined.

mod checks;
mod path_map;

use std::io::Read;

use app::api::{Paging, to_ascii_json};
use app::session::Update;
use app::{Error, Result, Session, Text, Timestamp, text};
use serde::{Deserialize, Serialize};

pub use self::path_map::PathMap;
use crate::capture::Notebook;
pub use crate::store::Identity;
use crate::store::{Filter, Merged, View};
use crate::{Config, Store};

pub const VERSION: u32 = 1;
pub const MAX_BYTES: u64 = 512 << 20;

/// One line. It is a stored format: a later Relay must still read it.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    schema_version: u32,
    pub(crate) session: Session,
    pub(crate) parent: Option<Identity>,
    pub(crate) worktree: String,
    pub(crate) notebook: Notebook,
    /// Oldest first.
    pub(crate) history: Vec<Update>,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    pub added: usize,
    pub updated: usize,
    pub unchanged: usize,
    /// In a folder that config `ignore` lists.
    pub ignored: usize,
    /// Imported, but old enough for retention to take them at a later write.
    pub expiring: usize,
}

/// Gives `write` a line for each session, oldest first, and returns how many.
pub fn export(
    view: &View<'_>,
    filter: &Filter,
    mut write: impl FnMut(&str) -> Result<()>,
) -> Result<usize> {
    let ids = view.ids(filter)?;
    for id in ids.iter().rev() {
        let record = view.current_record(view.get(id)?)?;
        let parent = view.parent(&record.session)?.map(|parent| Identity {
            provider: parent.provider,
            provider_session_id: parent.provider_session_id,
        });
        let mut history = view.history(id, Paging::first(u32::MAX))?.items;
        history.reverse();
        write(&to_ascii_json(&Line {
            schema_version: VERSION,
            session: record.session,
            parent: parent.or(record.progress.awaited_parent),
            worktree: record.worktree,
            notebook: record.notebook,
            history,
        }))?;
    }
    Ok(ids.len())
}

/// Reads and checks every line. `name` is the file to blame.
pub fn parse(name: &str, source: impl Read) -> Result<Vec<Line>> {
    let mut bytes = Vec::new();
    let read = source.take(MAX_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|cause| unreadable(name, &cause))? as u64 > MAX_BYTES {
        return Err(too_large(name));
    }
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    // Each of several joined files may have brought its BOM.
    let lines = text
        .lines()
        .map(|line| line.trim_start_matches('\u{feff}').trim());
    let filled = lines.zip(1_usize..).filter(|(line, _)| !line.is_empty());
    let parsed = filled.map(|(line, number)| {
        checks::read(line).map_err(|Text { en, ko }| {
            let message = text!("{name}, line {number}: {en}", "{name} {number}번째 줄: {ko}");
            Error::invalid(message).with_details(serde_json::json!({ "line": number })).with_hint(text!(
                "Nothing was imported. Remove that line, or export again with: relay export --output sessions.jsonl",
                "아무것도 가져오지 않았습니다. 그 줄을 지우거나 다시 내보내세요: relay export --output sessions.jsonl"
            ))
        })
    });
    parsed.collect()
}

pub fn unreadable(name: &str, cause: &std::io::Error) -> Error {
    Error::invalid(text!(
        "Cannot read {name}: {cause}",
        "{name}을(를) 읽을 수 없습니다: {cause}"
    ))
}

pub fn too_large(name: &str) -> Error {
    Error::invalid(text!(
        "{name} is larger than 512 MB; export one project at a time with --project",
        "{name}이(가) 512 MB보다 큽니다. --project로 프로젝트별로 나눠 내보내세요"
    ))
}

/// Merges all the lines in one transaction.
pub fn import(store: &Store, mut lines: Vec<Line>, map: &PathMap) -> Result<Tally> {
    let mut tally = Tally::default();
    let cutoff = store
        .read(|view| Ok(view.retention_cutoff()))?
        .unwrap_or(Timestamp::default());
    lines.iter_mut().for_each(|line| map.apply(line));
    let total = lines.len();
    lines.retain(|line| !store.config().ignores(&line.session.working_directory));
    tally.ignored = total - lines.len();
    // Retention would otherwise take old sessions in the very write that brings them.
    let keeping_all = Config {
        retention_days: 0,
        ..store.config().clone()
    };
    Store::new(store.dir().clone(), keeping_all).write(|writer| {
        for line in lines {
            tally.expiring += usize::from(line.session.updated_at < cutoff && !line.session.pinned);
            *match writer.merge(line)? {
                Merged::Added => &mut tally.added,
                Merged::Updated => &mut tally.updated,
                Merged::Unchanged => &mut tally.unchanged,
            } += 1;
        }
        writer.link_awaited_parents()?;
        writer.index_all()
    })?;
    Ok(tally)
}
