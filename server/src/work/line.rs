//! A session together with all those whose work it carries on, and what was said in them.

use std::time::Instant;

use app::story::{Entry, EntryKind};
use app::{Result, Session, State, Timestamp};

use crate::capture::{Budget, catch_up};
use crate::facts::dead_ends;
use crate::session::Record;
use crate::session::story::plans;
use crate::store::View;
use crate::store::links::{Direction, MAX_CHAIN};

/// The transcripts of sessions further back are not read again, and their work is not told.
pub const NEAR_SESSIONS: usize = 5;

pub struct Line {
    /// The session itself, then the others, newest first.
    pub records: Vec<Record>,
    /// Whether a part of a transcript went unread.
    pub is_behind: bool,
}

/// An entry, and the session in which it was said.
pub struct Said<'a> {
    pub entry: Entry,
    pub session: &'a Session,
}

impl Line {
    /// Transcripts are read until `deadline`.
    pub fn of(view: &View<'_>, record: Record, deadline: Instant) -> Result<Self> {
        let session = &record.session;
        let mut earlier = view.linked_sessions(
            &session.id,
            Direction::Earlier,
            &Timestamp::default(),
            MAX_CHAIN,
        )?;
        if earlier.len() == MAX_CHAIN {
            let mut rest = view.oldest_ancestors(session, usize::MAX)?;
            rest.retain(|old| earlier.iter().all(|known| known.id != old.id));
            earlier.extend(rest.into_iter().rev());
        }
        let mut line = Self::alone(view, record, deadline)?;
        for session in earlier {
            line.add(view, view.record(session)?, deadline)?;
        }
        Ok(line)
    }

    pub fn alone(view: &View<'_>, record: Record, deadline: Instant) -> Result<Self> {
        let mut line = Self {
            records: Vec::new(),
            is_behind: false,
        };
        line.add(view, record, deadline).map(|()| line)
    }

    fn add(&mut self, view: &View<'_>, mut record: Record, deadline: Instant) -> Result<()> {
        view.load_story(&mut record)?;
        if self.records.len() < NEAR_SESSIONS {
            self.is_behind |= !catch_up(view, &mut record, Budget::Until(deadline))?;
            if record.is_in_mid_turn() && record.has_died() {
                record.session.state = State::Interrupted;
            }
        }
        self.records.push(record);
        Ok(())
    }

    /// The stories as one, oldest first. Two windows may have taken turns, so they are merged by time.
    pub fn said(&self) -> Vec<Said<'_>> {
        let mut all = Vec::new();
        for record in self.records.iter().rev() {
            // What its origin went on to do is no part of a fork's work.
            let is_fork = |later: &&Record| {
                later.work.origin.as_ref() == Some(&record.session.provider_session_id)
            };
            let forked_at = self
                .records
                .iter()
                .find(is_fork)
                .map(|fork| &fork.session.created_at);
            let entries = record
                .story
                .entries()
                .filter(|entry| forked_at.is_none_or(|at| entry.at <= *at));
            all.extend(entries.map(|entry| (entry, &record.session)));
        }
        all.sort_by(|a, b| a.0.at.cmp(&b.0.at));
        all.dedup_by(|a, b| (a.0.kind, &a.0.text) == (b.0.kind, &b.0.text));
        let kinds = plans::kinds(&Vec::from_iter(all.iter().map(|(entry, _)| *entry)));
        let answered = kinds.iter().rposition(|kind| *kind == EntryKind::Answer);
        let said = |(index, ((entry, session), kind)): (usize, ((&Entry, _), EntryKind))| {
            let (kind, text) = match kind {
                // Another session has finished that turn.
                EntryKind::Narration if Some(index) < answered => {
                    (EntryKind::DeadEnd, dead_ends(&entry.text))
                }
                kind => (kind, entry.text.clone()),
            };
            let entry = Entry {
                kind,
                text,
                ..entry.clone()
            };
            (!entry.text.is_empty()).then_some(Said { entry, session })
        };
        all.into_iter()
            .zip(kinds)
            .enumerate()
            .filter_map(said)
            .collect()
    }
}
