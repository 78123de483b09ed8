//! A whole session in the form in which it goes from one store to another.

use app::session::Update;
use app::{Result, Session};
use serde::{Deserialize, Serialize};

use super::View;
use super::links::Link;
use crate::session::older::OlderWork;
use crate::session::story::Story;
use crate::session::{Identity, LeftBehind, Machine, Record, Stamps, WorkState};

/// Exports and sync write it as JSON, so a later Relay must still read what it holds today.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Replica {
    pub(crate) session: Session,
    pub(crate) parent: Option<Identity>,
    pub(crate) worktree: String,
    #[serde(default)]
    pub(crate) work: WorkState,
    /// Versions 1 and 2 have this in place of `work`.
    #[serde(rename = "notebook", skip_serializing)]
    older_work: Option<OlderWork>,
    /// Oldest first.
    pub(crate) history: Vec<Update>,
    /// None in version 1, which has only the fields above.
    pub(crate) stamps: Option<Stamps>,
    #[serde(default)]
    pub(crate) story: Story,
    /// Whether the story was made from the clues of a session that came without one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) lacks_story: bool,
    #[serde(default, alias = "ties", skip_serializing_if = "Vec::is_empty")]
    pub(crate) links: Vec<Link>,
    /// What the project's repository is known by on any machine.
    pub(crate) repository: Option<crate::system::git::Identity>,
    /// Where an agent last worked on it. The store takes none for its own machine.
    pub(crate) machine: Option<Machine>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) left_behind: Option<LeftBehind>,
    /// The time of the deletion that it was made or brought back after, in milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) outlived: Option<i64>,
    /// Whether its transcript has told more than the store has.
    #[serde(skip)]
    pub(crate) is_ahead_of_store: bool,
}

impl Replica {
    /// For one that has just been read.
    pub(crate) fn convert_older(&mut self) {
        if let Some(older) = self.older_work.take() {
            let (work, told) = older.convert(&self.session.created_at);
            (self.work, self.lacks_story) = (work, self.story.is_empty());
            if self.lacks_story {
                self.story = told;
            }
        }
    }

    pub(crate) fn identity(&self) -> Identity {
        Identity::from(&self.session)
    }
}

impl View<'_> {
    /// `record` has its story loaded, and may know more than `stored`.
    pub(crate) fn replica(&self, stored: &Record, record: Record) -> Result<Replica> {
        let (mut lineage, relay_id) = (self.lineage(stored)?, &stored.session.id);
        lineage.catch_up(&record, self.now().timestamp_millis());
        Ok(Replica {
            is_ahead_of_store: record.work != stored.work
                || record.story.summary() != stored.story.summary(),
            parent: self.parent_identity(&record)?,
            history: self.whole_history(relay_id)?,
            stamps: Some(lineage.stamps),
            links: self.links(relay_id)?,
            repository: None,
            machine: lineage.machine,
            left_behind: lineage.left_behind,
            outlived: self.deleted_at(&Identity::from(&record.session).hash())?,
            session: Session {
                short_id: None,
                profile: Default::default(),
                ..record.session
            },
            worktree: record.worktree,
            work: record.work,
            older_work: None,
            story: record.story,
            lacks_story: false,
        })
    }
}
