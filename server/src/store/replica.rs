//! A whole session in the form in which it goes from one store to another.

use std::time::{Duration, Instant};

use app::session::Update;
use app::{Result, Session};
use serde::{Deserialize, Serialize};

use super::chain::Tie;
use super::{Identity, LeftBehind, Machine, Record, Stamps, View};
use crate::facts::Turn;
use crate::session::Notebook;
use crate::session::story::Story;

/// For the transcript of one unfinished turn.
const CATCH_UP: Duration = Duration::from_millis(500);

/// Exports and sync write it as JSON, so a later Relay must still read what it holds today.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Replica {
    pub(crate) session: Session,
    pub(crate) parent: Option<Identity>,
    pub(crate) worktree: String,
    pub(crate) notebook: Notebook,
    /// Oldest first.
    pub(crate) history: Vec<Update>,
    /// None in version 1, which has only the fields above.
    pub(crate) stamps: Option<Stamps>,
    #[serde(default)]
    pub(crate) story: Story,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) ties: Vec<Tie>,
    /// What the project's repository is known by on any machine.
    pub(crate) repository: Option<crate::system::git::Identity>,
    /// Where an agent last worked on it. The store takes none for its own machine.
    pub(crate) machine: Option<Machine>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) left_behind: Option<LeftBehind>,
    /// The time of the deletion that it was made or brought back after, in milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) outlived: Option<i64>,
}

impl Replica {
    pub(crate) fn identity(&self) -> Identity {
        Identity::from(&self.session)
    }
}

impl From<&Session> for Identity {
    fn from(session: &Session) -> Self {
        Self {
            provider: session.provider.clone(),
            provider_session_id: session.provider_session_id.clone(),
        }
    }
}

impl View<'_> {
    /// With what its transcript has gained since the last write.
    pub fn replica(&self, relay_id: &str) -> Result<Option<Replica>> {
        let Some(stored) = self.record_by_id(relay_id)? else {
            return Ok(None);
        };
        let mut lineage = self.lineage(&stored)?;
        let (record, story) = match stored.notebook.turn {
            None | Some(Turn::Finished) => (stored, self.stored_story(relay_id)?),
            Some(_) => {
                let current = self.caught_up(stored, Instant::now() + CATCH_UP)?;
                (current.record, current.story)
            }
        };
        lineage.catch_up(&record, self.now().timestamp_millis());
        Ok(Some(Replica {
            parent: self.parent_identity(&record)?,
            history: self.whole_history(relay_id)?,
            stamps: Some(lineage.stamps),
            story,
            ties: self.ties(relay_id)?,
            repository: None,
            machine: lineage.machine,
            left_behind: lineage.left_behind,
            outlived: self.deleted_at(&Identity::from(&record.session).hash())?,
            session: record.session,
            worktree: record.worktree,
            notebook: record.notebook,
        }))
    }

    /// As the last write left it.
    pub(super) fn record_by_id(&self, relay_id: &str) -> Result<Option<Record>> {
        let found = self.stored_sessions("WHERE id = ?", [relay_id])?.pop();
        found.map(|(session, _)| self.record(session)).transpose()
    }

    /// The session that it continues, whether or not that one is here.
    pub(super) fn parent_identity(&self, record: &Record) -> Result<Option<Identity>> {
        let Some(parent) = &record.session.parent_session_id else {
            return Ok(record.progress.awaited_parent.clone());
        };
        let found = self.stored_sessions("WHERE id = ?", [parent])?.pop();
        Ok(found.map(|(parent, _)| Identity::from(&parent)))
    }
}
