//! An export may have been edited or made by anything, so a line is held to the rules of a write.

use app::{Error, Result, Text, Timestamp, text};
use serde::Deserialize;

use super::{Line, VERSION};
use crate::capture::{Fact, Notebook, Turn};
use crate::{input, paths, secrets};

/// Masking can lengthen text that was at its limit.
const MASKED_GROWTH: usize = 4;

pub(super) fn read(source: &str) -> std::result::Result<Line, Text> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Versioned {
        schema_version: u32,
    }
    // An export escapes this character, so a bare one stands for bytes that could not be decoded.
    if source.contains(char::REPLACEMENT_CHARACTER) {
        return Err(text!(
            "not UTF-8; save the file as UTF-8",
            "UTF-8이 아닙니다. 파일을 UTF-8로 저장하세요"
        ));
    }
    let malformed = |error: serde_json::Error| {
        let (whole, column) = (error.to_string(), error.column());
        let cause = whole.split(" at line ").next().unwrap_or("");
        text!(
            "not a line of a Relay export: {cause}, at column {column}",
            "Relay 내보내기 형식이 아닙니다({column}번째 칸): {cause}"
        )
    };
    let Versioned { schema_version } = serde_json::from_str(source).map_err(malformed)?;
    if schema_version != VERSION {
        return Err(text!(
            "format version {schema_version} needs a newer Relay",
            "형식 버전 {schema_version}에는 더 새로운 Relay가 필요합니다"
        ));
    }
    let mut line: Line = serde_json::from_str(source).map_err(malformed)?;
    check(&mut line).map_err(|error| error.message.clone())?;
    Ok(line)
}

fn time(name: &str, at: &mut Timestamp) -> Result<()> {
    let parsed = at.datetime().ok_or_else(|| {
        Error::invalid(text!("{name} is not a time", "{name} 값이 시각이 아닙니다"))
    })?;
    *at = parsed.into();
    Ok(())
}

fn stored_text(name: &str, text: &mut String, max_chars: usize) -> Result<()> {
    if text.trim().is_empty() || text.chars().count() > max_chars * MASKED_GROWTH {
        return Err(Error::invalid(text!(
            "{name} is empty or too long",
            "{name} 값이 비어 있거나 너무 깁니다"
        )));
    }
    *text = secrets::mask(text).into_owned();
    Ok(())
}

/// A Relay ID goes into a URL and onto the command line of `relay pass`.
fn relay_id(name: &str, id: &str) -> Result<()> {
    input::slug(name, &id.replace('_', "-")).map(drop)
}

fn check(
    Line {
        session,
        parent,
        worktree,
        notebook,
        history,
        ..
    }: &mut Line,
) -> Result<()> {
    relay_id("id", &session.id)?;
    session.provider = input::slug("provider", &session.provider)?;
    session.agent = input::slug("agent", &session.agent)?;
    input::session_id("providerSessionId", &session.provider_session_id)?;
    if let Some(parent) = parent {
        parent.provider = input::slug("parent.provider", &parent.provider)?;
        input::session_id("parent.providerSessionId", &parent.provider_session_id)?;
    }
    for (name, path) in [
        ("workingDirectory", &mut session.working_directory),
        ("project", &mut session.project),
        ("worktree", worktree),
    ] {
        stored_text(name, &mut path.clone(), input::MAX_PATH)?;
        *path = paths::normalize_any(path).ok_or_else(|| paths::not_absolute(name, path))?;
    }
    stored_text("summary", &mut session.summary, input::MAX_SUMMARY)?;
    for (name, text) in [
        ("sessionName", &mut session.session_name),
        ("model", &mut session.model),
        ("endReason", &mut session.end_reason),
    ] {
        text.iter_mut()
            .try_for_each(|text| stored_text(name, text, input::MAX_NAME))?;
    }
    time("createdAt", &mut session.created_at)?;
    time("updatedAt", &mut session.updated_at)?;
    session
        .ended_at
        .iter_mut()
        .try_for_each(|at| time("endedAt", at))?;
    if let Some(Turn::Limit {
        resets_at: Some(at),
    }) = &mut notebook.turn
    {
        time("resets_at", at)?;
    }
    if let Some(git) = &mut session.git {
        time("git.at", &mut git.at)?;
        let mut names = git.branch.iter_mut().chain(&mut git.commit);
        names.try_for_each(|name| stored_text("git", name, input::MAX_PATH))?;
    }
    if let Some(compaction) = &mut session.compaction {
        time("compaction.lastAt", &mut compaction.last_at)?;
        let mut trigger = compaction.trigger.iter_mut();
        trigger
            .try_for_each(|trigger| stored_text("compaction.trigger", trigger, input::MAX_NAME))?;
    }
    if history.is_empty() {
        return Err(Error::invalid(text!(
            "history is empty",
            "history가 비어 있습니다"
        )));
    }
    for update in history {
        relay_id("history.id", &update.id)?;
        stored_text("history.summary", &mut update.summary, input::MAX_SUMMARY)?;
        time("history.createdAt", &mut update.created_at)?;
    }
    sanitize(notebook);
    Ok(())
}

/// Masks and cuts each clue as a hook would have. Text that is already so stays the same.
fn sanitize(notebook: &mut Notebook) {
    let clues = &mut notebook.clues;
    let texts = [
        &mut clues.first_request,
        &mut clues.last_answer,
        &mut notebook.given_title,
        &mut notebook.inherited_title,
    ]
    .into_iter()
    .flatten();
    let lists = [
        &mut clues.recent_requests,
        &mut clues.files,
        &mut notebook.passed_commands,
    ]
    .into_iter()
    .flatten();
    for text in texts
        .chain(lists)
        .chain(clues.todos.iter_mut().map(|todo| &mut todo.text))
    {
        if let Fact::Request(safe) = Fact::Request(std::mem::take(text)).sanitized() {
            *text = safe;
        }
    }
    if let Some(Fact::CommandFailed(safe)) = clues
        .last_failure
        .take()
        .map(|failure| Fact::CommandFailed(failure).sanitized())
    {
        clues.last_failure = Some(safe);
    }
    notebook.fit();
}
