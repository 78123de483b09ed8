//! A session together with its clues and the bookkeeping of its hooks.

use std::path::Path;

use app::{Result, Session, State, Timestamp};
use serde::{Deserialize, Serialize};

use super::View;
use crate::capture::{Fact, Notebook, Turn};
use crate::transcript;

#[derive(Clone, Debug, Default)]
pub struct Record {
    pub session: Session,
    pub worktree: String,
    pub notebook: Notebook,
    pub progress: Progress,
}

/// What the hooks have done for a session so far. It holds no captured text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Progress {
    pub transcript_offset: u64,
    /// An event kept waiting must not undo a later one.
    pub last_event_at: Timestamp,
    /// Whether it has had a prompt, so that the next is not its first.
    pub prompted: bool,
    /// Whether a hook chose its parent, which an explicit `continue` may then replace.
    pub linked_automatically: bool,
    /// It has been told what its successors did up to this time.
    pub told_until: Timestamp,
    /// Context that waits for an event whose reply the agent reads.
    pub owed: Vec<Owed>,
    /// The parent of an imported session, until a later import brings it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub awaited_parent: Option<crate::transfer::Identity>,
}

/// Sessions are named by Relay ID.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Owed {
    /// Its own ID, how to leave a note, and the project's last sessions.
    Briefing,
    /// Its own clues, after a compaction.
    Recap,
    Handoff(String),
    /// The sessions that "continue" could mean.
    Choice(Vec<String>),
    /// What a session that continued it has done.
    Successor(String),
}

impl Record {
    pub fn apply(&mut self, fact: Fact) {
        self.notebook
            .apply(fact, &self.session.working_directory, &self.worktree);
    }

    pub fn link_to(&mut self, parent: &Session) {
        self.session.parent_session_id = Some(parent.id.clone());
        self.notebook.inherited_title.clone_from(&parent.title);
    }

    /// Takes in what the transcript has gained. Hooks report requests and the start of a turn
    /// themselves, and a transcript that lags behind them must not reopen one.
    pub fn read_transcript(&mut self) {
        let (Some(agent), Some(path)) = (
            self.session.known_agent(),
            &self.notebook.clues.transcript_path,
        ) else {
            return;
        };
        let digest =
            transcript::read_since(agent.kind, Path::new(path), self.progress.transcript_offset);
        self.progress.transcript_offset = digest.next_offset;
        let mut last_turn = None;
        for fact in digest.facts {
            match fact {
                Fact::Request(_) => {}
                Fact::Turn(turn) => last_turn = Some(turn),
                fact => self.apply(fact.sanitized()),
            }
        }
        let hook_saw_the_end = self.notebook.turn != Some(Turn::Open);
        match last_turn {
            Some(limit @ Turn::Limit { .. }) => self.apply(Fact::Turn(limit)),
            Some(turn @ (Turn::Finished | Turn::Interrupted)) if !hook_saw_the_end => {
                self.apply(Fact::Turn(turn))
            }
            _ => {}
        }
    }

    /// Brings the session's derived fields into line with the notebook.
    pub(super) fn settle(&mut self) {
        self.notebook.fit();
        let (session, notebook) = (&mut self.session, &self.notebook);
        session.title = notebook.title();
        session.last_clue = notebook.last_clue();
        session.model = notebook.model_list(session.model.as_deref());
        session.limit_resets_at = None;
        match &notebook.turn {
            Some(Turn::Limit { resets_at }) => {
                (session.state, session.limit_resets_at) = (State::Limit, resets_at.clone())
            }
            Some(Turn::Interrupted) => session.state = State::Interrupted,
            _ => {}
        }
    }
}

impl View<'_> {
    /// As the last write left it.
    pub fn record(&self, session: Session) -> Result<Record> {
        let sql = "SELECT coalesce(relay_worktree, working_directory), notebook_json, progress_json
                   FROM sessions LEFT JOIN relay_clues ON session_id = id WHERE id = ?";
        let mut stored = self.rows(sql, [&session.id], |row| {
            Ok((row.get(0)?, from_json(row, 1)?, from_json(row, 2)?))
        })?;
        let (worktree, notebook, progress) = stored.pop().unwrap_or_default();
        Ok(Record {
            session,
            worktree,
            notebook,
            progress,
        })
    }

    /// As the last write left it, for a write to build on.
    pub fn stored_record(&self, provider: &str, session_id: &str) -> Result<Option<Record>> {
        let mut found = self.stored_sessions(
            "WHERE provider = ? AND provider_session_id = ?",
            [provider, session_id],
        )?;
        found
            .pop()
            .map(|(session, _)| self.record(session))
            .transpose()
    }

    /// With the end of an unfinished turn taken from the transcript: at a usage limit, or when it
    /// is killed, an agent may fire no hook at all.
    pub fn current_record(&self, session: Session) -> Result<Record> {
        let mut record = self.record(session)?;
        let unfinished = record
            .notebook
            .turn
            .as_ref()
            .is_some_and(|turn| *turn != Turn::Finished);
        if unfinished && self.store.config().capture {
            record.read_transcript();
            record.settle();
            if record.notebook.turn == Some(Turn::Finished) {
                record.session.state = self.state_after_finishing(&record.session);
            }
        }
        Ok(record)
    }
}

/// Unreadable JSON is an error: writing on with a default in its place would lose the clues.
pub(super) fn from_json<T: Default + serde::de::DeserializeOwned>(
    row: &rusqlite::Row<'_>,
    index: usize,
) -> rusqlite::Result<T> {
    let parsed = row
        .get_ref(index)?
        .as_str_or_null()?
        .map(serde_json::from_str)
        .transpose();
    let unreadable = |error| {
        rusqlite::Error::FromSqlConversionFailure(
            index,
            rusqlite::types::Type::Text,
            Box::new(error),
        )
    };
    parsed.map(Option::unwrap_or_default).map_err(unreadable)
}
