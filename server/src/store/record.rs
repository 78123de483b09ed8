//! A session together with its clues and the bookkeeping of its hooks.

use std::time::Instant;

use app::{Result, Session, State, Timestamp};

use super::{Progress, View};
use crate::facts::{Masked, Turn};
use crate::session::{Bookmark, Notebook};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    pub session: Session,
    pub worktree: String,
    pub notebook: Notebook,
    pub progress: Progress,
}

impl Record {
    pub fn apply(&mut self, fact: impl Into<Masked>) {
        self.notebook
            .apply(fact, &self.session.working_directory, &self.worktree);
    }

    pub fn link_to(&mut self, parent: &Session) {
        self.session.parent_session_id = Some(parent.id.clone());
        self.notebook.inherited_title.clone_from(&parent.title);
    }

    /// The session is working again, whatever had stopped it.
    pub fn resume(&mut self, at: &Timestamp) {
        if let Some(bookmark) = &mut self.progress.transcript {
            bookmark.resumed_at = at.clone();
        }
        self.notebook.turn = Some(Turn::Finished);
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
        let mut record = Record {
            session,
            worktree,
            notebook,
            progress,
        };
        self.add_bookmark(&mut record)?;
        Ok(record)
    }

    /// Release 1 kept the transcript's path among the clues, where an import may have put it too.
    fn add_bookmark(
        &self,
        Record {
            session,
            notebook,
            progress,
            ..
        }: &mut Record,
    ) -> Result<()> {
        let offset = progress.transcript_offset;
        if progress.transcript.is_none()
            && (offset > 0 || progress.last_event_at != Timestamp::default())
            && let Some(path) = &notebook.clues.transcript_path
        {
            let bookmark = progress.transcript.insert(Bookmark {
                clues_from: offset,
                ..Bookmark::new(path)
            });
            if self.was_deleted(&session.provider, &session.provider_session_id)? {
                bookmark.withhold(offset);
            }
        }
        Ok(())
    }

    /// As the last write left it, for a write to build on.
    pub fn stored_record(&self, provider: &str, session_id: &str) -> Result<Option<Record>> {
        self.own_row(provider, session_id)?
            .map(|session| self.record(session))
            .transpose()
    }

    /// With the end of an unfinished turn taken from the transcript: at a usage limit, or when it
    /// is killed, an agent may fire no hook at all. Under the write lock it is as stored.
    pub fn current_record(&self, session: Session) -> Result<Record> {
        let mut record = self.record(session)?;
        let unfinished = record
            .notebook
            .turn
            .as_ref()
            .is_some_and(|turn| *turn != Turn::Finished);
        if unfinished && self.may_read_transcript(&record) {
            (self.store.sources.catch_up)(&mut record);
            self.restate(&mut record);
        }
        Ok(record)
    }

    pub fn may_read_transcript(&self, record: &Record) -> bool {
        let config = self.store.config();
        let is_open = record
            .progress
            .transcript
            .as_ref()
            .is_some_and(|bookmark| !bookmark.is_withholding);
        is_open
            && config.capture
            && !self.holds_lock
            && !config.ignores(&record.session.working_directory)
    }

    /// For a session whose notebook has moved on since it was read.
    pub(crate) fn restate(&self, record: &mut Record) {
        record.settle();
        let session = &record.session;
        let goes_on = record.notebook.turn == Some(Turn::Open) && session.state == State::Limit;
        if goes_on || record.notebook.turn == Some(Turn::Finished) {
            record.session.state = self.state_after_finishing(session);
        }
    }

    /// Until when a hook may wait for anything. None outside hooks.
    pub fn hook_deadline(&self) -> Option<Instant> {
        self.store.hook_deadline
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
