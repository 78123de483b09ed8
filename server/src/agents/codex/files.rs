//! Codex's files: `sessions/<date>/rollout-<time>-<ID>.jsonl`. A rewind starts another, named
//! `…-<ID>_<part>.jsonl`, whose header says how much of the one before still counts.

use std::path::{Path, PathBuf};

use crate::agents::transcripts::{files_under, read_lines, side_file};
use crate::facts::reading::Reading;
use crate::text::json::{Json, decode};

pub(super) const FOLDERS: [&str; 2] = ["sessions", "archived_sessions"];
const MAX_PARTS: usize = 100;

fn store_of(path: &Path) -> Option<&Path> {
    path.ancestors()
        .find(|folder| FOLDERS.iter().any(|name| folder.ends_with(name)))
}

pub(super) fn title(path: &Path, session_id: &str) -> Option<String> {
    let index = side_file(&store_of(path)?.with_file_name("session_index.jsonl"))?;
    index
        .lines()
        .rev()
        .filter(|line| line.contains(session_id))
        .find_map(|line| {
            let [id, name] = Json(line).pick(["id", "thread_name"]);
            name.text().filter(|_| id.word() == session_id)
        })
}

pub(super) fn earlier_parts(path: &Path) -> Vec<(PathBuf, u64)> {
    let mut parts: Vec<(PathBuf, u64)> = Vec::new();
    while parts.len() < MAX_PARTS
        && let Some(before) = part_before(parts.last().map_or(path, |(path, _)| path))
    {
        parts.push(before);
    }
    parts.reverse();
    parts
}

fn stem(path: &Path) -> Option<&str> {
    Some(
        path.file_name()?
            .to_str()?
            .trim_end_matches(".zst")
            .trim_end_matches(".jsonl"),
    )
}

/// The time ahead of it has a fixed length.
pub(super) fn session_id(path: &Path) -> Option<String> {
    let rest = stem(path)?.get("rollout-2000-01-01T00-00-00-".len()..)?;
    rest.split('_').next().map(str::to_owned)
}

fn part_before(path: &Path) -> Option<(PathBuf, u64)> {
    stem(path)?.contains('_').then_some(())?;
    let mut base = None;
    read_lines(path, 0..1, &mut Reading::default(), |line, _| {
        let line = decode(line);
        let [id, part, length] = Json(&line).pick([
            "payload.id",
            "payload.history_base.thread_id",
            "payload.history_base.end_byte_offset",
        ]);
        base = Some((id.text(), part.text(), length.0.parse::<u32>().ok()));
    });
    let (Some(id), Some(part), Some(length)) = base? else {
        return None;
    };
    // A fork's first part belongs to the session that it was forked from.
    let is_it = |found: &Path| {
        found != path && stem(found).is_some_and(|stem| stem.ends_with(&part) && stem.contains(&id))
    };
    let nearest_first = [path.parent(), store_of(path)].into_iter().flatten();
    let mut sources = nearest_first.flat_map(|folder| files_under(folder, 4, "rollout-"));
    Some((
        sources.find(|source| is_it(&source.path))?.path,
        length.into(),
    ))
}
