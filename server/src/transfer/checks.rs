//! An export may have been edited or made by anything, so a line is held to the rules of a write.

use app::code::Withheld;
use app::{Error, Result, Text, Timestamp, text};
use serde::Deserialize;

use super::{VERSION, machine};
use crate::facts::Turn;
use crate::store::Replica;
use crate::system::paths;
use crate::text::{clip, input, secrets};

/// Masking can lengthen text that was at its limit.
const MASKED_GROWTH: usize = 4;
const MAX_LINE: usize = 300;
const MAX_REMOTES: usize = 16;

pub(super) fn read(source: &str) -> std::result::Result<super::Parsed, Text> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Versioned {
        schema_version: u32,
        project_item: Option<serde_json::Value>,
    }
    // An export escapes this character, so a bare one stands for bytes that could not be decoded.
    if source.contains(char::REPLACEMENT_CHARACTER) {
        return Err(text!(
            "not UTF-8; save the file as UTF-8",
            "UTF-8이 아닙니다. 파일을 UTF-8로 저장하세요"
        ));
    }
    let Versioned {
        schema_version,
        project_item,
    } = serde_json::from_str(source).map_err(malformed)?;
    if !(1..=VERSION).contains(&schema_version) {
        return Err(text!(
            "format version {schema_version} needs a newer Relay",
            "형식 버전 {schema_version}에는 더 새로운 Relay가 필요합니다"
        ));
    }
    if let Some(item) = project_item {
        let mut item = serde_json::from_value(item).map_err(malformed)?;
        super::items::check(&mut item).map_err(|error| error.message.clone())?;
        return Ok(super::Parsed::Item(Box::new(item)));
    }
    let mut replica: Replica = serde_json::from_str(source).map_err(malformed)?;
    check(&mut replica).map_err(|error| error.message.clone())?;
    mask(&mut replica);
    Ok(super::Parsed::Session(Box::new(replica)))
}

fn malformed(error: serde_json::Error) -> Text {
    let (whole, column) = (error.to_string(), error.column());
    let cause = whole.split(" at line ").next().unwrap_or("");
    text!(
        "not a line of a Relay export: {cause}, at column {column}",
        "Relay 내보내기 형식이 아닙니다({column}번째 칸): {cause}"
    )
}

pub(super) fn time(name: &str, at: &mut Timestamp) -> Result<()> {
    let parsed = at.datetime().ok_or_else(|| {
        Error::invalid(text!("{name} is not a time", "{name} 값이 시각이 아닙니다"))
    })?;
    *at = parsed.into();
    Ok(())
}

/// Blank text passes, since a folder, and so a session's name, may be a single space.
fn length(name: &str, text: &str, max_chars: usize) -> Result<()> {
    if text.chars().nth(max_chars * MASKED_GROWTH).is_none() {
        return Ok(());
    }
    Err(Error::invalid(text!(
        "{name} is too long",
        "{name} 값이 너무 깁니다"
    )))
}

/// A Relay ID goes into a URL and onto the command line of `relay pass`.
fn relay_id(name: &str, id: &str) -> Result<()> {
    input::slug(name, &id.replace('_', "-")).map(drop)
}

/// Refuses what no write would store, and puts names, paths and times into their usual form.
pub(crate) fn check(replica: &mut Replica) -> Result<()> {
    replica.convert_older();
    let session = &mut replica.session;
    relay_id("id", &session.id)?;
    session.provider = input::slug("provider", &session.provider)?;
    session.agent = input::slug("agent", &session.agent)?;
    input::session_id("providerSessionId", &session.provider_session_id)?;
    if let Some(parent) = &mut replica.parent {
        parent.provider = input::slug("parent.provider", &parent.provider)?;
        input::session_id("parent.providerSessionId", &parent.provider_session_id)?;
    }
    for (name, path) in [
        ("workingDirectory", &mut session.working_directory),
        ("project", &mut session.project),
        ("worktree", &mut replica.worktree),
    ] {
        length(name, path, input::MAX_PATH)?;
        *path = paths::normalize_any(path).ok_or_else(|| paths::not_absolute(name, path))?;
    }
    for update in &replica.history {
        relay_id("history.id", &update.id)?;
    }
    let notes = replica.history.iter().map(|update| &update.summary);
    if notes
        .chain([&session.summary])
        .any(|note| note.trim().is_empty())
    {
        return Err(Error::invalid(text!(
            "a summary is empty",
            "summary 값이 비어 있습니다"
        )));
    }
    if let Some(machine) = &replica.machine {
        input::slug("machine.id", &machine.id)?;
    }
    if let Some(repository) = &mut replica.repository {
        repository.remotes.truncate(MAX_REMOTES);
    }
    for (name, text, max_chars) in texts(replica) {
        length(name, text, max_chars)?;
    }
    check_times(replica)
}

fn check_times(replica: &mut Replica) -> Result<()> {
    let session = &mut replica.session;
    let resets_at = match &mut replica.work.turn {
        Some(Turn::Limit { resets_at }) => resets_at.as_mut(),
        _ => None,
    };
    let compacted_at = session.compaction.as_mut().map(|it| &mut it.last_at);
    let left_at = replica.left_behind.as_mut().map(|it| &mut it.at);
    for (name, at) in [
        ("createdAt", Some(&mut session.created_at)),
        ("updatedAt", Some(&mut session.updated_at)),
        ("endedAt", session.ended_at.as_mut()),
        ("resets_at", resets_at),
        ("git.at", session.git.as_mut().map(|git| &mut git.at)),
        ("compaction.lastAt", compacted_at),
        ("leftBehind.at", left_at),
    ] {
        at.map_or(Ok(()), |at| time(name, at))?;
    }
    let mut history = replica.history.iter_mut();
    history.try_for_each(|update| time("history.createdAt", &mut update.created_at))
}

/// The free text outside the clues and the story, each with its name and its limit.
fn texts(replica: &mut Replica) -> Vec<(&'static str, &mut String, usize)> {
    let session = &mut replica.session;
    let mut texts = vec![("summary", &mut session.summary, input::MAX_SUMMARY)];
    let notes = replica.history.iter_mut().map(|update| &mut update.summary);
    texts.extend(notes.map(|note| ("history.summary", note, input::MAX_SUMMARY)));
    let trigger = session
        .compaction
        .as_mut()
        .and_then(|it| it.trigger.as_mut());
    let commit = replica
        .left_behind
        .as_mut()
        .and_then(|it| it.commit.as_mut());
    for (name, text) in [
        ("sessionName", session.session_name.as_mut()),
        ("model", session.model.as_mut()),
        ("endReason", session.end_reason.as_mut()),
        ("compaction.trigger", trigger),
        ("leftBehind.commit", commit),
    ] {
        texts.extend(text.map(|text| (name, text, input::MAX_NAME)));
    }
    let head = session.git.iter_mut();
    let head = head.flat_map(|git| git.branch.iter_mut().chain(&mut git.commit));
    let repository = replica.repository.iter_mut();
    let repository = repository.flat_map(|it| it.remotes.iter_mut().chain(&mut it.root));
    texts.extend(
        head.chain(repository)
            .map(|name| ("git", name, input::MAX_PATH)),
    );
    texts
}

/// Text that is masked and cut already stays the same.
pub(crate) fn mask(replica: &mut Replica) {
    for (_, text, _) in texts(replica) {
        *text = secrets::mask(text).into_owned();
    }
    if let Some(machine) = &mut replica.machine {
        machine.name = machine::clean_name(&machine.name);
    }
    if let Some(left) = &mut replica.left_behind {
        let (left_out, withheld) = left
            .code
            .as_mut()
            .map(|it| (&mut it.left_out, &mut it.withheld))
            .unzip();
        for paths in left_out.into_iter().chain([&mut left.paths]) {
            paths.truncate(crate::session::LeftBehind::MAX_PATHS);
            paths.iter_mut().for_each(|path| *path = safe_line(path));
        }
        if let Some(Some(Withheld::CommitHolds(text) | Withheld::Failed(text))) = withheld {
            *text = safe_line(text);
        }
    }
    replica.work.sanitize();
    let story = std::mem::take(&mut replica.story);
    replica.story.join(story);
}

/// For a path, or for what another program said.
pub(crate) fn safe_line(text: &str) -> String {
    clip::one_line(&secrets::mask(text), MAX_LINE)
}
