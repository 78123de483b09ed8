//! OpenCode: one SQLite file for all sessions of a release channel. Rows change while a turn runs, so
//! a position is the time, in milliseconds, at which something became final.

use std::cmp::Reverse;
use std::ops::Range;
use std::path::{Path, PathBuf};

use chrono::DateTime;

use super::OpenCode;
use super::tables::{self, Session};
use crate::agents::hooks::Invocation;
use crate::agents::transcripts::{AgentPlaces, Extent, Source, Transcripts, sources_under};
use crate::facts::Fact;
use crate::facts::reading::Reading;

impl OpenCode {
    /// The one that the user has named, and then each channel's, the newest first.
    fn databases(&self, home: Option<&Path>, variable: fn(&str) -> Option<String>) -> Vec<PathBuf> {
        let usual = || Some(home?.join(".local").join("share"));
        let Some(data) = variable("XDG_DATA_HOME").map(PathBuf::from).or_else(usual) else {
            return Vec::new();
        };
        let folder = data.join(self.name);
        let named = variable(self.database_variable).map(|file| folder.join(file));
        // A fork's older builds kept OpenCode's name for the file.
        let mut found = sources_under(&folder, 1, |file| {
            file.ends_with(".db") && (file.starts_with(self.name) || file.starts_with("opencode"))
        });
        found.retain(|source| Some(&source.path) != named.as_ref());
        found.sort_by_key(|source| Reverse(source.modified));
        let channels = found.into_iter().map(|source| source.path);
        named.into_iter().chain(channels).collect()
    }

    pub(super) fn database_of(&self, session_id: &str, invocation: &Invocation) -> Option<PathBuf> {
        let all = self.databases(invocation.home.as_deref(), invocation.variable);
        let is_only_one = all.len() == 1;
        all.into_iter()
            .find(|path| is_only_one || Session::open(path, session_id).is_some())
    }
}

impl Transcripts for OpenCode {
    /// The files alone, since their folder holds keys too.
    fn session_folders(&self, places: &AgentPlaces<'_>) -> Vec<PathBuf> {
        self.databases(places.home, places.variable)
    }

    fn find(&self, path: &Path) -> Vec<Source> {
        let source = |(session_id, at)| Source {
            path: path.to_owned(),
            session_id,
            modified: DateTime::from_timestamp_millis(at).unwrap_or_default(),
        };
        match tables::sessions(path) {
            Some(sessions) => sessions.into_iter().map(source).collect(),
            // So that `scan` counts it as not understood.
            None => sources_under(path, 0, |_| true),
        }
    }

    fn extent(&self, path: &Path, session_id: &str) -> Option<Extent> {
        let session = Session::open(path, session_id)?;
        Some(Extent::Ordinal(
            session.end(&session.steps(u64::MAX, &Reading::default()).ok()?),
        ))
    }

    fn read(
        &self,
        path: &Path,
        session_id: &str,
        part: Range<u64>,
        reading: &mut Reading,
    ) -> Option<u64> {
        let session = Session::open(path, session_id)?;
        reading.session_id = Some(session_id.to_owned());
        reading.folder = Some(session.folder.clone());
        reading.memory.is_subagent = session.is_subagent;
        if reading.is_done() {
            return Some(part.start);
        }
        if part.start == 0
            && let Some(origin) = session.origin()
        {
            reading.mention(Fact::Origin(origin));
        }
        if reading.has_turn(|_| true) {
            // `/undo` marks messages, and the next prompt deletes them.
            let left = session.message_keys().ok()?;
            reading.enter(part.start);
            reading.take_back_to(|[message, ..]| !left.contains(&message));
        }
        let steps = session.steps(part.start, reading).ok()?;
        // Out of time, the steps may stop short of the end.
        let end = match reading.is_done() {
            true => steps.last().map_or(0, |(at, _)| at + 1),
            false => session.end(&steps),
        };
        for (at, step) in steps {
            if part.contains(&at) && reading.enter(at) {
                reading.written_at(DateTime::from_timestamp_millis(at as i64));
                step.apply(reading);
            }
        }
        Some(end.min(part.end).max(part.start))
    }

    fn title_beside(&self, path: &Path, session_id: &str) -> Option<String> {
        let title = Session::open(path, session_id)?.title;
        (!title.is_empty() && !title.starts_with("New session - ")).then_some(title)
    }
}
