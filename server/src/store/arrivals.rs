//! Storing a session that comes from another store.

mod parents;
mod revivals;
mod takeovers;

use app::Result;
use app::session::Update;
use uuid::Uuid;

use super::{Replica, Writer};
use crate::session::{Incoming, Lineage, Progress, Record, Stamped};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merged {
    Added,
    Updated,
    Unchanged,
}

/// How a replica came.
#[derive(Clone, Copy, Debug)]
pub enum Route<'a> {
    /// The user asked for it, so it comes back even if it was deleted. What it changes is sent on.
    Import,
    /// `round` is none for what this machine itself once sent.
    Sync { round: Option<&'a str> },
}

impl Writer<'_> {
    /// `moved_from` is the folder that it came with, if it has been given another.
    pub(crate) fn merge(
        &self,
        mut replica: Replica,
        moved_from: Option<String>,
        route: Route<'_>,
    ) -> Result<Merged> {
        let identity = replica.identity();
        let mut stored = self.stored_record(&identity.provider, &identity.provider_session_id)?;
        let (mut history, repository) = (
            std::mem::take(&mut replica.history),
            replica.repository.take(),
        );
        let links = std::mem::take(&mut replica.links);
        if stored.is_none() {
            self.note_outlived(&identity.hash(), replica.outlived)?;
        }
        let mut other = unpack(replica, &history, moved_from);
        if let Some(parent) = &other.copy.record.progress.awaited_parent
            && matches!(route, Route::Sync { .. })
            && self.was_deleted(&parent.provider, &parent.provider_session_id)?
            && self
                .own_row(&parent.provider, &parent.provider_session_id)?
                .is_none()
        {
            // Its machine has yet to hear of the deletion, and the title would linger in our files.
            other.copy.record.work.inherited_title = None;
            other.copy.record.settle();
        }
        self.forget_in_arrival(
            &mut other.copy.record,
            &mut history,
            repository,
            stored.as_ref(),
        )?;
        let Stamped {
            mut record,
            mut lineage,
        } = match &mut stored {
            None => self.start_from(other.copy, route)?,
            Some(stored) => {
                self.load_story(stored)?;
                stored.settle();
                let mut own = Stamped {
                    lineage: self.lineage(stored)?,
                    record: stored.clone(),
                };
                own.lineage.catch_up(stored, self.now().timestamp_millis());
                if matches!(route, Route::Import) {
                    self.revive_link(&own, &mut other.copy)?;
                }
                own.merge(other, self.parent_identity(stored)?, self.now());
                own
            }
        };
        lineage.accept(&record);
        self.resolve_link(&mut record, &mut lineage, true)?;
        let relay_id = record.session.id.clone();
        // The state follows from the time too, and is not stored.
        stored
            .iter_mut()
            .for_each(|stored| stored.session.state = record.session.state);
        let has_new_values = stored.as_ref() != Some(&record);
        if stored.is_none() {
            self.insert_row(&mut record)?;
        }
        let is_changed = self.merge_history(&relay_id, history)? || has_new_values;
        if is_changed && stored.is_some() {
            self.save_merged(&mut record)?;
        }
        // What this machine itself once sent stays its own to send.
        let is_ours = matches!(route, Route::Sync { round: None });
        lineage.fetched_in.take_if(|_| is_ours);
        if self.stored_lineage(&relay_id)?.as_ref() != Some(&lineage) {
            self.save_lineage(&relay_id, &lineage)?;
        }
        let is_changed = self.merge_links(&relay_id, links, true)? || is_changed;
        if is_changed && matches!(route, Route::Import) {
            self.send_as_own(&relay_id)?;
        }
        Ok(match (stored, is_changed) {
            (None, _) => Merged::Added,
            (_, true) => Merged::Updated,
            (_, false) => Merged::Unchanged,
        })
    }

    fn start_from(&self, mut copy: Stamped, route: Route<'_>) -> Result<Stamped> {
        let session = &mut copy.record.session;
        session.id = self.unused_id("sessions", "ses", &session.id)?;
        for at in [&mut session.created_at, &mut session.updated_at] {
            if at.is_ahead_of(self.now()) {
                *at = self.now().into();
            }
        }
        copy.lineage.has_arrived = true;
        if let Route::Sync { round } = route {
            copy.lineage.fetched_in = round.map(str::to_owned);
        }
        Ok(copy)
    }

    /// Also writes what only a merge can change.
    fn save_merged(&self, record: &mut Record) -> Result<()> {
        self.update_row(record)?;
        let session = &record.session;
        self.execute(
            "UPDATE sessions SET created_at = ?, working_directory = ?, relay_project = ?, relay_worktree = ? WHERE id = ?",
            [
                session.created_at.as_str(),
                &session.working_directory,
                &session.project,
                &record.worktree,
                &session.id,
            ],
        )
        .map(drop)
    }

    pub(super) fn unused_id(&self, table: &str, prefix: &str, wanted: &str) -> Result<String> {
        let sql = format!("SELECT count(*) FROM {table} WHERE id = ?");
        Ok(match self.count(&sql, [wanted])? {
            0 => wanted.to_owned(),
            _ => format!("{prefix}_{}", Uuid::new_v4()),
        })
    }
}

/// The hooks' progress never travels: above all, a transcript that it names would be read.
fn unpack(replica: Replica, history: &[Update], moved_from: Option<String>) -> Incoming {
    let mut record = Record {
        session: replica.session,
        worktree: replica.worktree,
        story: replica.story,
        work: replica.work,
        progress: Progress {
            prompted: true,
            awaited_parent: replica.parent,
            ..Progress::default()
        },
        is_new: false,
    };
    (
        record.session.parent_session_id,
        record.session.profile,
        record.session.code,
    ) = Default::default();
    record.settle();
    let is_estimated = replica.stamps.is_none();
    let mut lineage = match replica.stamps {
        Some(stamps) => Lineage::with(stamps),
        None => Lineage::estimate(&record, history),
    };
    lineage.left_behind = replica.left_behind.filter(|_| replica.machine.is_some());
    lineage.machine = replica.machine;
    Incoming {
        copy: Stamped { record, lineage },
        is_estimated,
        lacks_story: replica.lacks_story,
        moved_from,
    }
}
