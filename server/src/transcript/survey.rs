//! Finding an agent's transcripts, and reading one that no hook has told us about.

use std::path::{Path, PathBuf};

use app::AgentKind;
use chrono::{DateTime, Utc};

use super::json::{Json, decode};
use super::reading::Reading;
use super::{HEAD_BYTES, TAIL_BYTES, read_part, regular_length, tail, title_beside};
use crate::capture::Fact;

pub struct Survey {
    pub session_id: String,
    pub folder: String,
    /// When its first and its last work happened.
    pub span: Option<(DateTime<Utc>, DateTime<Utc>)>,
    pub facts: Vec<Fact>,
    pub next_offset: u64,
}

/// The transcripts under an agent's settings folder. Subagents' own files lie deeper.
pub fn files(agent: AgentKind, settings: &Path) -> impl Iterator<Item = PathBuf> {
    let (folders, depth, name_start): (&[&str], usize, &str) = match agent {
        AgentKind::Claude => (&["projects"], 2, ""),
        AgentKind::Codex => (&["sessions", "archived_sessions"], 4, "rollout-"),
        AgentKind::Gemini => (&["tmp"], 3, "session-"),
        AgentKind::Grok => (&["sessions"], 3, "updates."),
        AgentKind::Cursor => (&[], 0, ""),
    };
    let is_transcript = move |name: &str| name.starts_with(name_start) && name.ends_with(".jsonl");
    folders
        .iter()
        .flat_map(move |folder| {
            walkdir::WalkDir::new(settings.join(folder))
                .max_depth(depth)
                .follow_links(true)
        })
        .flatten()
        .filter(move |entry| entry.file_name().to_str().is_some_and(is_transcript))
        .map(walkdir::DirEntry::into_path)
}

/// Reads a long file's start and end only. None for a subagent, or a file that does not say whose it is.
pub fn survey(agent: AgentKind, path: &Path) -> Option<Survey> {
    let length = regular_length(path)?;
    let mut reading = Reading::default();
    let mut start = 0;
    if length > HEAD_BYTES + TAIL_BYTES {
        read_part(agent, path, 0..HEAD_BYTES, &mut reading, |_| false)?;
        // What settled these may lie in the part that is skipped.
        reading.forget_unsettled();
        start = length - TAIL_BYTES;
    }
    let end = read_part(agent, path, start..length, &mut reading, |_| false)?;
    let beside = |file: PathBuf| Some(decode(&tail(&file)?).into_owned());
    match agent {
        AgentKind::Gemini => {
            let root = beside(path.parent()?.with_file_name(".project_root"))?;
            reading.folder = Some(root.trim().to_owned());
        }
        AgentKind::Grok => {
            let summary = beside(path.with_file_name("summary.json"))?;
            let [id, folder, model, kind] =
                Json(&summary).pick(["info.id", "info.cwd", "current_model_id", "session_kind"]);
            (reading.session_id, reading.folder) = (id.text(), folder.text());
            reading.is_subagent = kind.word().starts_with("subagent");
            reading.model(model);
        }
        _ => {}
    }
    let session_id = reading.session_id.take().filter(|_| !reading.is_subagent)?;
    reading
        .facts
        .extend(title_beside(agent, path, &session_id).map(Fact::Title));
    Some(Survey {
        session_id,
        next_offset: reading.earliest_open_call().unwrap_or(end),
        folder: reading.folder?,
        span: reading.span,
        facts: reading.facts,
    })
}
